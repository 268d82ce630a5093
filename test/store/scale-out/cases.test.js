// cases.json pins the job's Python to logkit's TypeScript: both must give its answers.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Report } from '../../../src/base/report.ts';
import { Zone } from '../../../src/base/zone.ts';
import { compileFilter } from '../../../src/language/filter/evaluate.ts';
import { parseFilter } from '../../../src/language/filter/syntax.ts';
import { parseInstant } from '../../../src/reading/time/instants.ts';
import { Gauge } from '../../../src/reading/value/sum.ts';
import { Batch } from '../../../src/records/batch.ts';
import { LogRecord } from '../../../src/records/record.ts';
import { rowKey, timeOfRow } from '../../../src/store/hbase/layout.ts';
import { keysOf } from '../../../src/store/row.ts';
import { pythonFilter, pythonZone } from '../../../src/store/spark/plan.ts';
import { python, verdicts } from './python.js';

const { filters, rows, quantities } = JSON.parse(readFileSync(new URL('cases.json', import.meta.url), 'utf8'));

describe.each(filters)('filters on record %#', ({ record, tz, hits, misses }) => {
  const all = [...hits, ...misses];

  test('in TypeScript', () => {
    const matches = (text) => compileFilter(parseFilter(text), { zone: Zone.named(tz) })(LogRecord.of(record));
    expect(all.filter(matches)).toEqual(hits);
  });

  test('in Python', () => {
    const kept = verdicts(
      all.map((text) => ({ record, filter: pythonFilter(parseFilter(text), Zone.named(tz)), zone: pythonZone(tz) })),
    );
    expect(all.filter((_, at) => kept[at])).toEqual(hits);
  });
});

describe('row keys', () => {
  test.each(rows)('in TypeScript: $record', ({ record, row }) => {
    const time = parseInstant(JSON.parse(record).time, Zone.utc);
    const [key] = keysOf({ batch: Batch.of([record]), origin: 'logs:0', first: 7 });
    expect(rowKey(time, key).toString('hex')).toBe(row);
    expect(timeOfRow(Buffer.from(row, 'hex'))).toBe(time);
  });

  test('in Python', () => {
    const job = `{'zone': '0', 'fields': [], 'filter': None}`;
    const cell = `next(event_cells(${job}, print, [(item['record'].encode(), 'logs:0:7', 5)]))`;
    expect(python(`{'row': ${cell}[0].hex(), 'record': ${cell}[1].decode()}`, rows)).toEqual(rows);
  });
});

test('values with units, in both', () => {
  const [texts, numbers] = [quantities.map(([text]) => text), quantities.map(([, number]) => number)];
  const read = texts.map((text) => new Gauge('f', new Report('test')).read(text));
  expect(read).toEqual(numbers.map((number) => number ?? Number.NaN));
  expect(python('to_amount(item)', texts)).toEqual(numbers);
});

test('the job stores any message as one line of JSON', () => {
  const messages = ['plain "text"\r\n', '[1]', '{"a":NaN}', '\ufeff{\r\n"a": 1\n}\n', '['.repeat(100_000), ''];
  const hex = [...messages.map((text) => Buffer.from(text).toString('hex')), '61ff'];
  expect(python('Record.read(bytes.fromhex(item)).line', hex)).toEqual([
    '{"message":"plain \\"text\\""}',
    '{"message":"[1]"}',
    '{"message":"{\\"a\\":NaN}"}',
    '{  "a": 1 }',
    `{"message":"${'['.repeat(100_000)}"}`,
    '{"message":""}',
    '{"message":"a\ufffd"}',
  ]);
});

test('the job keeps a record on which a pattern runs away, and says so', () => {
  const job = {
    zone: '0',
    fields: ['message'],
    risky: true,
    filter: pythonFilter(parseFilter("message~'^(a+)+$'"), Zone.utc),
  };
  const items = ['b', `${'a'.repeat(60)}b`].map((message) => ({ job, message }));
  const outcome = `(lambda notes: [bool(Reader(item['job'], notes.append).read(item['message'].encode())), notes])([])`;
  expect(python(outcome, items)).toEqual([
    [false, []],
    [true, ['stuck']],
  ]);
});
