/** Memory for the bytes or the index of a batch. It is not cleared. */
export function batchMemory(size: number): Buffer {
  return Buffer.allocUnsafe(size);
}

/** A copy of some bytes, in such memory. */
export function copyOf(bytes: Uint8Array): Buffer {
  const copy = batchMemory(bytes.length);
  copy.set(bytes);
  return copy;
}

/** Some buffers as one, in such memory. */
export function joined(parts: readonly Uint8Array[]): Buffer {
  const all = batchMemory(parts.reduce((size, part) => size + part.length, 0));
  let at = 0;
  for (const part of parts) {
    all.set(part, at);
    at += part.length;
  }
  return all;
}
