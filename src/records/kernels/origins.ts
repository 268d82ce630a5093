import type { Batch } from '../batch.ts';
import { ENDS, FIRST, KEY_START, MOST_LISTED, OUTPUT, SLOTS, VALUE_END } from './assembly/layout.ts';
import { machineFor, machineHolding } from './machine.ts';

/**
 * For each record, 1 if both it and the one before open with a message, and differ in nothing else but the offset in
 * their `@id`. Most lines of a file do, and nothing more need be read to know that they are of one stream.
 */
export function sameOrigins(batch: Batch): Uint8Array {
  const { index, ends, bytes } = batch;
  if (batch.hints?.oneOrigin) return new Uint8Array(ends.length).fill(1, 1);
  const holding = machineHolding(bytes);
  const machine = holding ?? (ends.length <= MOST_LISTED ? machineFor(bytes.length) : undefined);
  if (!machine) return sameOriginsPlainly(batch);
  // The kernel writes its answer over the ends.
  machine.putList(ends, ENDS);
  if (!holding) {
    machine.bytes.set(bytes);
    machine.putList(index.first, FIRST);
    machine.putList(index.slots, OUTPUT);
  }
  machine.kernels.sameOrigins(ends.length);
  return new Uint8Array(machine.bytes.subarray(ENDS, ENDS + ends.length));
}

export function sameOriginsPlainly(batch: Batch): Uint8Array {
  const origins = Array.from(batch.ends, (_, record) => originOf(batch, record));
  return Uint8Array.from(origins, (origin, record) => Number(origin !== undefined && origin === origins[record - 1]));
}

/** What follows the message that a record opens with, with a newline in place of its offset. */
function originOf(batch: Batch, record: number): string | undefined {
  const { text, ends, index } = batch;
  const { first, slots } = index;
  if (!text.startsWith('{"message":"', batch.start(record))) return undefined;
  let id = first[record + 1]! - SLOTS;
  while (id > first[record]! && !text.startsWith('@id"', slots[id + KEY_START])) id -= SLOTS;
  const [rest, afterId] = [slots[first[record]! + VALUE_END], slots[id + VALUE_END]];
  return text.slice(rest, afterId).replace(/:\d*"$/, ':\n') + text.slice(afterId, ends[record]);
}
