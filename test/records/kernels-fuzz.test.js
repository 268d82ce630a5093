// Each kernel against the plain way of doing the same, at every alignment and with its memory full of leftovers.
import { describe, expect, test } from 'vitest';
import { Batch } from '../../src/records/batch.ts';
import { CRC_LEAD, MOST_INPUT, MOST_LISTED, OUTPUT } from '../../src/records/kernels/assembly/layout.ts';
import { crc32c, crc32cPlainly } from '../../src/records/kernels/checksums.ts';
import { scanRecords, scanRecordsPlainly } from '../../src/records/kernels/json-scanner.ts';
import { frameRecords, frameRecordsPlainly } from '../../src/records/kernels/kafka-records.ts';
import { borrowRoom, machineFor } from '../../src/records/kernels/machine.ts';
import { sameOrigins, sameOriginsPlainly } from '../../src/records/kernels/origins.ts';
import { SignSearch } from '../../src/records/kernels/sign-search.ts';
import { gather, gatherPlainly, lineEnds, lineEndsPlainly } from '../../src/records/kernels/spans.ts';
import { originLabel, wrapLines, wrapLinesPlainly } from '../../src/records/kernels/wrap-lines.ts';
import { anyJson, awkwardText, seeded } from '../support/random.js';

const SCALE = Number(process.env.FUZZ ?? 1);
const machine = machineFor(0);
const LEFTOVERS = ['\n', '"}\n', '\\', '{"a":1}\n', 'abc', '7', ' ', '\xff'];

/** A result as one string, which is far quicker to compare than its lists are. */
const flat = (result) =>
  JSON.stringify(result, function (key, value) {
    const own = this[key];
    return Buffer.isBuffer(own) ? own.toString('latin1') : ArrayBuffer.isView(own) ? own.join() : value;
  });
const made = ({ bytes, ends }) => ({ bytes, ends });

/** `make` gives a kernel's way and the plain way for a case, whose `shift` goes through every alignment. */
function fuzz(name, cases, make) {
  test(name, () => {
    for (let seed = 0; seed < cases * SCALE; seed++) {
      const dice = seeded(seed);
      const [kernel, plain] = make(dice, seed % 67);
      for (const area of [0, OUTPUT]) machine.bytes.fill(dice.pick(LEFTOVERS), area, area + 16_384, 'latin1');
      const result = kernel();
      // A result must not be a view of the memory that the next call uses.
      for (const area of [0, OUTPUT]) machine.bytes.fill(0xaa, area, area + 16_384);
      expect(flat(result), `seed ${seed}`).toBe(flat(plain()));
    }
  });
}

const room = borrowRoom(100_000).bytes;

/** The bytes as they are, or as a copy at some place in the room that the kernels lend, with leftovers around it. */
function perhapsInRoom(dice, bytes) {
  if (dice.chance(0.5)) return bytes;
  const start = dice.below(40);
  room.fill(dice.pick(LEFTOVERS), 0, start + bytes.length + 64, 'latin1');
  return room.subarray(start, start + bytes.copy(room, start));
}

const anyBytes = ({ below }, size) => Buffer.from(Array.from({ length: size }, () => below(256)));
const linesOf = (lines) => Buffer.from(lines.map((line) => `${line}\n`).join(''));

test('the kernels run here', () => expect(machine).toBeDefined());

