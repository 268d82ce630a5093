// The byte-level code against what JSON.parse, JSON.stringify and a draft make of the same input.
import { expect, test } from 'vitest';
import { Report } from '../../src/base/report.ts';
import { DEFAULT_LIMITS } from '../../src/reading/events/merge.ts';
import { mergeStages } from '../../src/reading/events/stages.ts';
import { Batch } from '../../src/records/batch.ts';
import { Draft } from '../../src/records/draft.ts';
import { crc32c } from '../../src/records/kernels/checksums.ts';
import { Scanner } from '../../src/records/kernels/json-scanner.ts';
import { originLabel, wrapLine, wrapLines } from '../../src/records/kernels/wrap-lines.ts';
import { LineReader } from '../../src/records/line-reader.ts';
import { LogRecord } from '../../src/records/record.ts';
import { constantsStage } from '../../src/transforms/constants.ts';
import { anyJson, awkwardText, seeded } from '../support/random.js';

const RUNS = 2000;
const quiet = Object.assign(new Report('test'), { warn() {} });

test('wrapping lines in bulk equals wrapping each', () => {
  const dice = seeded(1);
  const label = originLabel('file', '/var/日志.log', 'abc');
  for (let run = 0; run < RUNS; run++) {
    const lines = dice.times(6, () => awkwardText(dice));
    const origin = dice.pick([(offset) => ({ label, offset }), () => undefined]);
    let offset = dice.pick([0, 999_999_990, 2 ** 32 - 9, 2 ** 45]);
    const fast = wrapLines(Buffer.from(lines.map((line) => `${line}\n`).join('')), origin(offset));
    const plain = lines.map((line) => {
      const record = wrapLine(line.replace(/\r$/, ''), origin(offset));
      offset += Buffer.byteLength(line) + 1;
      return record;
    });
    expect(Array.from(fast.ends, (_, number) => String(fast.line(number)))).toEqual(plain);
    for (const record = new LogRecord(fast); record.next(); ) {
      const fields = JSON.parse(plain[record.number]);
      expect(Object.fromEntries(record.keys().map((key) => [key, record.text(key)]))).toEqual(fields);
      expect([...fast.hints.keys]).toEqual(Object.keys(fields));
    }
  }
});

test('the scanner accepts and reads what JSON.parse does', () => {
  const dice = seeded(2);
  const scanner = new Scanner();
  for (let run = 0; run < 5 * RUNS; run++) {
    const above = anyJson(dice);
    const characters = [...above];
    if (dice.chance(0.6))
      characters.splice(dice.below(characters.length), dice.below(2), dice.pick([...'"\\,:{}[]e.-0\x01', '']));
    const line = characters.join('').trim();
    let parsed;
    try {
      parsed = line.startsWith('{') ? JSON.parse(line) : undefined;
    } catch {}
    scanner.open(Buffer.from(`${above}\n${line}\n`));
    expect(scanner.line(scanner.line(0)) > 0, line).toBe(parsed !== undefined);
    if (!parsed) continue;
    const record = new LogRecord(Batch.of([above, line]), 1);
    expect(String(new Draft(record))).toBe(line);
    for (const [key, value] of Object.entries(parsed)) {
      expect(JSON.parse(record.json(key))).toEqual(value);
      if (typeof value === 'string') expect(record.text(key)).toBe(value);
    }
  }
});

test('records are the same however the input is cut into chunks', () => {
  const dice = seeded(3);
  const read = (chunks) => {
    const reader = new LineReader({ name: 'input', report: new Report('test') });
    return [...chunks.flatMap((chunk) => reader.push(chunk)), ...reader.end()].map(({ batch }) => batch.bytes).join('');
  };
  for (let run = 0; run < RUNS; run++) {
    const bytes = Buffer.from(
      dice.times(8, () => (dice.chance(0.5) ? anyJson(dice) : awkwardText(dice, 4))).join(dice.pick(['\n', '\r\n'])),
    );
    const cuts = [0, ...dice.times(5, () => dice.below(bytes.length)), bytes.length].sort((a, b) => a - b);
    expect(read(cuts.slice(1).map((end, at) => bytes.subarray(cuts[at], end)))).toBe(read([bytes]));
  }
});

test('splicing fields in equals adding them to a draft', () => {
  const dice = seeded(4);
  const stage = constantsStage([['ip', '"10.0.0.1"']], false);
  for (let run = 0; run < RUNS; run++) {
    const lines = dice.times(5, () => anyJson(dice));
    const plain = lines.map((line) => String(new Draft(LogRecord.of(line)).add('ip', '"10.0.0.1"')));
    expect(String(stage.push(Batch.of(lines)).bytes)).toBe(String(Batch.of(plain).bytes));
  }
});

test('what a batch tells of its keys changes nothing that merging and annotating give', () => {
  const dice = seeded(6);
  const origin = { label: originLabel('file', '/a.log', 'abc'), offset: 0 };
  const text = () => dice.times(4, () => `${dice.pick(['1', ' '])}${awkwardText(dice, 4)}\n`).join('');
  const records = () => Batch.of([`{"message":"1",${dice.pick(['"ip":1', '"a":1 '])}}`]);
  for (let run = 0; run < RUNS / 4; run++) {
    const name = dice.pick(['ip', 'file', '@continued']);
    const batches = dice.times(5, () => (dice.chance(0.2) ? records() : wrapLines(Buffer.from(text()), origin)));
    const through = (input) => {
      const [merge] = mergeStages({ pattern: /^\d/, limits: { ...DEFAULT_LIMITS, maxLines: 2 } }, quiet);
      const annotate = constantsStage([[name, '0']], false);
      return input.map((batch) => annotate.push(merge.push(batch)).bytes).join('');
    };
    expect(through(batches)).toBe(through(batches.map(({ bytes }) => new Batch(bytes))));
  }
});

test('CRC-32C equals the bitwise one', () => {
  const dice = seeded(5);
  expect(crc32c(Buffer.from('123456789')) >>> 0).toBe(0xe3069283);
  for (let run = 0; run < 200; run++) {
    const bytes = Buffer.from(dice.times(200, () => dice.below(256))).subarray(dice.below(4));
    let crc = -1;
    for (const byte of bytes) {
      crc ^= byte;
      for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0x82f63b78 : 0);
    }
    expect(crc32c(bytes)).toBe(~crc);
  }
});
