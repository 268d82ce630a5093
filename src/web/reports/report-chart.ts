// Turns the figures of a report into a drawing.
import type { Chart, ReportSpec } from '../../server/shapes.ts';
import type { Drawing } from '../charts/chart.tsx';
import type { Mark } from '../charts/marks.ts';
import { COLOURS, LEVEL_COLOURS, OTHER_COLOUR, valueAxis } from '../charts/theme.ts';
import { compact, counted, figure, listed, percent, visible, windowLabel } from '../common/format.ts';

/** One figure: of a group, in a window or over the whole range. */
export type Cell = Omit<Chart['cells'][number], 'window'> & { window?: number };
export type CellMark = Mark & { cell: Cell };
export type ReportDrawing = Drawing<CellMark> & { notes: string[] };

/** With more windows than this, a line has a point only beside a gap, where it might otherwise show nothing. */
const FEW_WINDOWS = 40;

const short = (text: string) => visible(text.length > 60 ? `${text.slice(0, 60)}…` : text);
const adds = ({ measure = 'count' }: ReportSpec) => measure === 'count' || measure === 'sum';
const legend = { type: 'scroll', bottom: 0, icon: 'roundRect', itemWidth: 10, itemHeight: 10, formatter: short };

/** Groups that are all levels have the colours that go with them. Any others take the colour of their place. */
function styleOf({ groups }: Chart, group: number, place: number) {
  const { other, label } = groups[group]!;
  const levels = groups.every((each) => each.other || LEVEL_COLOURS.has(each.label));
  return { color: other ? OTHER_COLOUR : levels ? LEVEL_COLOURS.get(label) : COLOURS[place % COLOURS.length] };
}

export const wholeRange = ({ groups }: Chart): Cell[] =>
  groups.map(({ count, value }, group) => ({ group, count, value }));

function nameOf(spec: ReportSpec, { groups, edges, window }: Chart, cell: Cell): string {
  const time = cell.window !== undefined && windowLabel(edges[cell.window]!, window);
  return [time, (spec.by || !time) && short(groups[cell.group]!.label)].filter(Boolean).join(' · ');
}

function describe(spec: ReportSpec, chart: Chart, cell: Cell): string {
  const value = chart.column !== 'count' && `${spec.measure} of ${spec.of}: ${figure(cell.value!)}`;
  return [nameOf(spec, chart, cell), value, counted(cell.count, 'event')].filter(Boolean).join('\n');
}

/** Shares are of all the slices, the other groups among them. Figures that do not add up have none. */
function pie(spec: ReportSpec, chart: Chart): ReportDrawing {
  const all: Cell[] = chart.window && !spec.by ? chart.cells : wholeRange(chart);
  const cells = all.filter(({ value = 0 }) => value > 0);
  const negative = all
    .filter(({ value = 0 }) => value < 0)
    .map((cell) => `${nameOf(spec, chart, cell)} (${figure(cell.value!)})`);
  const total = cells.reduce((sum, { value }) => sum + value!, 0);
  const amount = ({ value }: { value?: number }) => (adds(spec) ? percent(value! / total) : compact(value!));
  const data = cells.map((cell, at) => ({
    name: nameOf(spec, chart, cell),
    value: cell.value,
    itemStyle: styleOf(chart, cell.group, at),
  }));
  const outside = {
    position: 'outside',
    color: 'inherit',
    formatter: (slice: (typeof data)[number]) => `${slice.name}  ${amount(slice)}`,
  };
  const option = {
    legend: { ...legend, selectedMode: false },
    media: [
      {
        query: { maxWidth: 480 },
        option: {
          series: [{ label: { position: 'inside', color: '#fff', formatter: amount }, minShowLabelAngle: 25 }],
        },
      },
      { option: { series: [{ label: outside, minShowLabelAngle: 4 }] } },
    ],
    series: [{ type: 'pie', name: chart.column, data, radius: ['34%', '68%'], center: ['50%', '46%'] }],
  };
  const some = negative.length > 5 ? [...negative.slice(0, 4), `${negative.length - 4} more`] : negative;
  return {
    option,
    marks: cells.map((cell, index) => ({ series: 0, index, value: cell.value!, cell })),
    describe: ({ cell }) => describe(spec, chart, cell) + (adds(spec) ? `\n${amount(cell)}` : ''),
    notes:
      some.length > 0
        ? [`a pie cannot show a negative figure, so its shares leave out ${listed(some)}. Bars show them.`]
        : [],
  };
}

/** A window with no events has a count and a sum of zero, and no other figure. */
function overTime(spec: ReportSpec, chart: Chart) {
  const { groups, edges, cells, window } = chart;
  const windows = edges.slice(0, -1);
  const values = groups.map(() =>
    Array<number | null>(windows.length).fill(adds(spec) && spec.chart !== 'bar' ? 0 : null),
  );
  for (const cell of cells) values[cell.group]![cell.window] = cell.value ?? null;
  const series = groups.map(({ label }, at) => {
    const data = values[at]!;
    const atGap = (index: number) => data[index - 1] === null || data[index + 1] === null;
    const dotted = spec.chart === 'line' && windows.length > FEW_WINDOWS;
    return {
      name: label,
      itemStyle: styleOf(chart, at, at),
      stack: spec.chart === 'bar' && adds(spec) ? 'all' : undefined,
      showAllSymbol: true,
      data: dotted
        ? data.map((value, index) => (value === null || atGap(index) ? value : { value, symbol: 'none' }))
        : data,
    };
  });
  const skipped = /[hms]$/.test(window!) ? (edges.at(-1)! - edges[0]! > 86_400_000 ? 5 : 11) : 0;
  const formatter = (start: string) => ` ${windowLabel(Number(start), window).slice(skipped)} `;
  const marks = cells.map((cell) => ({ series: cell.group, index: cell.window, value: cell.value!, cell }));
  return { series, marks, xAxis: { data: windows.map(String), axisLabel: { formatter, padding: [0, 10] } } };
}

function byGroup(_: ReportSpec, chart: Chart) {
  const { groups, column } = chart;
  const axisLabel = {
    interval: groups.length > 12 ? 'auto' : 0,
    rotate: groups.length > 6 ? 30 : 0,
    width: 110,
    overflow: 'truncate',
  };
  return {
    series: [{ name: column, data: groups.map(({ value }, at) => ({ value, itemStyle: styleOf(chart, at, 0) })) }],
    marks: wholeRange(chart).map((cell, index) => ({ series: 0, index, value: cell.value!, cell })),
    xAxis: { data: groups.map(({ label }) => short(label)), axisLabel },
  };
}

export function drawingOf(spec: ReportSpec, chart: Chart): ReportDrawing {
  if (spec.chart === 'pie') return pie(spec, chart);
  const { xAxis, series, marks } = (chart.window ? overTime : byGroup)(spec, chart);
  const several = !!chart.window && !!spec.by;
  const option = {
    grid: { left: 8, right: 16, top: 16, bottom: several ? 32 : 8, outerBoundsMode: 'same' },
    legend: { ...legend, show: several },
    xAxis: { type: 'category', ...xAxis },
    yAxis: { ...valueAxis, minInterval: chart.column === 'count' ? 1 : undefined },
    series: series.map((each) => ({
      type: spec.chart,
      barMaxWidth: 56,
      barMinWidth: 1,
      symbol: 'circle',
      symbolSize: 6,
      ...each,
    })),
  };
  return {
    option,
    marks: marks.filter(({ value }) => value !== undefined),
    describe: ({ cell }) => describe(spec, chart, cell),
    notes: [],
  };
}
