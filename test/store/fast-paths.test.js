import { expect, test } from 'vitest';
import { Report } from '../../src/base/report.ts';
import { Zone } from '../../src/base/zone.ts';
import { Event } from '../../src/reading/event.ts';
import { Batch } from '../../src/records/batch.ts';
import { LogRecord } from '../../src/records/record.ts';
import { compactKey, keyReader } from '../../src/store/embedded/key.ts';
import { EventTimes } from '../../src/store/event-times.ts';
import { rowIdentity } from '../../src/store/row.ts';
import { awkwardText, seeded } from '../support/random.js';

const report = new Report('test', false, () => {});
const MINUTES = [
  '2026-01-01 00:00',
  '2026-10-25 02:30',
  '2026-03-29T02:30',
  '2026-02-30 10:00',
  '2026-01-01 24:30',
  '0000-01-01 00:00',
];
const RESTS = [
  '[main] a.B - ok',
  '',
  'time=2020-05-05T05:05:05Z',
  '- [01/Feb/2021:00:00:00 +0000] "GET / HTTP/1.1" 200 1',
  '+0800',
];
const IDS = [
  '0123456789abcdef:0',
  'fedcba9876543210:999999999999999.2',
  '0123456789abcdef:',
  'other',
  'é"',
  '',
  7,
  undefined,
];

function randomBatch(random) {
  const { pick, below, times, chance } = random;
  let minute = pick(MINUTES);
  const lines = times(40, () => {
    if (chance(0.2)) minute = pick(MINUTES);
    const clock = `${String(below(62)).padStart(2, '0')}${pick(['.', ','])}${100 + below(900)}${pick(['', '', '', '456', 'Z'])}`;
    const message = `${minute}:${clock} ${pick(['INFO', 'ERROR', 'stdout'])} ${pick(RESTS)}${chance(0.5) ? awkwardText(random, 4) : ''}`;
    return JSON.stringify({
      message: chance(0.95) ? message : 7,
      '@id': pick(IDS),
      ts: chance(0.1) ? 1700000000 : undefined,
    });
  });
  return Batch.of(lines);
}

test('times read a minute at a time are those of the cursor', () => {
  for (const zone of [Zone.utc, Zone.named('Europe/Berlin')]) {
    const [fast, plain] = [new EventTimes({ zone }, report), new Event({ zone }, report)];
    for (let seed = 0; seed < 300; seed++) {
      const batch = randomBatch(seeded(seed));
      const wanted = [];
      for (plain.open(batch); plain.next(); ) wanted.push(plain.time() ?? Number.NaN);
      expect([...fast.of(batch)], batch.text).toEqual(wanted);
    }
  }
});

test('keys hashed in place are those of the decoded texts', () => {
  for (let seed = 0; seed < 100; seed++) {
    const rows = { batch: randomBatch(seeded(seed)), origin: '00000000000000ff', first: seed };
    const keyOf = keyReader(rows);
    for (const record = new LogRecord(rows.batch); record.next(); )
      expect(keyOf(record)).toEqual(compactKey(...rowIdentity(record, rows)));
  }
});

test('two records that were made from one have two keys, even if their digests agree', () => {
  const idOf = (offset, suffix) => `0123456789abcdef:${offset}.${suffix}`;
  const digests = (offset) => Array.from({ length: 16 }, (_, at) => compactKey(idOf(offset, at + 1), 'x').digest);
  let offset = 0;
  while (new Set(digests(offset)).size === 16) offset++;
  const batch = Batch.of(digests(offset).map((_, at) => JSON.stringify({ message: 'x', '@id': idOf(offset, at + 1) })));
  const [keyOf, keys] = [keyReader({ batch }), new Set()];
  for (const record = new LogRecord(batch); record.next(); ) keys.add(JSON.stringify(keyOf(record)));
  expect(keys.size).toBe(16);
});

test('the hash is MurmurHash3', () => {
  // The hash of nothing is 0, so the id leaves the seed alone.
  expect(compactKey('', 'The quick brown fox jumps over the lazy dog').digest).toBe(0x2e4ff723 >>> 12);
});
