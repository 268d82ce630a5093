// Kafka's record batch, format 2.
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { crc32c } from '../../../records/kernels/checksums.ts';

const HEADER = 61;
const CRC_AT = 17;
const GZIP = 1;
/** The most that a record's framing adds to its bytes. */
export const RECORD_OVERHEAD = 16;

/**
 * Neighbouring records in a buffer: those from `from` up to `to`, each ending at its entry in `ends`. Bare ones are
 * lines, each a value with no key or headers. The others come from `encodeBody`.
 */
export interface Records {
  readonly bytes: Buffer;
  readonly ends: ArrayLike<number>;
  readonly bare: boolean;
  readonly from: number;
  readonly to: number;
}

export const startOf = ({ ends }: Records, record: number): number => (record === 0 ? 0 : ends[record - 1]!);

/** No less than the records take in a batch. */
export const sizeOf = (records: Records): number =>
  startOf(records, records.to) - startOf(records, records.from) + RECORD_OVERHEAD * (records.to - records.from);

export const batchSizeOf = (all: readonly Records[]): number =>
  all.reduce((size, records) => size + sizeOf(records), HEADER);

const varintSize = (value: number) =>
  value < 64 ? 1 : value < 8192 ? 2 : value < 2 ** 20 ? 3 : value < 2 ** 27 ? 4 : 5;

function writeVarint(out: Buffer, from: number, value: number): number {
  let at = from;
  let rest = (value << 1) ^ (value >> 31);
  for (; rest > 0x7f; rest >>>= 7) out[at++] = (rest & 0x7f) | 0x80;
  out[at] = rest;
  return at + 1;
}

/** The part of a record that does not depend on its place in a batch. */
export function encodeBody(
  key: Buffer | undefined,
  value: Buffer,
  headers: readonly (readonly [Buffer, Buffer])[],
): Buffer {
  const fields = [key, value, ...headers.flat()];
  const out = Buffer.allocUnsafe(fields.reduce((size, field) => size + 5 + (field?.length ?? 0), 5));
  let at = 0;
  for (const [index, field] of fields.entries()) {
    at = writeVarint(out, at, field?.length ?? -1);
    at += field?.copy(out, at) ?? 0;
    if (index === 1) at = writeVarint(out, at, headers.length);
  }
  return out.subarray(0, at);
}

/** Encodes one batch at the start of `out`, which has `batchSizeOf` bytes of room. */
export async function encodeBatch(all: readonly Records[], out: Buffer, compress: boolean): Promise<Buffer> {
  let end = HEADER;
  let count = 0;
  for (const records of all) {
    end = writeRecords(records, count, out, end);
    count += records.to - records.from;
  }
  const packed = compress ? await promisify(gzip)(out.subarray(HEADER, end), { level: 3 }) : undefined;
  const batch = packed ? Buffer.concat([out.subarray(0, HEADER), packed]) : out.subarray(0, end);
  const now = BigInt(Date.now());
  batch.fill(0, 0, 43).fill(0xff, 43, 57); // no producer id, epoch or sequence
  batch.writeInt32BE(batch.length - 12, 8);
  batch.writeInt32BE(-1, 12); // leader epoch
  batch[16] = 2; // format
  batch.writeInt16BE(packed ? GZIP : 0, 21);
  batch.writeInt32BE(count - 1, 23);
  batch.writeBigInt64BE(now, 27);
  batch.writeBigInt64BE(now, 35);
  batch.writeInt32BE(count, 57);
  batch.writeInt32BE(crc32c(batch.subarray(CRC_AT + 4)), CRC_AT);
  return batch;
}

/** Lays the records beyond where they will end up, then moves each back behind its framing: the cheapest copy. */
function writeRecords(records: Records, firstDelta: number, out: Buffer, start: number): number {
  const { bytes, ends, bare, from, to } = records;
  let source = startOf(records, from);
  const shift = start + RECORD_OVERHEAD * (to - from) - source;
  bytes.copy(out, source + shift, source, startOf(records, to));
  let at = start;
  for (let record = from, delta = firstDelta; record < to; source = ends[record++]!, delta++) {
    const size = ends[record]! - source - (bare ? 1 : 0);
    at = writeVarint(out, at, 2 + varintSize(delta) + size + (bare ? 2 + varintSize(size) : 0));
    out[at++] = 0; // attributes
    out[at++] = 0; // time since the batch's
    at = writeVarint(out, at, delta);
    if (bare) {
      out[at++] = 1; // no key
      at = writeVarint(out, at, size);
    }
    out.copyWithin(at, source + shift, source + shift + size);
    at += size;
    if (bare) out[at++] = 0; // no headers
  }
  return at;
}
