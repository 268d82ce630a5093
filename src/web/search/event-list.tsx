import { useEffect, useState } from 'preact/hooks';
import type { Events, Search } from '../../server/shapes.ts';
import { type ApiError, api, sourcePath } from '../api.ts';
import { Button, Failure } from '../common/parts.tsx';
import type { Narrowing } from './fields.tsx';
import { ColumnHeads, EventRows, hasLevels } from './rows.tsx';

const PAGE = 100;

interface Props extends Narrowing {
  source: string;
  search: Search;
  first: Events;
  /** Older events were asked for. */
  onOlder(): void;
}

/** The first page, and those after it once they are wanted. A first page that was hurried is filled up at once. */
export function EventList({ first, search, onOlder, ...rows }: Props) {
  const [older, setOlder] = useState<{ of: Events; pages: Events[]; wanted: number; error?: ApiError }>();
  const { pages = [], wanted = first.events.length < PAGE ? 1 : 0, error } = older?.of === first ? older : {};
  const after = (pages.at(-1) ?? first).next;
  const busy = after !== undefined && pages.length < wanted;
  useEffect(() => {
    if (!busy) return;
    const controller = new AbortController();
    api<Events>('GET', sourcePath(rows.source, '/events', { ...search, after }), undefined, controller.signal).then(
      (page) => setOlder({ of: first, pages: [...pages, page], wanted }),
      (error: ApiError) => controller.signal.aborted || setOlder({ of: first, pages, wanted: pages.length, error }),
    );
    return () => controller.abort();
  }, [first, after, busy]);

  const events = [first, ...pages].flatMap((page) => page.events);
  const levels = hasLevels(events);
  return (
    <>
      {(events.length > 0 || rows.columns.length > 0) && <ColumnHeads {...rows} levels={levels} />}
      <EventRows events={events} levels={levels} {...rows} />
      <Failure error={error} />
      {after && (
        <Button
          kind={busy ? 'more waiting' : 'more'}
          onClick={() => {
            onOlder();
            setOlder({ of: first, pages, wanted: pages.length + 1 });
          }}
        >
          Show older events
        </Button>
      )}
    </>
  );
}
