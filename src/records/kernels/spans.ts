import { batchMemory, copyOf } from '../memory.ts';
import { ENDS, MOST_LISTED, MOST_OUTPUT, OUTPUT } from './assembly/layout.ts';
import { machineFor, machineHolding } from './machine.ts';

const NEWLINE = 0x0a;
/** Setting up one copy between two buffers takes as long as copying this many bytes. */
const COPY_COST = 1024;

/** The position just past each newline. */
export function lineEnds(bytes: Buffer): Int32Array {
  const machine = machineFor(bytes.length);
  machine?.bytes.set(bytes);
  const count = machine?.kernels.findLineEnds(bytes.length) ?? -1;
  return count < 0 ? lineEndsPlainly(bytes) : machine!.listAt(ENDS, count).slice();
}

export function lineEndsPlainly(bytes: Buffer): Int32Array {
  const ends: number[] = [];
  for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, end + 1)) ends.push(end + 1);
  return new Int32Array(ends);
}

/**
 * Lays spans side by side. `spans` has the start and the end of each, and `size` is that of them all. Positions count
 * through `source`, then one that is not used, then through `added`.
 */
export function gather(source: Buffer, added: Buffer, spans: Int32Array, size: number): Buffer {
  const input = source.length + 1 + added.length;
  const pays = (spans.length / 2) * COPY_COST > input + size + 4 * COPY_COST;
  const isLaid = machineHolding(source) !== undefined;
  const machine = pays && spans.length <= MOST_LISTED && size <= MOST_OUTPUT ? machineFor(input) : undefined;
  if (!machine) return gatherPlainly(source, added, spans, size);
  const base = added.length === 0 && !isLaid ? machine.lay(source) : 0;
  if (added.length > 0) {
    if (!isLaid) machine.bytes.set(source);
    machine.bytes.set(added, source.length + 1);
  }
  machine.putList(spans, ENDS);
  machine.kernels.gather(base, spans.length / 2);
  return copyOf(machine.bytes.subarray(OUTPUT, OUTPUT + size));
}

export function gatherPlainly(source: Buffer, added: Buffer, spans: Int32Array, size: number): Buffer {
  const bytes = batchMemory(size);
  for (let span = 0, to = 0; span < spans.length; span += 2) {
    const shift = spans[span]! > source.length ? source.length + 1 : 0;
    to += (shift > 0 ? added : source).copy(bytes, to, spans[span]! - shift, spans[span + 1]! - shift);
  }
  return bytes;
}
