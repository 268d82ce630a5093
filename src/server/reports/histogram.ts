import { parsePeriod } from '../../base/units.ts';
import { lengthOf } from '../../questions/stats/windows/windows.ts';
import { startOfPeriod } from '../../reading/time/instants.ts';
import { countByWindows, type Query, search } from '../../store/search/search.ts';
import { matches, queryOf } from '../search/matches.ts';
import type { Histogram, Search } from '../shapes.ts';
import type { Job, OfSource } from '../workers/job.ts';
import { edgesOf, endOfAllTime } from './time-axis.ts';

const MAX_BARS = 120;
const STEPS = '1ms 10ms 100ms 1s 5s 10s 30s 1m 5m 15m 30m 1h 3h 6h 12h 1d 1w 30d 90d 365d 3650d 73000d'
  .split(' ')
  .map(parsePeriod);

/** The time of a range's oldest or newest event, whatever the filter. */
export async function edge(query: Query, order: Query['order'], job: Job): Promise<number | undefined> {
  for await (const { times } of search(
    job.store,
    { ...query, expression: undefined, order, limit: 1 },
    job.report,
    job.signal,
  ))
    return times[0];
  return undefined;
}

/** A range with a start and no end is drawn up to now, and events dated later are in its last bar. */
export async function histogram(input: OfSource & Search, job: Job): Promise<Histogram> {
  const query = queryOf(input);
  const { range, zone } = query;
  const { since, until } = range;
  const now = Date.now();
  const first = Number.isFinite(since) ? since : ((await edge(query, 'oldest', job)) ?? Math.min(now, until - 1));
  const open = async () =>
    Number.isFinite(since) ? now : endOfAllTime(first, (await edge(query, 'newest', job)) ?? now, now);
  const last = Math.max(first, Number.isFinite(until) ? until - 1 : await open());
  const period = STEPS.find((each) => (last - first) / lengthOf(each) < MAX_BARS) ?? STEPS.at(-1)!;
  const edges = edgesOf(first, last, period, zone);
  const [start = first] = edges;
  const counts: number[] = Array(edges.length - 1).fill(0);
  let [total, latest] = [0, first];
  const add = (window: number, count: number) => {
    const after = edges.findIndex((each) => each > window);
    counts[after < 0 ? counts.length - 1 : Math.max(0, after - 1)]! += count;
    total += count;
    latest = Math.max(latest, window);
  };
  if (input.pattern) {
    for await (const { times } of matches(input, job))
      for (const time of times) add(startOfPeriod(time, period, zone), 1);
  } else {
    for (const [window, count] of await countByWindows(job.store, query, period, job.report, job.signal))
      add(window, count);
  }
  edges[0] = Math.max(start, since);
  edges[counts.length] = Math.min(until, Math.max(edges.at(-1)!, edgesOf(latest, latest, period, zone).at(-1)!));
  return { total, step: lengthOf(period), start, edges, counts, warnings: job.warnings };
}
