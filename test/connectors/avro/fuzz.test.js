import { expect, test } from 'vitest';
import { Report } from '../../../src/base/report.ts';
import { BadMessage, encode } from '../../../src/connectors/avro/binary.ts';
import { EventReader, eventsOf } from '../../../src/connectors/avro/events.ts';
import { encodeFrame, FrameReader } from '../../../src/connectors/avro/frames.ts';
import { decodeReply, decodeRequest, encodeRequest } from '../../../src/connectors/avro/protocol.ts';
import { Batch } from '../../../src/records/batch.ts';
import { awkwardText, seeded } from '../../support/random.js';

const RUNS = 2000 * Number(process.env.FUZZ ?? 1);
const LIMIT = 64 * 1024;
const report = new Report('fuzz', false, () => {});

const someRecords = (random) => [
  { message: '', '@id': 's:0' },
  ...random.times(5, (at) => ({
    message: awkwardText(random),
    [awkwardText(random)]: awkwardText(random),
    '@id': `s:${at}`,
  })),
];
const call = (records) =>
  encodeFrame({ id: 7, payload: encodeRequest(eventsOf(Batch.of(records.map((each) => JSON.stringify(each)))), true) });

/** What a listener makes of bytes that arrive in chunks of any size. */
function listen(bytes, random) {
  const [frames, reader] = [new FrameReader(LIMIT), new EventReader('s', 'utf-8', report)];
  const batches = [];
  for (let at = 0, size = 0; at < bytes.length; at += size) {
    size = 1 + random.below(random.pick([3, 300]));
    for (const { payload } of frames.push(bytes.subarray(at, at + size)))
      batches.push(reader.read(decodeRequest(payload, true) ?? []));
    if (frames.held > at + size) throw new Error('it holds more than it was sent');
  }
  const batch = Batch.concat(batches);
  return Array.from({ length: batch.index.first.length - 1 }, (_, at) => JSON.parse(batch.line(at)));
}

function refusedOr(work) {
  try {
    return work();
  } catch (error) {
    if (error instanceof BadMessage) return 'refused';
    throw error;
  }
}

test('records survive the wire, however it is cut', () => {
  for (let seed = 0; seed < RUNS / 4; seed++) {
    const random = seeded(seed);
    const records = someRecords(random);
    expect(listen(Buffer.concat([call(records), call(records)]), random), `seed ${seed}`).toEqual([
      ...records,
      ...records,
    ]);
  }
});

test('a damaged call gives valid records or is refused', () => {
  const outcomes = new Set();
  for (let seed = 0; seed < RUNS; seed++) {
    const random = seeded(seed);
    const bytes = call(someRecords(random));
    for (let hits = 1 + random.below(4); hits > 0; hits--) {
      const at = random.pick([random.below(48), bytes.length - 1 - random.below(200)]);
      bytes.fill(
        random.pick([0, 1, 0x7f, 0x80, 0xff, random.below(256)]),
        at,
        Math.min(bytes.length, at + 1 + random.below(6)),
      );
    }
    outcomes.add(typeof refusedOr(() => listen(bytes, random)));
  }
  expect([...outcomes].sort()).toEqual(['object', 'string']);
});

test('any reply gives a status or is refused', () => {
  for (let seed = 0; seed < RUNS; seed++) {
    const { times, pick, below, chance } = seeded(seed);
    const bytes = Buffer.from(times(30, () => pick([0, 0, 0, 1, 2, 0xff, below(256)])));
    expect(refusedOr(() => decodeReply(bytes, chance(0.5)))).toBeTypeOf('string');
  }
});

test('a few bytes that claim millions of events are refused', () => {
  expect(() => decodeRequest(encode([0, 'appendBatch', 5_000_000]), false)).toThrow('over 100000 events');
});
