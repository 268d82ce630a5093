// Turns the rows of a report into the options of a chart.
import type { Answer, ReportSpec } from '../../server/shapes.ts';
import { tooltip, valueAxis } from '../common/chart.tsx';
import { lengthOf, windowLabel } from '../common/format.ts';

type Row = Answer['rows'][number];

export const MAX_SERIES = 20;

export const groupLabel = ({ group }: Row): string => group ?? '(none)';

const short = (text: string) => (text.length > 60 ? `${text.slice(0, 60)}…` : text);
const adds = ({ measure = 'count' }: ReportSpec) => measure === 'count' || measure === 'sum';
const legend = { type: 'scroll', bottom: 0, icon: 'roundRect', itemWidth: 10, itemHeight: 10, formatter: short };

/** The rows of each label, the label with the most events first. */
export function grouped(rows: Row[], labelOf: (row: Row) => string): [string, Row[]][] {
  const groups = new Map<string, { rows: Row[]; count: number }>();
  for (const row of rows) {
    const group = groups.get(labelOf(row)) ?? { rows: [], count: 0 };
    group.rows.push(row);
    group.count += row.count;
    groups.set(labelOf(row), group);
  }
  return [...groups].sort(([, a], [, b]) => b.count - a.count).map(([label, group]) => [label, group.rows]);
}

function pie(spec: ReportSpec, { rows, column }: Answer) {
  const timed = spec.window && !(spec.by && adds(spec));
  const labelOf = (row: Row) =>
    [timed && windowLabel(row.time!, spec.window), spec.by && groupLabel(row)].filter(Boolean).join(' · ') || column;
  const data = grouped(rows, labelOf).map(([name, rows]) => ({
    name,
    value: rows.reduce((sum, { value = 0 }) => sum + value, 0),
  }));
  const label = { formatter: ({ name, percent }: { name: string; percent: number }) => `${short(name)}  ${percent}%` };
  const inside = { position: 'inside', formatter: '{d}%', color: '#fff' };
  return {
    tooltip,
    legend,
    media: [
      { query: { maxWidth: 480 }, option: { series: [{ label: inside, minShowLabelAngle: 25 }] } },
      { option: { series: [{ label: { ...label, position: 'outside', color: 'inherit' }, minShowLabelAngle: 4 }] } },
    ],
    series: [{ type: 'pie', name: column, data, radius: ['34%', '68%'], center: ['50%', '46%'] }],
  };
}

function overTime(spec: ReportSpec, { rows, column }: Answer) {
  const length = lengthOf(spec.window!);
  // Windows with no events have no rows. Both ends of a gap get a point, so that no line is drawn across it.
  const times = [...new Set(rows.map(({ time }) => time!))].flatMap((time, at, all) =>
    at > 0 && time - all[at - 1]! > 1.5 * length
      ? [all[at - 1]! + length, ...(time - all[at - 1]! > 2.5 * length ? [time - length] : []), time]
      : time,
  );
  const nothing = spec.chart === 'line' && adds(spec) ? 0 : undefined;
  const stack = spec.chart === 'bar' && adds(spec) ? 'all' : undefined;
  const series = grouped(rows, (row) => (spec.by ? groupLabel(row) : column)).slice(0, MAX_SERIES);
  const label = { formatter: ({ value }: { value: number }) => windowLabel(value, spec.window) };
  const dates = { year: '{yyyy}', month: '{MMM}', day: '{MMM} {d}' };
  return {
    xAxis: { type: 'time', minInterval: length, axisPointer: { label }, axisLabel: { formatter: dates } },
    series: series.map(([name, rows]) => {
      const values = new Map(rows.map(({ time, value }) => [time, value]));
      return {
        name,
        stack,
        showSymbol: times.length < 40,
        data: times.map((time) => [time, values.get(time) ?? nothing]),
      };
    }),
  };
}

function byGroup(spec: ReportSpec, { rows, column }: Answer) {
  const axisLabel = {
    interval: rows.length > 12 ? 'auto' : 0,
    rotate: rows.length > 6 ? 30 : 0,
    width: 110,
    overflow: 'truncate',
  };
  return {
    xAxis: { type: 'category', data: rows.map((row) => (spec.by ? groupLabel(row) : 'all events')), axisLabel },
    series: [{ name: column, data: rows.map(({ value }) => value) }],
  };
}

export function chartOf(spec: ReportSpec, answer: Answer) {
  if (spec.chart === 'pie') return pie(spec, answer);
  const { xAxis, series } = (spec.window ? overTime : byGroup)(spec, answer);
  const several = !!spec.window && !!spec.by;
  return {
    grid: { left: 8, right: 16, top: 16, bottom: several ? 32 : 8, outerBoundsMode: 'same' },
    tooltip: { ...tooltip, trigger: 'axis' },
    legend: { ...legend, show: several },
    xAxis,
    yAxis: valueAxis,
    series: series.map((each) => ({ type: spec.chart, barMaxWidth: 56, symbolSize: 6, ...each })),
  };
}
