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

/** The text of a JSON object with values of every kind, and spaces here and there. */
export function anyJson(dice, depth = 0) {
  const gap = () => dice.pick(['', '', '', ' ']);
  const text = () => dice.pick([JSON.stringify(awkwardText(dice, 8)), '"\\u00e9\\/"', '"ip"', '"a"']);
  const members = () =>
    `{${dice.times(4, () => `${gap()}${text()}${gap()}:${gap()}${anyJson(dice, depth + 1)}${gap()}`).join(',')}}`;
  const scalar = () => dice.pick(['0', '-1.5', '1e-5', '9007199254740993', 'true', 'false', 'null']);
  const array = () => `[${dice.times(3, () => anyJson(dice, depth + 1)).join(',')}]`;
  return depth === 0 ? members() : dice.pick(depth > 2 ? [text, scalar] : [text, text, scalar, array, members])();
}