describe('a kernel agrees with the plain way', () => {
  fuzz('in finding lines', 500, (dice, shift) => {
    const bytes = Buffer.from('x'.repeat(shift) + dice.times(9, () => awkwardText(dice)).join('\n'));
    return [() => lineEnds(bytes), () => lineEndsPlainly(bytes)];
  });

  fuzz('in wrapping lines', 2000, (dice, shift) => {
    const line = () => awkwardText(dice, 30) + String.fromCharCode(...dice.times(2, () => dice.below(128)));
    const bytes = linesOf(['x'.repeat(shift) + line(), ...dice.times(6, line)]);
    const ends = [0, ...lineEndsPlainly(bytes)];
    const some = ends.slice(1).flatMap((end, at) => (dice.chance(0.5) ? [ends[at], end] : []));
    const spans = dice.pick([some, [0, bytes.length]]);
    const offset = dice.pick([0, Math.max(0, 10 ** dice.below(16) - shift), Math.floor(2 ** (52 * dice.random()))]);
    const origin = dice.pick([{ label: originLabel('file', awkwardText(dice), 'abc'), offset }, undefined]);
    return [
      () => made(wrapLines(perhapsInRoom(dice, bytes), origin, spans)),
      () => made(wrapLinesPlainly(bytes, origin, spans)),
    ];
  });

  fuzz('in indexing records', 8000, (dice, shift) => {
    const lines = [`{"${'k'.repeat(shift)}":1}`, ...dice.times(dice.chance(0.03) ? 200 : 3, () => anyJson(dice))];
    const whole = linesOf(lines);
    const bytes = dice.chance(0.1) ? whole.subarray(0, 1 + dice.below(whole.length)) : whole;
    const signs = Buffer.from('"\\,:{}[]eE.-+01uGg/ \t\r\n\0\x1f!#');
    dice.times(2, () => bytes.fill(dice.pick([dice.pick(signs), dice.below(256)]), ...place(dice, bytes)));
    return [() => scanRecords(bytes), () => scanRecordsPlainly(bytes)];
  });

  fuzz('in comparing origins', 2000, (dice, shift) => {
    const rarely = (usual, ...others) => (dice.chance(0.9) ? usual : dice.pick(others));
    const record = () =>
      `{${rarely('"message":"', '"message": "', '"msg":"')}${'m'.repeat(dice.below(20))}"` +
      rarely(`,"file":"${'f'.repeat(shift)}${rarely('a', 'b')}"`, '', ',"@id":"s:1"') +
      rarely(`,"@id":"${rarely('s:', 't:', '', ':')}${rarely(dice.below(200), '', '1.2')}"`, '', ',"@id":12') +
      `${rarely('', ',"host":"a:1"', ',"host":"a:2"', ' ')}}`;
    const batch = Batch.of(dice.times(12, record));
    return [() => sameOrigins(batch), () => sameOriginsPlainly(batch)];
  });

  fuzz('in indexing a part of a batch', 300, (dice) => {
    const records = dice.times(12, () => JSON.stringify({ a: awkwardText(dice), [awkwardText(dice)]: [1] }));
    const [batch, from] = [Batch.of(records), dice.below(records.length + 1)];
    const to = from + dice.below(records.length + 1 - from);
    const indexed = ({ ends, index }) => ({ ends, index });
    return [() => indexed(batch.index && batch.slice(from, to)), () => scanRecordsPlainly(batch.slice(from, to).bytes)];
  });

  fuzz('in gathering spans', 500, (dice, shift) => {
    const [source, added] = [anyBytes(dice, shift + dice.below(200)), anyBytes(dice, dice.pick([0, dice.below(80)]))];
    const within = (base, size) =>
      [dice.below(size + 1), dice.below(size + 1)].sort((a, b) => a - b).map((at) => base + at);
    const spans = dice.times(40, () =>
      dice.chance(0.7) ? within(0, source.length) : within(source.length + 1, added.length),
    );
    const input = [
      perhapsInRoom(dice, source),
      added,
      new Int32Array(spans.flat()),
      spans.reduce((size, [start, end]) => size + end - start, 0),
    ];
    return [() => gather(...input), () => gatherPlainly(...input)];
  });

  fuzz('in finding signs', 2000, (dice, shift) => {
    const alphabet = dice.pick(['abc\n', 'aAb01 :\n', 'ab\xe8\xa8h(\x08\n']);
    const letters = (least, most) => Array.from({ length: least + dice.below(most) }, () => dice.pick(alphabet));
    const sign = () => letters(2, dice.pick([3, 6, 30])).map((letter) => letter + letters(0, 3).join(''));
    const signs = [sign(), ...dice.times(dice.pick([1, 20]), sign)];
    const piece = () => (dice.chance(0.3) ? dice.pick(signs).map(dice.pick) : letters(0, 20)).join('');
    const bytes = Buffer.from(
      '-'.repeat(shift) + dice.times(12, piece).join(dice.pick(['', '-'.repeat(19)])),
      'latin1',
    );
    const starts = [0, ...lineEndsPlainly(bytes), bytes.length];
    const range = dice.pick([[], [dice.pick(starts), dice.pick(starts)].sort((a, b) => a - b)]);
    const search = new SignSearch(signs);
    return [() => search.lines(perhapsInRoom(dice, bytes), ...range), () => search.linesPlainly(bytes, ...range)];
  });

  const noise = anyBytes(seeded(0), 40_000);
  fuzz('in CRC-32C', 400, (dice, shift) => {
    const size = dice.pick([0, 2 * CRC_LEAD - 33, dice.below(30_000)]) + shift;
    const bytes = noise.subarray(dice.below(5000)).subarray(0, size);
    return [() => crc32c(bytes), () => crc32cPlainly(bytes)];
  });

  fuzz("in framing Kafka's records", 500, (dice, shift) => {
    const sizes = [shift, ...dice.times(8, () => dice.pick([0, 55, 55, 8180]) + dice.below(16))];
    const bytes = linesOf(sizes.map((size, at) => String(at).repeat(size)));
    const [from, to] = [dice.below(2), sizes.length];
    const records = { bytes, ends: lineEndsPlainly(bytes), bare: dice.chance(0.5), from, to };
    const number = dice.pick([0, 60, 8188, 2 ** 20 - 3]);
    const by = (frame) => () => {
      const out = Buffer.alloc(bytes.length + 300);
      return { end: frame(records, number, out, shift), out };
    };
    return [by(frameRecords), by(frameRecordsPlainly)];
  });
});

