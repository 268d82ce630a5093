import { expect, test } from 'vitest';
import { parseRows } from '../../src/store/embedded/lines.ts';
import { Segment } from '../../src/store/embedded/segment.ts';
import { awkwardText, seeded } from '../support/random.js';

const RUNS = 500 * Number(process.env.FUZZ ?? 1);

test('a segment gives back its rows, and any other bytes are read without harm', () => {
  for (let seed = 0; seed < RUNS; seed++) {
    const random = seeded(seed);
    const { below, pick, times } = random;
    const number = () => pick([below(10), 10 ** below(15), 10 ** below(16) - 1, below(10 ** below(16))]);
    const rows = times(8, () => [
      number(),
      number(),
      number(),
      number(),
      `${JSON.stringify({ text: awkwardText(random) })}\n`,
    ]);
    const segment = new Segment(below(100));
    for (const [time, stream, position, digest, record] of rows)
      segment.add(time, { stream, position, digest }, Buffer.from(record));
    expect(segment.bytes.toString()).toBe(rows.map((row) => row.join('\t')).join(''));
    expect(
      parseRows(segment.bytes).map(({ time, stream, position, digest, buffer, start, end }) => [
        time,
        stream,
        position,
        digest,
        Buffer.from(buffer, start, end - start).toString(),
      ]),
    ).toEqual(rows);

    const broken = Buffer.from(segment.bytes.subarray(0, below(segment.bytes.length + 1)));
    times(5, () => broken.fill(pick([9, 10, 0, 255]), below(broken.length), below(broken.length)));
    for (const { start, end } of parseRows(broken))
      expect(start < end && end <= broken.byteOffset + broken.length).toBe(true);
  }
});
