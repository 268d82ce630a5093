import { Batch } from '../../records/batch.ts';
import type { SignSearch } from '../../records/kernels/sign-search.ts';
import type { Order, StoredRows } from '../store.ts';

/** Rows that a search found, each with the name of its source. */
export interface Found extends StoredRows {
  readonly sources: readonly string[];
}

export type Pick = readonly [from: Found, number: number];

const MERGED_ROWS = 2048;

export function fromSource(source: string, rows: StoredRows): Found {
  return {
    batch: rows.batch,
    times: rows.times,
    sources: Array(rows.times.length).fill(source),
    // A store may work these out only when asked.
    get keys() {
      return rows.keys;
    },
  };
}

export function picksOf(found: Found): Pick[] {
  return Array.from(found.times, (_, number) => [found, number]);
}

export function gather(picks: readonly Pick[]): Found {
  const ends = new Int32Array(picks.length);
  const times = new Float64Array(picks.length);
  let size = 0;
  const lines = picks.map(([from, number], at) => {
    const line = from.batch.bytes.subarray(from.batch.start(number), from.batch.ends[number]);
    size += line.length;
    ends[at] = size;
    times[at] = from.times[number]!;
    return line;
  });
  return {
    batch: new Batch(Buffer.concat(lines, size), ends),
    times,
    keys: picks.map(([from, number]) => from.keys[number]!),
    sources: picks.map(([from, number]) => from.sources[number]!),
  };
}

export function only(found: Found, keep: (number: number) => boolean): Found {
  const picks: Pick[] = [];
  for (let number = 0; number < found.times.length; number++) if (keep(number)) picks.push([found, number]);
  return picks.length === found.times.length ? found : gather(picks);
}

/** The rows as a batch in which each event has the time that it is stored under. */
export const eventsOf = ({ batch, times }: StoredRows): Batch => batch.from({ times });

/** The rows in which a prefilter finds something. */
export function withSigns(found: Found, signs: SignSearch): Found {
  const { bytes, ends } = found.batch;
  const lines = signs.lines(bytes);
  let next = 0;
  return only(found, (number) => {
    const has = lines[next + 1] === ends[number];
    if (has) next += 2;
    return has;
  });
}

/** Merges streams that are each in order of time. None may give an empty batch. */
export async function* interleave(streams: AsyncGenerator<Found>[], order: Order): AsyncGenerator<Found> {
  if (streams.length === 1) return yield* streams[0]!;
  const sign = order === 'oldest' ? 1 : -1;
  const heads: { stream: AsyncGenerator<Found>; found: Found; at: number }[] = [];
  const refill = async (stream: AsyncGenerator<Found>) => {
    const { done, value } = await stream.next();
    if (!done) heads.push({ stream, found: value, at: 0 });
  };
  try {
    for (const stream of streams) await refill(stream);
    while (heads.length > 0) {
      const picks: Pick[] = [];
      let head = heads[0]!;
      do {
        for (const other of heads)
          if (sign * (other.found.times[other.at]! - head.found.times[head.at]!) < 0) head = other;
        picks.push([head.found, head.at++]);
      } while (head.at < head.found.times.length && picks.length < MERGED_ROWS);
      yield gather(picks);
      if (head.at === head.found.times.length) await refill(heads.splice(heads.indexOf(head), 1)[0]!.stream);
    }
  } finally {
    await Promise.all(streams.map((stream) => stream.return(undefined)));
  }
}
