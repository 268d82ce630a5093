import { useMemo, useState } from 'preact/hooks';
import type { Events, FieldSummary, Histogram, Patterns, Scope } from '../../server/shapes.ts';
import { type Loading, sourcePath, useLoad } from '../api.ts';
import { figure } from '../common/format.ts';
import { Button, Copyable, Failure, Table, Tabs, Warnings } from '../common/parts.tsx';
import { amend } from '../place.ts';
import { FieldList } from './fields.tsx';
import { HistogramPanel } from './histogram.tsx';
import { ColumnHeads, EventRows, hasLevels, type RowProps } from './rows.tsx';
import { type ExplorerProps, NothingFound, ScopeBar, SearchFailure, scopeOf } from './scope-bar.tsx';
import { narrowed, patternTerms } from './terms.ts';

const PAGE = 100;
const LIVE_ROWS_MS = 1000;
const LIVE_SUMMARY_MS = 5000;

type ListProps = RowProps & { source: string; scope: Scope; levels: boolean };

/** A page of rows, and those after it once they are wanted. A page that was hurried and is short wants them at once. */
function Pages({ page, short, scope, ...rows }: ListProps & { page: Events; short?: boolean }) {
  const [wanted, setWanted] = useState<Events>();
  const { next: after, events } = page;
  const path = useMemo(() => after && sourcePath(rows.source, '/events', { ...scope, after }), [page]);
  const { data, error, busy, reload } = useLoad<Events>(wanted === page || short ? path : undefined);
  const following = path && !busy && data;
  return (
    <>
      <EventRows events={events} {...rows} />
      <Failure error={error} />
      {following && <Pages page={following} scope={scope} {...rows} />}
      {after && !following && (
        <Button kind={busy ? 'more waiting' : 'more'} disabled={busy} onClick={error ? reload : () => setWanted(page)}>
          Show older events
        </Button>
      )}
    </>
  );
}

function PatternList({ patterns, total, scope }: Patterns & { scope: Scope }) {
  if (total === 0) return <NothingFound scope={scope} />;
  return (
    <Table columns={['#Events', '#Share', 'Pattern']}>
      {patterns.map(({ pattern, count, example }) => (
        <tr key={pattern}>
          <td class="number">{figure(count)}</td>
          <td class="number faint">{((100 * count) / total).toFixed(1)}%</td>
          <td class="pattern">
            <Button kind="bare" onClick={() => amend({ q: narrowed(scope.q, patternTerms(pattern)), tab: undefined })}>
              {pattern}
            </Button>
            <div class="faint">{example}</div>
          </td>
        </tr>
      ))}
    </Table>
  );
}

export function SearchPage(props: ExplorerProps) {
  const { params, source } = props;
  const { tab = 'events', live } = params;
  const scope = scopeOf(params);
  const columns = params.columns?.split(',') ?? [];
  const [round, setRound] = useState(0);

  const path = (route: string, more = {}) => sourcePath(source, `/${route}`, { ...scope, ...more });
  const pace = (every: number) => ({ round, every: live ? every : undefined });
  const events = useLoad<Events>(tab === 'events' ? path('events', { hurry: !live }) : undefined, pace(LIVE_ROWS_MS));
  const patterns = useLoad<Patterns>(tab === 'events' ? undefined : path('patterns'), pace(LIVE_SUMMARY_MS));
  const fields = useLoad<FieldSummary>(path('fields'), pace(LIVE_SUMMARY_MS));
  const histogram = useLoad<Histogram>(path('histogram'), pace(LIVE_SUMMARY_MS));
  const shown = tab === 'events' ? events : patterns;
  const first = events.data;
  const levels = hasLevels(first?.events ?? []);
  const loads: Loading<unknown>[] = [shown, fields, histogram];
  const narrowing = {
    columns,
    onTerm: (term: string) => amend({ source, q: narrowed(scope.q, term) }),
    onColumn: (name: string) =>
      amend({
        columns: (columns.includes(name) ? columns.filter((each) => each !== name) : [...columns, name]).join(),
      }),
  };

  return (
    <>
      <ScopeBar {...props} fields={fields.data} error={shown.error} onAgain={() => setRound(round + 1)}>
        <Button kind="live" pressed={!!live} onClick={() => amend({ live: !live, until: undefined })}>
          Live
        </Button>
      </ScopeBar>
      <div class="explorer">
        <FieldList summary={fields.data} {...narrowing} />
        <section class="card results">
          {!shown.error && <HistogramPanel {...histogram} />}
          <div class="toolbar">
            <Tabs
              options={[
                ['events', 'Events'],
                ['patterns', 'Patterns'],
              ]}
              value={tab}
              onChange={(name) => amend({ tab: name === 'events' ? undefined : name })}
            />
            {loads.some(({ busy }) => busy) && (
              <Button kind="quiet waiting" onClick={() => loads.map(({ cancel }) => cancel())}>
                Cancel
              </Button>
            )}
            <span class="apart faint">Export</span>
            {['csv', 'ndjson'].map((format) => (
              <a
                key={format}
                class="button quiet"
                download
                href={`api/${sourcePath(source, '/export', { ...scope, format, columns: params.columns })}`}
              >
                {format.toUpperCase()}
              </a>
            ))}
          </div>
          <div class="scroll" aria-busy={shown.busy}>
            <SearchFailure error={shown.error} />
            <Warnings warnings={[...new Set([shown, histogram].flatMap(({ data }) => data?.warnings ?? []))]} />
            {first?.events.length === 0 && <NothingFound scope={scope} />}
            <ColumnHeads columns={first?.events.length ? columns : []} levels={levels} />
            {first && (
              <Pages
                page={first}
                short={first.events.length < PAGE}
                levels={levels}
                source={source}
                scope={scope}
                {...narrowing}
              />
            )}
            {patterns.data && <PatternList {...patterns.data} scope={scope} />}
          </div>
          <Copyable prompt text={shown.data?.command} />
        </section>
      </div>
    </>
  );
}
