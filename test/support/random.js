/** A seeded source of choices, so that a failing case can be run again. */
export function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) | 1;
  const random = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
  const below = (limit) => Math.floor(random() * limit);
  const pick = (items) => items[below(items.length)];
  const times = (most, make) => Array.from({ length: below(most + 1) }, (_, index) => make(index));
  return { random, below, pick, times, chance: (odds) => random() < odds };
}

const AWKWARD = [
  'a',
  'word ',
  '7',
  ' ',
  '"',
  '\\',
  '\t',
  '\r',
  '\x01',
  '\x7f',
  'é',
  '转账',
  '😀',
  '{',
  '}',
  ':',
  ',',
  '/',
];

/** A line of text with all that JSON escapes, and characters of every width. */
export const awkwardText = ({ times, pick }, most = 20) => times(most, () => pick(AWKWARD)).join('');
