// Questions to any store. The store gives a superset of the answer, and the one evaluator decides.
import { Trouble } from '../../base/errors.ts';
import { nearest } from '../../base/nearest.ts';
import type { Report } from '../../base/report.ts';
import { DURATION_UNITS, type Period } from '../../base/units.ts';
import { Zone } from '../../base/zone.ts';
import { MISS, type Selection, Selector } from '../../language/filter/selector.ts';
import type { Expression } from '../../language/filter/syntax.ts';
import { requiredLiterals, requiredNumbers, requiredPattern } from '../../language/prefilter.ts';
import { startOfPeriod } from '../../reading/time/instants.ts';
import { ALL_TIME, type Order, type Scan, type Store } from '../store.ts';
import { eventsOf, type Found, fromSource, interleave, only, withSigns } from './found.ts';

export type { Found };

export interface Query extends Selection {
  /** Every source if absent. An empty list finds nothing. */
  sources?: readonly string[] | undefined;
  /** Newest first if absent. */
  order?: Order | undefined;
  limit?: number | undefined;
}

export async function sourceNames(store: Store): Promise<string[]> {
  return store.names ? store.names() : (await store.sources()).map(({ name }) => name);
}

export class NoSource extends Trouble {}

/** Refuses a source that the store does not have, which is most often a mistyped one. */
export async function checkSources(store: Store, wanted: readonly string[]): Promise<void> {
  const names = await sourceNames(store);
  if (names.length === 0)
    throw new NoSource(`nothing is stored in ${store.location}. Fill it with logkit to-store, or give --store.`);
  const absent = wanted.find((name) => !names.includes(name));
  if (absent === undefined) return;
  const near = nearest(absent, names);
  const hint = near.length > 0 ? `Did you mean ${near.join(' or ')}?` : `There are: ${names.slice(0, 20).join(', ')}.`;
  throw new NoSource(`${store.location} has no source '${absent}'. ${hint}`);
}

export const sourcesOf = async (store: Store, { sources }: Query): Promise<string[]> =>
  sources ? [...new Set(sources)] : sourceNames(store);

/** Keeps the rows that pass a query's filter. */
export function matcherFor(query: Query, report: Report) {
  const selector = query.expression && new Selector({ ...query, range: undefined }, report);
  return {
    keepMatching(all: Found): Found {
      if (!selector) return all;
      const signs = selector.prefilter();
      const found = signs ? withSigns(all, signs) : all;
      const verdicts = selector.judge(eventsOf(found));
      return only(found, (number) => verdicts[number] !== MISS);
    },
    finish: () => selector?.finish(),
  };
}

/** What a store can be told of a filter, to pass over records with. */
export const hintsFor = (expression: Expression): Pick<Scan, 'literals' | 'pattern' | 'numbers'> => ({
  literals: requiredLiterals(expression),
  pattern: requiredPattern(expression),
  numbers: requiredNumbers(expression),
});

/** The matching rows in order of time, in batches that are never empty. An abort throws the signal's reason. */
export async function* search(store: Store, query: Query, report: Report, signal?: AbortSignal): AsyncGenerator<Found> {
  const { range = ALL_TIME, order = 'newest' } = query;
  let left = query.limit ?? Number.POSITIVE_INFINITY;
  if (left === 0) return;
  const { keepMatching, finish } = matcherFor(query, report);
  const { expression, own } = query;
  // A layout can cut a value out of the middle of a word.
  const hints = expression && !own && hintsFor(expression);
  async function* matches(source: string): AsyncGenerator<Found> {
    for await (const rows of store.scan(source, { ...hints, range, order, signal })) {
      signal?.throwIfAborted();
      const found = keepMatching(fromSource(source, rows));
      if (!found.batch.isEmpty) yield found;
    }
  }
  for await (const found of interleave((await sourcesOf(store, query)).map(matches), order)) {
    yield found.times.length > left ? only(found, (number) => number < left) : found;
    left -= found.times.length;
    if (left <= 0) break;
  }
  finish();
}

/** How many rows match in each `step` milliseconds from the epoch, by the step's start. It takes no limit. */
export async function countBySteps(
  store: Store,
  query: Query,
  step: number,
  report: Report,
  signal?: AbortSignal,
): Promise<Map<number, number>> {
  const counts = new Map<number, number>();
  for (const source of query.expression || !store.counts ? [] : await sourcesOf(store, query)) {
    for (const [start, count] of await store.counts!(source, query.range ?? ALL_TIME, step, signal))
      add(counts, start, count);
  }
  if (!query.expression && store.counts) return counts;
  for await (const { times } of search(store, { ...query, limit: undefined }, report, signal))
    for (const time of times) add(counts, time - (time % step), 1);
  return counts;
}

export async function count(store: Store, query: Query, report: Report, signal?: AbortSignal): Promise<number> {
  let total = 0;
  if (query.limit === undefined)
    for (const part of (await countBySteps(store, query, DURATION_UNITS.d, report, signal)).values()) total += part;
  else for await (const { times } of search(store, query, report, signal)) total += times.length;
  return total;
}

/** Zones differ from UTC by whole quarters of an hour. */
const QUARTER_HOUR = 15 * DURATION_UNITS.m;
const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));

/** How many rows match in each window of the zone's calendar that has any, oldest first. */
export async function countByWindows(
  store: Store,
  query: Query,
  window: Period,
  report: Report,
  signal?: AbortSignal,
): Promise<[start: number, count: number][]> {
  const step = gcd(Math.round(window.amount * DURATION_UNITS[window.unit]), QUARTER_HOUR);
  const counts = new Map<number, number>();
  for (const [start, part] of await countBySteps(store, query, step, report, signal))
    add(counts, startOfPeriod(start, window, query.zone ?? Zone.local), part);
  return [...counts].sort(([a], [b]) => a - b);
}

function add(counts: Map<number, number>, start: number, count: number): void {
  counts.set(start, (counts.get(start) ?? 0) + count);
}
