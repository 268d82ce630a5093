import { expect, test } from 'vitest';
import { Denials } from '../../../src/connectors/kafka/produce/denials.ts';

test('a topic that has never taken a record is denied for good', () => expect(new Denials().denied('a', 0)).toBe(true));

test('rights that are taken away are waited for, until other topics are seen to go on', () => {
  const denials = new Denials();
  for (const topic of ['a', 'b']) denials.taken(topic, 0);
  expect([denials.denied('a', 1000), denials.denied('b', 1000), denials.denied('a', 600_000)]).toEqual([
    false,
    false,
    false,
  ]);
  denials.taken('b', 601_000);
  expect([denials.denied('a', 602_000), denials.denied('b', 602_000)]).toEqual([true, false]);
});
