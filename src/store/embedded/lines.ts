// Rows as lines of text, as segments hold them: time, stream, position, digest and record, with tabs between.
import { Batch } from '../../records/batch.ts';
import type { StoredRows } from '../store.ts';
import type { Key } from './key.ts';

export const TAB = 0x09;
const NEWLINE = 0x0a;
export const ZERO = 0x30;

/** Where a row stands in the order of its partition. */
export interface Place extends Key {
  time: number;
}

export interface Row extends Place {
  /** The record is in `buffer` from `start` to `end`, with its newline. */
  buffer: ArrayBufferLike;
  start: number;
  end: number;
}

export const compare = (a: Place, b: Place): number =>
  a.time - b.time || a.stream - b.stream || a.position - b.position || a.digest - b.digest;

export function parseRows(bytes: Buffer): Row[] {
  const rows: Row[] = [];
  const { buffer, byteOffset } = bytes;
  let at = 0;
  const number = () => {
    let value = 0;
    for (; at < bytes.length && bytes[at] !== TAB; at++) value = value * 10 + (bytes[at]! - ZERO);
    at++;
    return value;
  };
  while (at < bytes.length) {
    const row = {
      time: number(),
      stream: number(),
      position: number(),
      digest: number(),
      buffer,
      start: byteOffset + at,
      end: 0,
    };
    at = bytes.indexOf(NEWLINE, at) + 1;
    if (at === 0) break;
    row.end = byteOffset + at;
    rows.push(row);
  }
  return rows;
}

/** The rows in their order, in batches of bounded size. */
export function* batchesOf(rows: readonly Row[], mostRows = 2048, mostBytes = 1 << 20): Generator<StoredRows> {
  for (let from = 0, to = 0; from < rows.length; from = to) {
    let size = 0;
    for (; to < rows.length && to - from < mostRows && size < mostBytes; to++) size += rows[to]!.end - rows[to]!.start;
    const bytes = Buffer.allocUnsafe(size);
    const ends = new Int32Array(to - from);
    const times = new Float64Array(to - from);
    const own = rows.slice(from, to);
    for (let at = 0, length = 0; at < ends.length; at++) {
      const row = own[at]!;
      bytes.set(new Uint8Array(row.buffer, row.start, row.end - row.start), length);
      length += row.end - row.start;
      ends[at] = length;
      times[at] = row.time;
    }
    let keys: string[] | undefined;
    yield {
      batch: new Batch(bytes, ends),
      times,
      get keys() {
        keys ??= own.map(({ stream, position, digest }) => `${stream}:${position}:${digest}`);
        return keys;
      },
    };
  }
}
