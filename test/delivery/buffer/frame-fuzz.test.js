import { expect, test } from 'vitest';
import { frameAt, headerOf } from '../../../src/delivery/buffer/frame.ts';
import { awkwardText, seeded } from '../../support/random.js';

test('a segment with any damage gives every untouched frame, and nothing else', () => {
  for (let seed = 0; seed < 500 * Number(process.env.FUZZ ?? 1); seed++) {
    const random = seeded(seed);
    const bodies = random.times(8, (n) => Buffer.from(`${JSON.stringify({ n, message: awkwardText(random) })}\n`));
    const frames = bodies.map((body) => Buffer.concat([headerOf(body), body]));
    const harmed = frames.map((frame) => {
      if (random.chance(0.7)) return frame;
      const [copy, at] = [Buffer.from(frame), random.below(frame.length - 1)];
      copy[at] ^= 1 + random.below(255);
      return random.pick([copy, frame.subarray(0, at), Buffer.alloc(at, random.pick([0, 0xff]))]);
    });
    const bytes = Buffer.concat(harmed);
    const found = [];
    for (let offset = 0; offset < bytes.length; ) {
      const frame = frameAt((at, length) => bytes.subarray(at, at + length), offset, bytes.length);
      expect(frame.end).toBeGreaterThan(offset);
      if (frame.kind === 'records') found.push(frame.bytes);
      offset = frame.end;
    }
    expect(found, `seed ${seed}`).toEqual(bodies.filter((_, at) => harmed[at] === frames[at]));
  }
});
