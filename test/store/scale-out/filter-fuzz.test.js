import { expect, test } from 'vitest';
import { Trouble } from '../../../src/base/errors.ts';
import { Zone } from '../../../src/base/zone.ts';
import { compileFilter } from '../../../src/language/filter/evaluate.ts';
import { parseFilter } from '../../../src/language/filter/syntax.ts';
import { LogRecord } from '../../../src/records/record.ts';
import { pythonFilter } from '../../../src/store/spark/plan.ts';
import { awkwardText, seeded } from '../../support/random.js';
import { verdicts } from './python.js';

const RUNS = 6000 * Number(process.env.FUZZ ?? 1);
const ZONE = 'America/New_York';

const PIECES =
  String.raw`a b A k s 1 _ - , é 转 😀 . . ^ $ | * + ? *? {2} {1,} {,2} { } ( ) ( ) (?: (?= (?! (?<n> (?<= [ ] [ ] [^ a-z && ~~
  \d \D \w \W \s \S \b \B \n \r \t \. \/ \\ \- \x41 \u00e9 \u212a \x4 \A \Z \e \1 \0 \cA [[:alpha:]] #`.split(/\s+/);
const LETTERS = [...'aabbAkK\u212asſ1٣_-,.&~é É转😀{}[]/\\\n\r\t\x1c\x85\xa0\u2028\ufeff\b'];
const VALUES = `1 1.0 01 -0 1e2 100 .5 9007199254740993 9007199254740992 true warn ERROR 40 a A é ß ｚ 😀 null
  2026-03-08T02:30:00 2026-11-01T01:30 2026-11-01T05:30Z 2026-02-30 1793511000 1793511000000.5 2026-01-01T24:00:60-0330`.split(
  /\s+/,
);
const FIELDS = ['level', 'time', 'a', 'a.b', 'a.b.c', 'b', 'file', '@x'];

/** The cases on which the evaluators differ, of those that parse and that the launcher takes. */
function disagreements(cases) {
  const taken = cases.flatMap(({ text, record }) => {
    try {
      const tree = parseFilter(text);
      const matches = compileFilter(tree, { zone: Zone.named(ZONE) })(LogRecord.of(record));
      return { text, record, filter: pythonFilter(tree, Zone.named(ZONE)), zone: ZONE, matches };
    } catch (error) {
      if (error instanceof Trouble) return [];
      throw error;
    }
  });
  expect(taken.filter(({ matches }) => matches).length).toBeGreaterThan(RUNS / 20);
  const theirs = verdicts(taken);
  return taken.filter(({ matches }, at) => matches !== theirs[at]).slice(0, 5);
}

test('a pattern is refused, or matches in Python just what it does here', () => {
  const { pick, times } = seeded(1);
  const cases = Array.from({ length: RUNS }, () => ({
    text: `m~'${pick(['', '', '(?i)', '(?m)', '(?s)'])}${pick(PIECES)}${times(5, () => pick(PIECES)).join('')}'`,
    record: JSON.stringify({ m: times(8, () => pick(LETTERS)).join('') }),
  }));
  expect(disagreements(cases)).toEqual([]);
});

test('the two evaluators agree on random filters and records', () => {
  const random = seeded(2);
  const { pick, times, chance } = random;
  const scalar = () => {
    const text = chance(0.2) ? awkwardText(random, 4) : pick(VALUES);
    return chance(0.5) && /^(-?(0|[1-9]\d*)([.e]\d+)?|true|null)$/.test(text) ? text : JSON.stringify(text);
  };
  const object = (names, depth) => `{${times(6, () => `"${pick(names)}":${json(depth)}`).join(pick([',', ' , ']))}}`;
  const json = (depth) =>
    depth > 1 || chance(0.8) ? scalar() : chance(0.3) ? `[${times(2, scalar)}]` : object(['b', 'c', 'b.c'], depth + 1);
  const value = () => (chance(0.2) ? `'${pick(VALUES)}'` : pick(VALUES));
  const term = () =>
    pick([
      value,
      () => `${pick(FIELDS)}=*`,
      () => `not ${term()}`,
      () => `(${term()} ${pick(['and', 'or'])} ${term()})`,
      ...['=', '=', '!=', '<', '<=', '>', '>=', '~'].map((operator) => () => pick(FIELDS) + operator + value()),
    ])();
  expect(disagreements(Array.from({ length: RUNS }, () => ({ text: term(), record: object(FIELDS, 0) })))).toEqual([]);
});
