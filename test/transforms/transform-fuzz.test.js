import { expect, test } from 'vitest';
import { Report } from '../../src/base/report.ts';
import { Zone } from '../../src/base/zone.ts';
import { Template } from '../../src/language/template.ts';
import { Batch } from '../../src/records/batch.ts';
import { AnnotateStage } from '../../src/transforms/annotate.ts';
import { MASK_NAMES, MASKS } from '../../src/transforms/masks.ts';
import { maskStage } from '../../src/transforms/replace.ts';
import { awkwardText, seeded } from '../support/random.js';

const RUNS = 300 * Number(process.env.FUZZ ?? 1);
const report = new Report('test', false, () => {});
const masked = (text, key) => MASK_NAMES.reduce((result, name) => MASKS[name](result, key), text);

test.for([
  ['4111 1111 1111 1111 12 26', '**** **** **** 1111 12 26'],
  ['pan=3782-822463-10005;', 'pan=****-******-*0005;'],
  ['to zoë.b+x@mail.example.org.', 'to ***@***.'],
  ['+49 30 1234567, (415) 555-0134, 13812345678', '+** ** *******, (***) ***-****, ***********'],
  ['db_password=a1&b=2 {"apiKey": "a \\" b"}', 'db_password=***&b=2 {"apiKey": "***"}'],
  ['Authorization: Bearer abc.def', 'Authorization: ***'],
  ['got eyJhbGciOiJIUzI1.eyJzdWIi.c2ln from redis://app:pw@cache', 'got *** from redis://app:***@cache'],
  ['from 10.0.0.7:80', 'from *.*.*.*:80'],
])('masks %s', ([text, result]) => expect(masked(text)).toBe(result));

test.for([
  '4111111111111112 fails the check',
  '2026-01-01 10:00:00,123 +0800 at 1767225600000 req 15018127464811778352',
  'took 0.4111111111111111 s for 200 512 1024 tokens: in v1.2.3.4.5',
])('leaves %s', (text) => expect(masked(text)).toBe(text));

test('a card number is masked whatever digits stand around it', () => {
  for (let seed = 0; seed < RUNS * 5; seed++) {
    const { times, below } = seeded(seed);
    const groups = () => times(4, () => 2000 + below(5000));
    const before = groups()
      .map((group) => `${group} `)
      .join('');
    const result = MASKS.card(`${before}4111 1111 1111 1111 ${groups().join(' ')}`);
    expect(result.slice(before.length, before.length + 14), `seed ${seed}`).toBe('**** **** ****');
  }
});

test('masks get through long lines of near misses', () => {
  const pieces = [
    '4',
    '4 ',
    'a',
    'a@',
    'a.',
    '+1',
    'eyJ',
    'eyJ-',
    'token="',
    "pwd='",
    'pwd=',
    '://',
    '://a:',
    '\\',
    '1.',
  ];
  for (const piece of pieces) expect(masked(`@${piece.repeat(100_000)}`)[0]).toBe('@');
});

test('masking a record in place agrees with masking its parsed values', () => {
  const stage = maskStage(MASK_NAMES, [], report);
  for (let seed = 0; seed < RUNS; seed++) {
    const random = seeded(seed);
    const text = () =>
      awkwardText(random, 4) + random.pick(['', ' a@b.co', '4111111111111111']) + awkwardText(random, 4);
    const value = (depth) =>
      random.pick([
        text,
        () => -1.5e30,
        () => null,
        () => (depth > 2 ? 1 : [value(depth + 1), { [text()]: value(depth + 1) }]),
      ])();
    const json = JSON.stringify({ a: value(0), b: value(0) });
    const plain = JSON.parse(json, (_, each) => (typeof each === 'string' ? masked(each) : each));
    expect(JSON.parse(stage.push(Batch.of([json])).bytes), `seed ${seed}`).toEqual(plain);
  }
});

test('annotate splices in what it would write by rebuilding the record', () => {
  const set = (key, template) => ({ kind: 'set', key, template: Template.parse(template) });
  const edits = [set('x', '{a}é'), set('y', '"'), set('z', '{b|none}')];
  const stage = (more) => new AnnotateStage({ edits: [...edits, ...more], parsing: { zone: Zone.utc } }, report);
  const [fast, plain] = [stage([]), stage([{ kind: 'drop', key: 'absent' }])];
  for (let seed = 0; seed < RUNS; seed++) {
    const random = seeded(seed);
    const member = () =>
      `"${random.pick(['a', 'b', 'x'])}":${JSON.stringify(awkwardText(random))}${random.pick(['', ' '])}`;
    const batch = Batch.of(random.times(5, () => `{${random.times(3, member).join(',')}}`));
    expect(String(fast.push(batch).bytes), `seed ${seed}`).toBe(String(plain.push(batch).bytes));
  }
});
