// A part of a batch gets its index from that of the whole, which is several times quicker than making it anew.
import { batchMemory } from '../memory.ts';
import { FLAGS, KEY_END, KEY_START, SLOTS, VALUE_END, VALUE_START } from './assembly/layout.ts';
import type { FieldIndex } from './json-scanner.ts';

function listOf(length: number): Int32Array {
  const { buffer, byteOffset } = batchMemory(4 * length);
  return new Int32Array(buffer, byteOffset, length);
}

/** Each number of a list less an amount. */
export function lessBy(list: Int32Array, amount: number): Int32Array {
  if (amount === 0) return list;
  const less = listOf(list.length);
  for (let at = 0; at < list.length; at++) less[at] = list[at]! - amount;
  return less;
}

/** The index of the records from `from` up to `to`, whose bytes begin at `start`. */
export function sliceOfIndex({ first, slots }: FieldIndex, from: number, to: number, start: number): FieldIndex {
  const own = slots.subarray(first[from], first[to]);
  return { first: lessBy(first.subarray(from, to + 1), first[from]!), slots: start === 0 ? own : moved(own, start) };
}

function moved(slots: Int32Array, back: number): Int32Array {
  const less = listOf(slots.length);
  for (let slot = 0; slot < slots.length; slot += SLOTS) {
    less[slot + KEY_START] = slots[slot + KEY_START]! - back;
    less[slot + KEY_END] = slots[slot + KEY_END]! - back;
    less[slot + VALUE_START] = slots[slot + VALUE_START]! - back;
    less[slot + VALUE_END] = slots[slot + VALUE_END]! - back;
    less[slot + FLAGS] = slots[slot + FLAGS]!;
  }
  return less;
}
