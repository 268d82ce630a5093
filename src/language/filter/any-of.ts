const TABLE_BITS = 24;
const MULTIPLIER = 0x01000193;

/**
 * A test of whether a text holds any of very many others. A rolling hash, as long as the shortest of them, rules out
 * nearly every place in the text, so that the time hardly depends on how many there are.
 */
export function holdsAnyOf(wanted: readonly string[]): (text: string) => boolean {
  const all = new Set(wanted);
  const lengths = [...new Set(wanted.map(({ length }) => length))].sort((a, b) => a - b);
  const width = lengths[0];
  if (width === undefined) return () => false;
  const starts = new Uint8Array(2 ** TABLE_BITS);
  const slotOf = (hash: number) => Math.imul(hash, 0x9e3779b1) >>> (32 - TABLE_BITS);
  const extended = (hash: number, code: number) => (Math.imul(hash, MULTIPLIER) + code) | 0;
  let weightOfOldest = 1;
  for (let at = 0; at < width; at++) weightOfOldest = Math.imul(weightOfOldest, MULTIPLIER);
  for (const text of all) {
    let hash = 0;
    for (let at = 0; at < width; at++) hash = extended(hash, text.charCodeAt(at));
    starts[slotOf(hash)] = 1;
  }

  return (text) => {
    for (let at = 0, hash = 0; at < text.length; at++) {
      hash = extended(hash, text.charCodeAt(at));
      if (at >= width) hash = (hash - Math.imul(text.charCodeAt(at - width), weightOfOldest)) | 0;
      const start = at + 1 - width;
      if (start >= 0 && starts[slotOf(hash)] === 1)
        for (const length of lengths) if (all.has(text.slice(start, start + length))) return true;
    }
    return false;
  };
}
