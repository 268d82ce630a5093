import { useLayoutEffect, useState } from 'preact/hooks';
import { narrowed } from '../../server/search/terms.ts';
import type { Events, FieldSummary, Histogram, Patterns } from '../../server/shapes.ts';
import { SaveAlert } from '../alerts/alert-form.tsx';
import { type Loading, sourcePath, useLoad } from '../api.ts';
import { visible } from '../common/format.ts';
import { Button, Copyable, type Options, Tabs, Warnings } from '../common/parts.tsx';
import { amend } from '../place.ts';
import { EventList } from './event-list.tsx';
import { ExplainPanel, THE_REST } from './explain.tsx';
import { Export } from './export.tsx';
import { FieldList } from './fields.tsx';
import { HistogramPanel } from './histogram.tsx';
import { PatternList } from './patterns.tsx';
import { type ExplorerProps, NothingFound, OF_THE_RANGE, ScopeBar, SearchFailure, scopeOf } from './scope-bar.tsx';

const LIVE_ROWS_MS = 1000;
const LIVE_SUMMARY_MS = 5000;
const TABS: Options = [
  ['events', 'Events'],
  ['patterns', 'Patterns'],
];
const NO_PATTERN = { pattern: undefined, like: undefined, among: undefined };

export function SearchPage(props: ExplorerProps) {
  const { params, source } = props;
  const { tab = 'events', live, pattern, among, around } = params;
  const scope = scopeOf(params);
  const search = { ...scope, pattern, among };
  const columns = params.columns?.split(',') ?? [];
  const [round, setRound] = useState(0);
  // Live rows stand still while someone reads them: scrolled down, with one open, or with older ones below.
  const [reading, setReading] = useState<{ within?: boolean; older?: boolean }>({});
  const held = reading.within || reading.older;

  const path = (route: string, more = {}) => sourcePath(source, `/${route}`, { ...search, ...more });
  const pace = (every: number) => ({ round, every: live ? every : undefined });
  const events = useLoad<Events>(tab === 'events' ? path('events', { hurry: true }) : undefined, {
    ...(held ? { round } : pace(LIVE_ROWS_MS)),
    again: path('events'),
  });
  const patterns = useLoad<Patterns>(
    tab === 'events' ? undefined : sourcePath(source, '/patterns', scope),
    pace(LIVE_SUMMARY_MS),
  );
  const fields = useLoad<FieldSummary>(path('fields'), pace(LIVE_SUMMARY_MS));
  const histogram = useLoad<Histogram>(path('histogram'), pace(LIVE_SUMMARY_MS));
  const shown = tab === 'events' ? events : patterns;
  const loads: Loading<unknown>[] = [shown, fields, histogram];
  const list = `${path(tab)} ${round}`;
  useLayoutEffect(() => setReading({}), [list]);
  const look = ({ currentTarget: box }: { currentTarget: HTMLElement }) => {
    const within = box.scrollTop > 0 || !!box.querySelector('details[open]');
    if (within !== !!reading.within) setReading({ ...reading, within });
  };
  const narrowing = {
    columns,
    onTerm: (term: string) => amend({ source, q: narrowed(scope.q, term), around: undefined }),
    onColumn: (name: string) =>
      amend({
        columns: (columns.includes(name) ? columns.filter((each) => each !== name) : [...columns, name]).join(),
      }),
  };
  const cancel = () => {
    for (const load of loads) load.cancel();
    amend({ live: undefined });
  };

  return (
    <>
      <ScopeBar {...props} fields={fields.data} error={shown.error} onAgain={() => setRound(round + 1)}>
        <Button
          kind="live"
          pressed={!!live}
          onClick={() => amend(live ? { live: undefined } : { ...OF_THE_RANGE, live: true, until: undefined })}
        >
          Live
        </Button>
      </ScopeBar>
      <div class="explorer">
        <section class="card results">
          {pattern && (
            <p class="chip">
              <span class="faint">Only the pattern</span>
              <code>{visible(params.like ?? pattern)}</code>
              <Button kind="quiet" label="Show all patterns' events" onClick={() => amend(NO_PATTERN)}>
                ✕
              </Button>
            </p>
          )}
          {!shown.error && <HistogramPanel {...histogram} />}
          {around && !shown.error && (
            <ExplainPanel source={source} search={search} around={around} onTerm={narrowing.onTerm} />
          )}
          <div class="toolbar">
            <Tabs
              options={TABS}
              value={tab}
              onChange={(name) => amend(name === 'events' ? { tab: undefined } : { ...NO_PATTERN, tab: name })}
            />
            {live && held && tab === 'events' && (
              <Button kind="quiet held" onClick={() => setRound(round + 1)}>
                Held while you read. Show the newest
              </Button>
            )}
            {loads.some(({ busy }) => busy) && (
              <Button kind="quiet waiting" onClick={cancel}>
                Cancel
              </Button>
            )}
            <span class="apart" />
            {scope.q && !around && !shown.error && (
              <Button kind="quiet" onClick={() => amend({ around: THE_REST })}>
                Explain
              </Button>
            )}
            {!pattern && !shown.error && <SaveAlert source={source} q={scope.q} />}
            <Export source={source} search={search} columns={params.columns} disabled={!!shown.error} />
          </div>
          <div key={list} class="scroll" aria-busy={shown.busy} onScroll={look} onToggleCapture={look}>
            <SearchFailure error={shown.error} />
            <Warnings warnings={[...new Set([shown, histogram].flatMap(({ data }) => data?.warnings ?? []))]} />
            {events.data && (
              <EventList
                first={events.data}
                source={source}
                search={search}
                onOlder={() => setReading({ ...reading, older: true })}
                {...narrowing}
              />
            )}
            {(events.data?.events.length === 0 || patterns.data?.total === 0) && <NothingFound scope={scope} />}
            {!!patterns.data?.total && <PatternList {...patterns.data} />}
          </div>
          <Copyable prompt text={shown.data?.command} />
        </section>
        <FieldList summary={fields.data} {...narrowing} />
      </div>
    </>
  );
}
