import { statSync } from 'node:fs';
import { ALL_TIME, type Arrivals, type StoredRows } from '../store.ts';
import { arrivalAt, filesOf, partitionsOf, type StoreFile, Vanished } from './layout.ts';
import { batchesOf, compare } from './lines.ts';
import type { Reader } from './reader.ts';
import { readSegment } from './segment.ts';

/** How long a segment can take from getting its name to being seen, with writers' clocks that differ a little. */
const SLACK_MS = 60_000;
/** The newest partitions are looked at each time, and all of them this often. */
const NEWEST = 48;
const SWEEP_MS = 2000;

/** Finds new rows by the names of their segments. Tables keep those, so a merge hides none from a slow reader. */
export async function watchSource(source: string, reader: Reader): Promise<Arrivals> {
  /** Every row that arrived before this was given, or was there at the start. */
  let floor = Date.now() - SLACK_MS;
  let sweptAt = 0;
  /** The segments given and the tables looked into, each with its arrival. */
  const seen = new Map<string, string>();

  async function* unseen(file: StoreFile, wanted: boolean): AsyncGenerator<StoredRows> {
    const all = file.kind === 'table' ? await reader.arrivals(file, arrivalAt(floor, 0)) : [file.arrival];
    const arrivals = all.filter((arrival) => !seen.has(arrival));
    if (wanted && arrivals.length > 0) {
      const where = { terms: [`arrival IN (${arrivals.map(BigInt).join(', ')})`] };
      if (file.kind === 'segment') yield* batchesOf((await readSegment(file, reader.report)).sort(compare));
      else for (const group of await reader.groups(file)) yield* batchesOf(await reader.rows(file, group, where));
    }
    for (const arrival of arrivals) seen.set(arrival, arrival);
    seen.set(file.path, file.arrival);
  }

  async function* look(wanted: boolean): AsyncGenerator<StoredRows> {
    const now = Date.now();
    const sweeping = now - sweptAt >= SWEEP_MS;
    const least = arrivalAt(floor, 0);
    for (const partition of (await partitionsOf(source, ALL_TIME)).slice(sweeping ? 0 : -NEWEST)) {
      if ((statSync(partition.path, { throwIfNoEntry: false })?.mtimeMs ?? 0) < floor) continue;
      for (let whole = false; !whole; ) {
        try {
          for (const file of await filesOf(partition))
            if (file.arrival >= least && !seen.has(file.path)) yield* unseen(file, wanted);
          whole = true;
        } catch (error) {
          if (!(error instanceof Vanished)) throw error;
        }
      }
    }
    if (!sweeping) return;
    [sweptAt, floor] = [now, now - SLACK_MS];
    for (const [name, arrival] of seen) if (arrival < least) seen.delete(name);
  }

  await look(false).next();
  return () => look(true);
}
