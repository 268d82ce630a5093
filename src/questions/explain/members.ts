// Sets of sampled records, a bit for each, for asking how traits overlap.
import type { Counts } from './evidence.ts';
import type { Test } from './traits.ts';

export interface Members {
  matching: Uint32Array;
  rest: Uint32Array;
}

/** The records that pass a test. */
export function membersOf(test: Test, all: Counts): Members {
  const { codes } = test.column;
  const passes =
    'code' in test
      ? (row: number) => codes[row] === test.code
      : (row: number) => test.byRow[row]! >= test.range.from && test.byRow[row]! < test.range.below;
  const bits = (first: number, count: number) => {
    const words = new Uint32Array(Math.ceil(count / 32));
    for (let at = 0; at < count; at++) if (passes(first + at)) words[at >> 5]! |= 1 << (at & 31);
    return words;
  };
  return { matching: bits(0, all.matching), rest: bits(all.matching, all.rest) };
}

const combined = (combine: (a: number, b: number) => number) => (a: Members, b: Members) => ({
  matching: a.matching.map((word, at) => combine(word, b.matching[at]!)),
  rest: a.rest.map((word, at) => combine(word, b.rest[at]!)),
});

export const inBoth = combined((a, b) => a & b);
export const inEither = combined((a, b) => a | b);

export function countBoth(a: Members, b: Members): Counts {
  return { matching: bitsInBoth(a.matching, b.matching), rest: bitsInBoth(a.rest, b.rest) };
}

function bitsInBoth(a: Uint32Array, b: Uint32Array): number {
  let count = 0;
  for (let at = 0; at < a.length; at++) {
    // The bits are summed in twos, then in fours, then in bytes.
    const word = a[at]! & b[at]!;
    const twos = word - ((word >>> 1) & 0x55555555);
    const fours = (twos & 0x33333333) + ((twos >>> 2) & 0x33333333);
    count += Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
  }
  return count;
}
