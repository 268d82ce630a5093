// The records inside a Kafka batch of format 2.
import { ENDS, MOST_LISTED, OUTPUT } from './assembly/layout.ts';
import { machineFor } from './machine.ts';

/**
 * Neighbouring records in a buffer: those from `from` up to `to`, each ending at its entry in `ends`. Bare ones are
 * lines, each a value with no key or headers. The others come from `encodeBody`.
 */
export interface Records {
  readonly bytes: Buffer;
  readonly ends: Int32Array;
  readonly bare: boolean;
  readonly from: number;
  readonly to: number;
}

export const startOf = ({ ends }: Records, record: number): number => (record === 0 ? 0 : ends[record - 1]!);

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

/** Writes records with their framing to `out` at `start`, and gives their end. The first gets this number in its batch. */
export function frameRecords(records: Records, firstNumber: number, out: Buffer, start: number): number {
  const { bytes, ends, bare, from, to } = records;
  const [base, end] = [startOf(records, from), startOf(records, to)];
  const machine = to - from <= MOST_LISTED ? machineFor(end - base) : undefined;
  if (!machine) return frameRecordsPlainly(records, firstNumber, out, start);
  bytes.copy(machine.bytes, 0, base, end);
  machine.putList(ends.subarray(from, to), ENDS);
  const size = machine.kernels.frameRecords(to - from, base, firstNumber, bare);
  return start + machine.bytes.copy(out, start, OUTPUT, OUTPUT + size);
}

export function frameRecordsPlainly(records: Records, firstNumber: number, out: Buffer, start: number): number {
  const { bytes, ends, bare, from, to } = records;
  let at = start;
  for (let record = from, number = firstNumber; record < to; record++, number++) {
    const source = startOf(records, record);
    const size = ends[record]! - source - (bare ? 1 : 0);
    at = writeVarint(out, at, 2 + varintSize(number) + size + (bare ? 2 + varintSize(size) : 0));
    out[at++] = 0; // attributes
    out[at++] = 0; // time since the batch's
    at = writeVarint(out, at, number);
    if (bare) {
      out[at++] = 1; // no key
      at = writeVarint(out, at, size);
    }
    at += bytes.copy(out, at, source, source + size);
    if (bare) out[at++] = 0; // no headers
  }
  return at;
}
