import type { Report } from '../../base/report.ts';
import type { Question } from '../shapes.ts';
import type { Job, OfSource } from '../workers/job.ts';
import { storedWindows } from './spark-windows.ts';
import { checkRows, MAX_ROWS } from './summaries.ts';
import { type Figure, type Figures, figuresIn, keyOf, OTHER } from './top-groups.ts';

type Combine = (a: number, b: number) => number;

const sum: Combine = (a, b) => a + b;
const COMBINE: Record<string, Combine> = { count: sum, sum, min: Math.min, max: Math.max };

/** One figure for each key. Without `combine`, a figure that is made of several has no value. */
function merged(figures: Figure[], combine: Combine | undefined): Figure[] {
  const byKey = new Map<string, Figure>();
  for (const figure of figures) {
    const known = byKey.get(keyOf(figure));
    const values = [known?.value, figure.value].flatMap((value) => value ?? []);
    const value = combine && values.length > 0 ? values.reduce((a, b) => combine(a, b)) : undefined;
    byKey.set(keyOf(figure), known ? { json: known.json, count: known.count + figure.count, value } : figure);
  }
  return [...byKey.values()];
}

/** Means and percentiles of windows cannot be joined, so a figure that would need that has no value. */
export function joinedWindows(rows: (Figure & { time: number })[], input: Question, report: Report): Figures {
  const combine = COMBINE[input.measure ?? 'count'];
  const ranked = merged(rows, combine ?? Math.max).sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
  const kept = new Set(ranked.slice(0, input.top).map(keyOf));
  if (!combine && kept.size < ranked.length)
    report.warn(`the other groups have no ${input.measure} together in Spark's results. Ask the events for it.`);
  const regrouped = (figure: Figure) => (kept.has(keyOf(figure)) ? figure : { ...figure, json: OTHER });
  const windows: Figures['windows'] = new Map();
  for (const row of rows) windows.set(row.time, merged([...(windows.get(row.time) ?? []), regrouped(row)], combine));
  const order = [...kept, OTHER];
  const groups = merged(rows.map(regrouped), combine).sort((a, b) => order.indexOf(keyOf(a)) - order.indexOf(keyOf(b)));
  return { groups, windows };
}

/** A chart's figures from the windows that the Spark job keeps. */
export async function sparkFigures(input: OfSource & Question, column: string, job: Job) {
  const { batch, ...about } = await storedWindows({ ...input, top: undefined }, job, MAX_ROWS);
  checkRows(batch.count);
  return { ...about, ...joinedWindows(figuresIn(batch, input.by, column), input, job.report) };
}
