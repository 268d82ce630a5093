// A mark is one figure of a chart: a bar, a slice or a point. This finds the one that the pointer or a key means.
import type { EChartsType } from 'echarts/core';

export interface Mark {
  series: number;
  /** Its place on the axis, or among the slices. */
  index: number;
  value: number;
}

/** How many pixels to the side of the pointer a point may be. */
const REACH = 12;

export const indexAt = (chart: EChartsType, x: number): number => chart.convertFromPixel({ xAxisIndex: 0 }, x);

export const pixelOf = (chart: EChartsType, { index, value }: Pick<Mark, 'index' | 'value'>): number[] =>
  chart.convertToPixel({ gridIndex: 0 }, [index, value]);

export function nearestMark<Own extends Mark>(chart: EChartsType, marks: Own[], x: number, y: number, reach = REACH) {
  const [first, last] = [indexAt(chart, x - reach), indexAt(chart, x + reach)];
  const distance = (mark: Mark) => {
    const [markX = 0, markY = 0] = pixelOf(chart, mark);
    return Math.hypot(markX - x, markY - y);
  };
  const near = marks.filter(({ index }) => index >= first && index <= last);
  return near.map((mark) => ({ mark, away: distance(mark) })).sort((a, b) => a.away - b.away)[0]?.mark;
}

/** Left and right go along the axis, and up and down through every mark. The marks are in order of index. */
export function markAfter<Own extends Mark>(marks: Own[], from: Own | undefined, key: string): Own | undefined {
  if (!/^(?:Arrow\w+|Home|End)$/.test(key)) return undefined;
  if (!from || key === 'Home' || key === 'End') return marks.at(key === 'End' || key === 'ArrowLeft' ? -1 : 0);
  if (key === 'ArrowUp' || key === 'ArrowDown')
    return marks[marks.indexOf(from) + (key === 'ArrowUp' ? -1 : 1)] ?? from;
  const next =
    key === 'ArrowRight'
      ? marks.find(({ index }) => index > from.index)
      : marks.findLast(({ index }) => index < from.index);
  return marks.find(({ index, series }) => index === next?.index && series === from.series) ?? next ?? from;
}
