import { expect, test } from 'vitest';
import { Batch } from '../../src/records/batch.ts';
import { fieldValues } from '../../src/records/kernels/field-values.ts';
import { awkwardText, seeded } from '../support/random.js';

test("a field's values are the texts that a template would give", () => {
  for (let seed = 0; seed < 500; seed++) {
    const random = seeded(seed);
    const messages = random.times(20, () => awkwardText(random) + random.pick(['', '\n']));
    const { bytes, ends } = fieldValues(
      Batch.of(messages.map((message) => JSON.stringify({ seed, message }))),
      'message',
    );
    expect([...ends].map((end, at) => bytes.toString('utf8', ends[at - 1] ?? 0, end - 1))).toEqual(messages);
  }
});

test('a batch in which one record lacks the text is left to the plain path', () => {
  for (const other of ['{}', '{"message":1}'])
    expect(fieldValues(Batch.of(['{"message":"a"}', other]), 'message')).toBeUndefined();
});
