import { expect, test } from 'vitest';
import { unheard } from '../../src/base/report.ts';
import { joinedWindows } from '../../src/server/reports/spark-figures.ts';

const ROWS = [
  [0, 'a', 5],
  [0, 'b', 9],
  [0, 'c', 1],
  [60, 'a', 7],
  [60, 'c', 2],
].map(([time, json, value]) => ({ time, json: `"${json}"`, count: 1, value }));
const values = (figures) => figures.map(({ value }) => value);

test.each([
  ['sum', [12, 12], [5, 10]],
  ['max', [9, 7], [5, 9]],
  ['p99', [9, undefined], [undefined, 9]],
])("Spark's windows give the %s of the top and of the rest, if windows can tell it", (measure, whole, first) => {
  const { groups, windows } = joinedWindows(ROWS, { measure, top: 1 }, unheard());
  expect([values(groups), values(windows.get(0))]).toEqual([whole, first]);
});
