import { expect, test } from 'vitest';
import { FrameCutter } from '../../../src/connectors/syslog/frames.ts';
import { awkwardText, seeded } from '../../support/random.js';

const CASES = 1500 * Number(process.env.FUZZ ?? 1);
const MAX = 24;

function framesOf(bytes, { below }) {
  const cutter = new FrameCutter(MAX);
  const frames = [];
  for (let at = 0; at < bytes.length; ) {
    const end = at + 1 + below(below(2) ? 4 : 200);
    frames.push(...cutter.push(bytes.subarray(at, end)));
    expect(cutter.held).toBeLessThanOrEqual(MAX + 2);
    at = end;
  }
  return [...frames, ...cutter.end()];
}

/** Joins the pieces of each message again. */
function messagesOf(frames, encoding) {
  const messages = [];
  for (const { bytes, lines, continued } of frames) {
    const text = bytes.toString(encoding);
    if (lines) messages.push(...text.split(/\r?\n/).slice(0, -1));
    else messages.push((continued ? messages.pop() : '') + text);
  }
  return messages;
}

test('messages come out as they went in, however they are framed and cut', () => {
  for (let seed = 0; seed < CASES; seed++) {
    const random = seeded(seed);
    const sent = random.times(8, () => {
      const text = `<${random.below(192)}>${awkwardText(random)}.`;
      const [lines, numbered] = [`${text}\n  at x`, `${random.below(300)} ms ${text}`];
      return random.pick([
        [text, `${text}${random.pick(['\n', '\r\n', '\0', '\n\n'])}`],
        [numbered, `${numbered}\n`],
        [lines, `${Buffer.byteLength(lines)} ${lines}${random.pick(['', '\n'])}`],
        [text, `${Buffer.byteLength(text) + 1} ${text}\n`],
      ]);
    });
    const frames = framesOf(Buffer.from(sent.map(([, wire]) => wire).join('')), random);
    expect(messagesOf(frames, 'utf8'), `seed ${seed}`).toEqual(sent.map(([text]) => text));
  }
});

test('any bytes give the same messages wherever they are cut, and lose no letter', () => {
  for (let seed = 0; seed < CASES; seed++) {
    const random = seeded(seed);
    const junk = random.times(30, () => random.pick(['a', '7', '12', ' ', '<', '>', ' <1>', '\n', '\r', '\0', '\xff']));
    const bytes = Buffer.from(junk.join(''), 'latin1');
    const [one, other] = [1, 2].map(() => messagesOf(framesOf(bytes, random), 'latin1'));
    expect(one, `seed ${seed}`).toEqual(other);
    expect(one.join('').match(/a/g)).toEqual(junk.join('').match(/a/g));
  }
});
