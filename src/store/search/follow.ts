import { setTimeout as sleep } from 'node:timers/promises';
import type { Report } from '../../base/report.ts';
import { detached } from '../../base/text.ts';
import { ALL_TIME, type Arrivals, type Store } from '../store.ts';
import { type Found, fromSource, gather, only, picksOf } from './found.ts';
import { matcherFor, type Query, search, sourcesOf } from './search.ts';

const POLL_MS = 250;
/** How many of the latest rows shown are known again if they come a second time. */
const REMEMBERED = 100_000;
/** In a store that cannot be watched, how far behind the newest event another can be and still be seen. */
const LOOK_BACK_MS = 10_000;

/**
 * The matches that are stored already, oldest first (only the newest `limit`, if there is one), and then each new one
 * as it arrives. It ends only by throwing, as with the signal's reason.
 */
export async function* follow(store: Store, query: Query, report: Report, signal?: AbortSignal): AsyncGenerator<Found> {
  const { since, until } = query.range ?? ALL_TIME;
  const { keepMatching } = matcherFor(query, report);
  const watched = new Map<string, Arrivals>();
  const unseen = memory();

  async function* arrived(source: string, arrivals: Arrivals): AsyncGenerator<Found> {
    for await (const rows of arrivals()) {
      signal?.throwIfAborted();
      yield keepMatching(only(fromSource(source, rows), (at) => rows.times[at]! >= since && rows.times[at]! < until));
    }
  }

  for (let limit = query.limit; ; limit = undefined) {
    const streams = [...watched].map(([source, arrivals]) => arrived(source, arrivals));
    const sources = (await sourcesOf(store, query)).filter((source) => !watched.has(source));
    // Watching starts before the past is read, so that no row falls between the two.
    for (const source of sources)
      watched.set(source, await (store.watch?.(source) ?? watchLatest(store, source, signal)));
    if (sources.length > 0) streams.push(past(store, { ...query, sources, limit }, report, signal));
    for (const stream of streams) {
      for await (const found of stream) {
        const fresh = unseen(found);
        if (!fresh.batch.isEmpty) yield fresh;
      }
    }
    await sleep(store.watch ? POLL_MS : 4 * POLL_MS, undefined, { signal }).catch(() => signal?.throwIfAborted());
  }
}

async function* past(store: Store, query: Query, report: Report, signal?: AbortSignal): AsyncGenerator<Found> {
  if (query.limit === undefined) return yield* search(store, { ...query, order: 'oldest' }, report, signal);
  const newest: Found[] = [];
  for await (const found of search(store, { ...query, order: 'newest' }, report, signal)) newest.push(found);
  for (const found of newest.reverse()) yield gather(picksOf(found).reverse());
}

/** Makes a function that leaves out the rows that it was given lately. */
function memory(): (found: Found) => Found {
  let [older, newer] = [new Set<string>(), new Set<string>()];
  return (found) =>
    only(found, (at) => {
      const name = detached(`${found.sources[at]} ${found.times[at]} ${found.keys[at]}`);
      if (older.has(name) || newer.has(name)) return false;
      if (newer.size >= REMEMBERED) [older, newer] = [newer, new Set()];
      newer.add(name);
      return true;
    });
}

/** Finds new rows by reading the latest times again and again. */
async function watchLatest(store: Store, source: string, signal?: AbortSignal): Promise<Arrivals> {
  let newest = Number.NEGATIVE_INFINITY;
  for await (const { times } of store.scan(source, {
    range: { ...ALL_TIME, until: Date.now() },
    order: 'newest',
    signal,
  })) {
    newest = times[0] ?? newest;
    if (times.length > 0) break;
  }
  let known = new Set<string>();
  async function* arrivals(): AsyncGenerator<Found> {
    const [range, now] = [{ ...ALL_TIME, since: newest - LOOK_BACK_MS }, Date.now()];
    const present = new Set<string>();
    for await (const rows of store.scan(source, { range, order: 'oldest', signal })) {
      yield only(fromSource(source, rows), (at) => {
        const time = rows.times[at]!;
        const name = `${time} ${rows.keys[at]}`;
        if (time <= now) newest = Math.max(newest, time);
        present.add(name);
        return !known.has(name);
      });
    }
    known = present;
  }
  for await (const _ of arrivals()) signal?.throwIfAborted();
  return arrivals;
}
