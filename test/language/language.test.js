import { expect, test } from 'vitest';
import { Zone } from '../../src/base/zone.ts';
import { compileFilter } from '../../src/language/filter/evaluate.ts';
import { parseFilter } from '../../src/language/filter/syntax.ts';
import { Template } from '../../src/language/template.ts';
import { parseTime } from '../../src/reading/time/typed-time.ts';
import { LogRecord } from '../../src/records/record.ts';

const RECORD = LogRecord.of(
  '{"time":"2026-01-01T10:00:00Z","level":"WARNING","status":503,"path":"/pay/7","id":9007199254740993,"code":"007",' +
    '"a":{"b":1,"c":["Deep"]},"a.d":2,"none":null,"message":"Health Check 失败","file":"/var/secret.log","@id":"x:1"}',
);

const HITS = `
level=warn ¦ level>=WARN ¦ level<ERROR ¦ status>=500 ¦ status=503.0 ¦ status in (500, 503) ¦ status not in (200) ¦ path~'^/pay'
path!~admin ¦ "health check" ¦ 失败 ¦ deep ¦ a.b=1 ¦ a.d=2 ¦ status=* ¦ absent!=1 ¦ not none=* ¦ id=9007199254740993
id>9007199254740992 ¦ code=007 ¦ time>'2026-01-01T10:59:00+01:00' ¦ status=503 health ¦ status=1 or status=2 or health
status=1 and nothing or health ¦ level>=WARN and (status>=500 or path~'^/x') and not "slow query"`;
const MISSES = `
level>WARN ¦ status<60 ¦ secret ¦ status ¦ x:1 ¦ absent=* ¦ absent<1 ¦ id=9007199254740992 ¦ code=7 ¦ path=/PAY/7
status=503 nothing ¦ not health ¦ status=1 and (nothing or health) ¦ path>5`;
const cases = (text, matches) =>
  text
    .trim()
    .split(/\n| ¦ /)
    .map((filter) => [filter, matches]);

test.for([...cases(HITS, true), ...cases(MISSES, false)])('%s is %s', ([filter, matches]) => {
  expect(compileFilter(parseFilter(filter))(RECORD)).toBe(matches);
});

test.for([
  ['a=1 and (b=2', '(', 'never closed'],
  ['a=>1', '=>', 'no operator'],
  ['a= and b', '=', 'value is missing'],
  ["path~'(x'", "'(x'", 'not a regular expression'],
  ['level>=LOUD', 'LOUD', 'not a level'],
  ['a and or b', 'or', 'term is missing'],
])('the error in %s points at %s', ([filter, part, words]) => {
  expect(() => parseFilter(filter)).toThrow(
    `\n    ${filter}\n    ${' '.repeat(filter.indexOf(part))}${'^'.repeat(part.length)}`,
  );
  expect(() => parseFilter(filter)).toThrow(words);
});

test('templates take fields, fallbacks, times and braces', () => {
  const render = (source) => Template.parse(source).render(RECORD, Zone.named('Asia/Tokyo'));
  expect(render('{{{id}}} {a.b} {none|-} {time:%Y%m%d %H}')).toBe('{9007199254740993} 1 - 20260101 19');
  expect(render('{absent}')).toBeUndefined();
  expect(() => render('{open')).toThrow('column 1');
  expect(render('{time:%:z %z %%:z %:z}')).toBe('+09:00 +0900 %:z +09:00');
  expect(() => render('{time:%::z}')).toThrow('write %z or %:z');
});

test.for([
  ['15m', '2026-03-31T10:05:00.000Z'],
  ['1h@h', '2026-03-31T09:00:00.000Z'],
  ['1mo', '2026-02-28T11:20:00.000Z'],
  ['yesterday', '2026-03-29T22:00:00.000Z'],
  ['2026-01-01 10:00:00', '2026-01-01T09:00:00.000Z'],
])('%s in Berlin is %s', ([text, instant]) => {
  expect(new Date(parseTime(text, Zone.named('Europe/Berlin'), Date.parse('2026-03-31T10:20:00Z'))).toISOString()).toBe(
    instant,
  );
});
