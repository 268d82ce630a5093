// Seeded logs with twenty fields of noise, and at most one cause of their failures.
import { seeded } from '../../test/support/random.js';

export const CAUSES = ['value', 'pair', 'range', 'message'];

const START = Date.UTC(2026, 0, 1);
const SIZES = [2, 3, 4, 5, 6, 8, 12, 20, 40, 100, 400, 5000];
const MESSAGES = ['request served in #ms', 'cache miss for key #', 'retrying call #', 'opened session # for client #'];
const NOVELTIES = ['lease # has expired', 'pool exhausted after # tries', 'checksum differs in block #'];

/**
 * `lines(count)` gives the next events, which fail with a status of 500. `finds(row)` says whether a row of `explain`
 * names the cause. The seed picks the fields, the usual rate of failure, and how much the cause raises it.
 */
export function plantedLog(cause, seed) {
  const { random, below, pick } = seeded(seed);
  for (let warm = 0; warm < 10; warm++) random();
  const usual = 0.002 + 0.02 * random();
  const raised = usual * (5 + 20 * random());
  const first = below(cause === 'pair' ? 6 : 10);
  const second = (first + 1 + below(5)) % 6;
  const [a, b] = [below(Math.min(3, SIZES[first])), below(Math.min(3, SIZES[second]))];
  const [gauge, from] = [below(5), 300 + below(600)];
  const to = random() < 0.5 ? 1000 : from + 80;
  const novelty = pick(NOVELTIES);
  let seq = 0;

  function line() {
    const labels = SIZES.map((size, at) => Math.floor(size * random() ** (1 + (at % 2))));
    const numbers = [0, 1, 2, 3, 4].map((at) => (at % 2 ? below(1000) : below(100_000) / 100));
    const novel = cause === 'message' && random() < 0.02;
    const caused = {
      value: labels[first] === a,
      pair: labels[first] === a && labels[second] === b,
      range: numbers[gauge] >= from && numbers[gauge] < to,
      message: novel,
    }[cause];
    const failed = random() < (caused ? raised : usual);
    let text = `{"time":${START + 7 * seq},"level":"${failed ? 'ERROR' : 'INFO'}","status":${failed ? 500 : 200}`;
    for (let at = 0; at < labels.length; at++) text += `,"f${at}":"v${labels[at]}"`;
    for (let at = 0; at < numbers.length; at++) text += `,"n${at}":${numbers[at]}`;
    const message = (novel ? novelty : pick(MESSAGES)).replaceAll('#', below(10_000));
    return `${text},"seq":${seq++},"request_id":"r${below(2 ** 31)}","trace":"t${seq >> 2}","message":"${message}"}\n`;
  }

  const finds = ({ field, value }) => {
    if (cause === 'value') return field === `f${first}` && value === `v${a}`;
    if (cause === 'message') return field === 'message' && value === novelty.replace('#', '<*>');
    if (cause === 'pair')
      return [`f${first},f${second} v${a},v${b}`, `f${second},f${first} v${b},v${a}`].includes(`${field} ${value}`);
    const [low, high = 1000] = String(value).replace('>=', '').split('..').map(Number);
    return field === `n${gauge}` && Math.abs(low - from) < 30 && Math.abs(high - to) < 30;
  };
  return { lines: (count) => Array.from({ length: count }, line).join(''), finds };
}
