/** An `@id` is `<stream>:<offset>`, perhaps with a suffix such as `.2`. */
export function streamOf(id: string): string {
  const colon = id.lastIndexOf(':');
  return colon < 0 ? id : id.slice(0, colon);
}

/** NaN if the id is not one of ours. */
export function offsetOf(id: string): number {
  return Number.parseInt(id.slice(id.lastIndexOf(':') + 1), 10);
}

/** The least held offset of each stream. */
export function heldOffsets(holds: readonly string[]): Map<string, number> {
  const least = new Map<string, number>();
  for (const id of holds) {
    const [stream, offset] = [streamOf(id), offsetOf(id)];
    if (offset < (least.get(stream) ?? Number.POSITIVE_INFINITY)) least.set(stream, offset);
  }
  return least;
}