function place({ below }, bytes) {
  const at = below(bytes.length);
  return [at, at + 1];
}

describe('at the limits of its memory', () => {
  const filled = (line, size) => Buffer.alloc(size - (size % line.length), line);

  test.for([MOST_INPUT, MOST_INPUT + 64])('%i bytes of the densest records are indexed', (size) => {
    const bytes = Buffer.from(`{${'"":0,'.repeat(Math.floor((size - 7) / 5))}"":0}\n`);
    const [{ index }, plain] = [scanRecords(bytes), scanRecordsPlainly(bytes)];
    expect(Buffer.from(index.slots.slice().buffer).equals(Buffer.from(plain.index.slots.slice().buffer))).toBe(true);
  });

  test.for([MOST_LISTED, MOST_LISTED + 1])('%i lines are found and indexed', (count) => {
    const bytes = filled('{}\n', 3 * count);
    for (const ends of [lineEnds(bytes), scanRecords(bytes).ends, new SignSearch([[...'{}\n']]).lines(bytes)])
      expect(ends.at(-1)).toBe(bytes.length);
    expect([lineEnds(bytes).length, scanRecords(bytes).ends.length]).toEqual([count, count]);
  });

  test('lines that swell past it are wrapped', () => {
    const bytes = filled(`${'\x01'.repeat(4095)}\n`, MOST_INPUT);
    expect(wrapLines(bytes).bytes.equals(wrapLinesPlainly(bytes, undefined, [0, bytes.length]).bytes)).toBe(true);
  });

  test.for([500, 501, 100_000])('lists %i deep are judged alike', (depth) => {
    const bytes = linesOf([`{"a":${'['.repeat(depth)}${']'.repeat(depth)}}`]);
    expect([scanRecords(bytes).ends.length, scanRecordsPlainly(bytes).ends.length]).toEqual(
      depth > 500 ? [0, 0] : [1, 1],
    );
  });
});
