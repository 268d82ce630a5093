import { expect, test } from 'vitest';
import { compileFilter } from '../../src/language/filter/evaluate.ts';
import { parseFilter } from '../../src/language/filter/syntax.ts';
import { LogRecord } from '../../src/records/record.ts';
import { equality, narrowed, negated } from '../../src/server/search/terms.ts';

const matches = (filter, record) => compileFilter(parseFilter(filter), {})(LogRecord.of(JSON.stringify(record)));

test('a click on any value gives a filter for just that value', () => {
  const pieces = ['', 'a', ' ', '"', "'", '\\', '*', '(', '\n', '=', 'or', '转', '-1', '$&'];
  for (const value of pieces.flatMap((a) => pieces.map((b) => a + b))) {
    const verdicts = [true, false].flatMap((wanted) =>
      [value, `${value}x`].map((held) => matches(equality('odd name', value, wanted), { 'odd name': held })),
    );
    expect(verdicts, value).toEqual([true, false, false, true]);
  }
});

test('a further term narrows the whole of a filter', () => {
  expect(matches(narrowed('a=1 OR b=1', 'c=1'), { a: 1 })).toBe(false);
  expect(narrowed('a=1', 'c=1')).toBe('a=1 c=1');
});

test('a text that looks like a number, a duration or a network finds no other spelling', () => {
  for (const [value, other] of [
    ['1.10', '1.1'],
    ['1e3', '1000'],
    ['1s', '1000ms'],
    ['10.0.0.0/8', '10.1.1.1'],
  ])
    expect([value, other].map((held) => matches(equality('v', value, true), { v: held }))).toEqual([true, false]);
});

test('a negated term matches all the rest', () => {
  for (const term of ['v=1', 'not v=*', equality('v', 'a\nb', true), equality('odd v', '1', true)])
    for (const record of [{}, { v: 1 }, { v: 'a\nb' }, { 'odd v': 1 }])
      expect(matches(negated(term), record), term).toBe(!matches(term, record));
});
