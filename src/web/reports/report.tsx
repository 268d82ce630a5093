import { useMemo } from 'preact/hooks';
import type { Answer, ReportSpec } from '../../server/shapes.ts';
import { type Loading, sourcePath, useLoad } from '../api.ts';
import { Chart } from '../common/chart.tsx';
import { figure, sentence, windowLabel, ZONE } from '../common/format.ts';
import { type Options, Table, Warnings } from '../common/parts.tsx';
import { link } from '../place.ts';
import { chartOf, grouped, groupLabel, MAX_SERIES } from './report-chart.ts';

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

export function useAnswer(spec: ReportSpec, round: number, every?: number): Loading<Answer> {
  const { title, source, chart, wide, ...question } = spec;
  return useLoad(lacksField(spec) ? undefined : sourcePath(source, '/stats', { tz: ZONE, ...question }), {
    round,
    every,
  });
}

export function titleOf({ measure = 'count', of, by, window }: Omit<ReportSpec, 'title'>): string {
  const period = window && (WINDOWS.find(([value]) => value === window)?.[1] ?? window);
  const what = measure === 'count' ? 'events' : `${measure} of ${of ?? '…'}`;
  return sentence([what, by && `by ${by}`, period && `per ${period}`].filter(Boolean).join(' '));
}

/** Where a saved report is edited. */
export const reportLink = (spec: ReportSpec, dashboard: string, report: string): string =>
  link('reports', { ...spec, since: spec.since ?? 'all', window: spec.window ?? 'none', dashboard, report });

function Rows({ spec, answer: { rows, column } }: { spec: ReportSpec; answer: Answer }) {
  const measured = column !== 'count';
  const columns = [spec.window && 'time', spec.by, '#count', measured && `#${column}`];
  return (
    <Table columns={columns.flatMap((name) => name || [])}>
      {rows.slice(0, MAX_TABLE_ROWS).map((row) => (
        <tr key={`${row.time} ${row.group}`}>
          {spec.window && <td class="whole">{windowLabel(row.time!, spec.window)}</td>}
          {spec.by && <td>{groupLabel(row)}</td>}
          <td class="number">{figure(row.count)}</td>
          {measured && <td class="number">{row.value === undefined ? '' : figure(row.value)}</td>}
        </tr>
      ))}
    </Table>
  );
}

function leftOut({ chart, window }: ReportSpec, { rows }: Answer): string[] {
  if (chart === 'table')
    return rows.length > MAX_TABLE_ROWS
      ? [`these are the first ${figure(MAX_TABLE_ROWS)} of ${figure(rows.length)} rows`]
      : [];
  const groups = window && chart !== 'pie' ? grouped(rows, groupLabel).length : 0;
  return groups > MAX_SERIES
    ? [`the ${MAX_SERIES} largest of ${figure(groups)} groups are drawn; the table has the others`]
    : [];
}

export function Figure({ spec: wanted, answer }: { spec: ReportSpec; answer: Answer }) {
  // An answer stays on show while the next is fetched, so it is drawn by the question that it answers.
  const asked = useMemo(() => ({ ...wanted, window: answer.window }), [answer]);
  const spec = useMemo(() => ({ ...asked, chart: wanted.chart }), [asked, wanted.chart]);
  const option = useMemo(() => (spec.chart === 'table' ? undefined : chartOf(spec, answer)), [spec, answer]);
  return (
    <>
      <Warnings warnings={[...answer.warnings, ...leftOut(spec, answer)]} />
      {option ? (
        <Chart option={option} label={`${titleOf(spec)}, ${spec.chart} chart`} />
      ) : (
        <Rows spec={spec} answer={answer} />
      )}
    </>
  );
}

export const isBlank = ({ rows }: Answer): boolean => rows.every(({ count }) => count === 0);
