// How logkit's data lies in HBase. The Spark job writes the same layout.
import { END_OF_TIME } from '../row.ts';
import type { Address } from './gateway.ts';

export const VERSION = 1;
export const FAMILY = 'd';
export const COLUMN = `${FAMILY}:r`;
export const BUCKETS = 16;
/** HBase refuses a cell over 10 MiB, its key included. */
export const MAX_RECORD_BYTES = 10_000_000;

const LONG_MAX = 2n ** 63n - 1n;

export type Kind = 'events' | 'windows';

export interface Cell {
  readonly row: Buffer;
  readonly value: Buffer;
  /** What HBase holds against the table's TTL. */
  readonly time: number;
}

export const tableName = ({ namespace }: Address, kind: Kind, source: string): string =>
  `${namespace ? `${namespace}:` : ''}logkit.${kind}.${source}`;

/** Eight bytes that sort later times first. */
export function newestFirst(time: number): Buffer {
  const bytes = Buffer.allocUnsafe(8);
  bytes.writeBigInt64BE(LONG_MAX - BigInt(time));
  return bytes;
}

/** Where the rows older than `time` begin, in a bucket. */
export const olderThan = (time: number): Buffer =>
  time <= 0 ? Buffer.of(0x80) : newestFirst(Math.min(Math.ceil(time), END_OF_TIME) - 1);

export const rowKey = (time: number, key: Buffer): Buffer =>
  Buffer.concat([Buffer.of(key[0]! % BUCKETS), newestFirst(time), key]);

export const timeOfRow = (row: Buffer): number =>
  (0x7fff_ffff - row.readUInt32BE(1)) * 2 ** 32 + (0xffff_ffff - row.readUInt32BE(5));

/**
 * The row after all others of a bucket, which holds the layout's version and never expires. The gateway ends a scan
 * that has failed just as it ends a whole one, so a scan counts as whole only once it has seen this row.
 */
export const endRow = (bucket: number): Buffer => Buffer.of(bucket, 0xff);

/** Written after the end rows, to say that they are there. It is text, since a URL cannot name a key with a NUL. */
export const READY_ROW = 'ready';

export const landmark = (row: Buffer): Cell => ({
  row,
  value: Buffer.from(JSON.stringify({ version: VERSION })),
  time: END_OF_TIME,
});
