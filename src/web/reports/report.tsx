import type { ComponentChildren } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Chart as Figures, ReportSpec } from '../../server/shapes.ts';
import { type Loading, sourcePath, useLoad } from '../api.ts';
import { Chart } from '../charts/chart.tsx';
import { COLOURS } from '../charts/theme.ts';
import { figure, sentence, visible, windowLabel } from '../common/format.ts';
import { Empty, type Options, Table, Warnings } from '../common/parts.tsx';
import { zoneName } from '../common/zone.ts';
import { between, go, link } from '../place.ts';
import { stretchOf } from '../search/histogram.tsx';
import { type Cell, drawingOf, wholeRange } from './report-chart.ts';

const MAX_TABLE_ROWS = 2000;

export const WINDOWS: Options = [
  ['1m', 'minute'],
  ['1h', 'hour'],
  ['1d', 'day'],
  ['1w', 'week'],
  ['1mo', 'month'],
  ['1y', 'year'],
];

export const lacksField = ({ measure = 'count', of }: ReportSpec): boolean => measure !== 'count' && !of;

/** A chart that tells its groups by colour has no more of them than there are colours. */
function topOf({ chart, window, stored, top, by }: ReportSpec): number | undefined {
  const coloured = chart === 'pie' || (chart !== 'table' && (window || stored));
  return by && coloured ? Math.min(top ?? COLOURS.length, COLOURS.length) : top;
}

export function useAnswer(spec: ReportSpec, round: number, every?: number): Loading<Figures> {
  const { title, source, chart, wide, ...question } = spec;
  const path = sourcePath(source, '/chart', { ...question, top: topOf(spec), tz: zoneName() });
  return useLoad(lacksField(spec) ? undefined : path, { round, every });
}

export function titleOf({ measure = 'count', of, by, window }: Omit<ReportSpec, 'title'>): string {
  const period = window && (WINDOWS.find(([value]) => value === window)?.[1] ?? window);
  const what = measure === 'count' ? 'events' : `${measure} of ${of ?? '…'}`;
  return sentence([what, by && `by ${by}`, period && `per ${period}`].filter(Boolean).join(' '));
}

/** Where a saved report is edited. A title that was made from the question follows it. */
export function reportLink(spec: ReportSpec, saved: { dashboard: string; report: string; revision?: string }): string {
  const title = spec.title === titleOf(spec) ? undefined : spec.title;
  return link('reports', {
    ...spec,
    title,
    tz: undefined,
    since: spec.since ?? 'all',
    window: spec.window ?? 'none',
    ...saved,
  });
}

/** The windows' edges, of which the first and the last are cut to the range. */
const edgesIn = ({ edges, since = Number.NEGATIVE_INFINITY, until }: Figures) =>
  edges.map((edge) => Math.min(until, Math.max(since, edge)));

/** The search for the events of one figure. */
function searchOf({ source }: ReportSpec, figures: Figures, { group, window }: Cell) {
  const [since = figures.since, until = figures.until] =
    window === undefined ? [] : edgesIn({ ...figures, edges: figures.edges.slice(window, window + 2) });
  return { source, q: figures.groups[group]!.q, ...between(since, until) };
}

function Rows({ spec, figures }: { spec: ReportSpec; figures: Figures }) {
  const { column, window, edges, groups } = figures;
  const cells: Cell[] = window ? figures.cells : wholeRange(figures);
  const measured = column !== 'count';
  const columns = [window && 'time', spec.by, '#count', measured && `#${column}`];
  return (
    <>
      {cells.length > MAX_TABLE_ROWS && (
        <Warnings warnings={[`these are the first ${figure(MAX_TABLE_ROWS)} of ${figure(cells.length)} rows`]} />
      )}
      <Table columns={columns.flatMap((name) => name || [])}>
        {cells.slice(0, MAX_TABLE_ROWS).map((cell) => (
          <tr key={`${cell.window} ${cell.group}`} class="opens">
            {window && <td class="whole">{windowLabel(edges[cell.window!]!, window)}</td>}
            {spec.by && <td>{visible(groups[cell.group]!.label)}</td>}
            <td class="number">
              <a class="cover" href={link('search', searchOf(spec, figures, cell))}>
                {figure(cell.count)}
              </a>
            </td>
            {measured && <td class="number">{cell.value === undefined ? '' : figure(cell.value)}</td>}
          </tr>
        ))}
      </Table>
    </>
  );
}

function Picture({ spec, figures }: { spec: ReportSpec; figures: Figures }) {
  const { notes, ...drawing } = useMemo(() => drawingOf(spec, figures), [spec, figures]);
  const capped = figures.groups.length > COLOURS.length && topOf(spec) !== spec.top;
  const stretch = (first: number, last: number) =>
    go('search', { source: spec.source, q: spec.q, ...stretchOf(edgesIn(figures), first, last) });
  return (
    <>
      <Warnings
        warnings={capped ? [`this chart tells ${COLOURS.length} groups apart; the table has more`, ...notes] : notes}
      />
      <Chart
        {...drawing}
        label={`${titleOf(spec)}, ${spec.chart} chart`}
        onOpen={({ cell }) => go('search', searchOf(spec, figures, cell))}
        onStretch={figures.window && spec.chart !== 'pie' ? stretch : undefined}
      />
    </>
  );
}

/** The children are shown if there are no events. */
export function Figure({
  spec: wanted,
  figures,
  children,
}: {
  spec: ReportSpec;
  figures: Figures;
  children: ComponentChildren;
}) {
  // An answer stays on show while the next is fetched, so it is drawn by the question that it answers.
  const asked = useMemo(() => ({ ...wanted, window: figures.window }), [figures]);
  const spec = useMemo(() => ({ ...asked, chart: wanted.chart }), [asked, wanted.chart]);
  const Shown = spec.chart === 'table' ? Rows : Picture;
  const blank = figures.groups.every(({ count }) => count === 0);
  const valued = [...figures.groups, ...figures.cells].some(({ value }) => value !== undefined);
  return (
    <>
      <Warnings warnings={figures.warnings} />
      {blank ? (
        children
      ) : valued ? (
        <Shown spec={spec} figures={figures} />
      ) : (
        <Empty title={`No event has a number as ${spec.of}`} />
      )}
    </>
  );
}
