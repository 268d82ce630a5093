import { test } from 'vitest';
import { Report } from '../../../src/base/report.ts';
import { LONGEST_SHAPE, shapeOf } from '../../../src/questions/patterns/mask.ts';
import { Miner } from '../../../src/questions/patterns/miner.ts';
import { parseQuantity, shortDecimal } from '../../../src/reading/value/quantity.ts';
import { awkwardText, seeded } from '../../support/random.js';

const RUNS = 30 * Number(process.env.FUZZ ?? 1);
const PIECES = [
  ...'[]()<>=:.|/\\-@" \n\0\x01',
  'a',
  'ab',
  'ff:',
  '1',
  '10:00:00',
  '2026-01-01',
  'Jan ',
  'INFO',
  'user ',
  'ms',
];

test('any text is counted once and gets the id of a pattern', ({ expect }) => {
  for (let run = 0; run < RUNS; run++) {
    const dice = seeded(run);
    const piece = () => (dice.chance(0.1) ? awkwardText(dice, 3) : dice.pick(PIECES));
    const text = () => dice.times(12, piece).join('');
    const messages = dice.times(200, () => (dice.chance(0.05) ? text() + (piece() + piece()).repeat(1500) : text()));
    const miner = new Miner(new Report('test', false, () => {}), run % 2 ? 20 : 1000);
    for (const message of messages) {
      expect(shapeOf(message).length).toBeLessThanOrEqual(2 * LONGEST_SHAPE);
      miner.add(shapeOf(message), message, undefined, dice.chance(0.5) ? '' : String(dice.below(300)));
    }
    for (const { count, outcomes } of miner.patterns())
      expect([...outcomes.values()].reduce((sum, part) => sum + part.count, 0)).toBe(count);
    const counts = new Map(miner.patterns().map(({ id, count }) => [id, count]));
    expect([...counts.values()].reduce((sum, count) => sum + count, 0)).toBe(messages.length);
    if (run % 2 === 0) expect(messages.every((message) => counts.has(miner.idFor(shapeOf(message))))).toBe(true);
  }
});

test('any text is a number or is refused, and the short way to a decimal agrees with Number', ({ expect }) => {
  const dice = seeded(1);
  for (let run = 0; run < RUNS * 100; run++) {
    const text = dice.times(16, () => dice.pick(run % 2 ? [...'0123456789.'] : [...'019.-:e msh%KiB'])).join('');
    expect(parseQuantity(text)?.[0] ?? 0).not.toBeNaN();
    if (!Number.isNaN(shortDecimal(text))) expect(shortDecimal(text)).toBe(Number(text));
  }
});
