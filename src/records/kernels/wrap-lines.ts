import { KiB, MiB } from '../../base/units.ts';
import { Batch } from '../batch.ts';
import {
  type FieldIndex,
  FLAGS,
  grown,
  KEY_END,
  KEY_START,
  SLOTS,
  VALUE_END,
  VALUE_ESCAPED,
  VALUE_START,
  VALUE_WIDE,
} from './json-scanner.ts';

/** Where some lines of text came from. */
export interface Origin {
  /** What follows `message` in each record, up to the offset in its `@id`. */
  readonly label: Buffer;
  /** Of the first byte. */
  readonly offset: number;
}

export function originLabel(fileKey: string, file: string, stream: string): Buffer {
  return Buffer.from(`,${JSON.stringify(fileKey)}:${JSON.stringify(file)},"@id":"${stream}:`);
}

/** The plain way to make a record of a line of text. `extra` is more members, each led by a comma. */
export function wrapLine(text: string, origin?: Origin, extra = ''): string {
  return `{"message":${JSON.stringify(text)}${origin ? `${origin.label}${origin.offset}"` : ''}${extra}}`;
}

const NEWLINE = 0x0a;
const RETURN = 0x0d;
const USUAL_ROOM = 768 * KiB;
/** The most that a record needs beside its label and its escaped text, with slack for writing whole words. */
const FRAME = 48;

/** For each byte that JSON escapes, its escape. */
const ESCAPES = Array.from({ length: 128 }, (_, byte) => {
  const json = JSON.stringify(String.fromCharCode(byte));
  return json.length > 3 ? Buffer.from(json.slice(1, -1)) : undefined;
});

let room = Buffer.allocUnsafeSlow(USUAL_ROOM);
let ends: Int32Array = new Int32Array(4096);
/** For each record, where its message ends, shifted left over the message's two flags. */
let messages: Int32Array = new Int32Array(4096);

/**
 * Makes a record of each line in valid UTF-8 that ends with a newline, as `wrapLine` would, less the CR of a CRLF.
 * This is the hot loop of `tail`: it copies four bytes at a time until one of them needs escaping.
 * `spans` has the starts and ends of the runs of lines to take.
 */
export function wrapLines(bytes: Buffer, origin?: Origin, spans: readonly number[] = [0, bytes.length]): Batch {
  if (bytes.length === 0 || spans.length === 0) return Batch.empty;
  const input = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const label = origin?.label;
  const base = origin?.offset ?? 0;
  const frame = FRAME + (label?.length ?? 0);
  const lastWord = bytes.length - 4;
  let out = room;
  let output = new DataView(out.buffer);
  let count = 0;
  let to = 0;

  for (let span = 0, at = spans[0]!; span < spans.length; ) {
    const lineStart = at;
    let seen = 0;
    let flags = 0;
    for (let opening = true; ; opening = false) {
      // Room for the rest of the input as it is; asked again after each escape, which is all that can swell it.
      if (to + frame + bytes.length - at > out.length) {
        const larger = Buffer.allocUnsafeSlow(Math.ceil((to + frame + bytes.length - at) * 1.5));
        out.copy(larger, 0, 0, to);
        out = larger;
        output = new DataView(out.buffer);
      }
      if (opening) {
        output.setInt32(to, 0x7b226d65); // {"me
        output.setInt32(to + 4, 0x73736167); // ssag
        output.setInt32(to + 8, 0x65223a22); // e":"
        to += 12;
      }
      while (at <= lastWord) {
        const word = input.getInt32(at, true);
        output.setInt32(to, word, true);
        seen |= word;
        const hits = (((word ^ 0x02020202) - 0x21212121) | ((word ^ 0x5c5c5c5c) - 0x01010101)) & ~word & 0x80808080;
        if (hits !== 0) {
          const clean = (31 - Math.clz32(hits & -hits)) >> 3;
          at += clean;
          to += clean;
          break;
        }
        at += 4;
        to += 4;
      }
      const byte = bytes[at++]!;
      if (byte === NEWLINE) break;
      if (byte === RETURN && bytes[at] === NEWLINE) continue;
      const escaped = byte < 128 ? ESCAPES[byte] : undefined;
      seen |= byte;
      flags = VALUE_ESCAPED;
      if (escaped === undefined) out[to++] = byte;
      else for (let index = 0; index < escaped.length; index++) out[to++] = escaped[index]!;
    }
    out[to++] = 0x22;
    if (count === ends.length) [ends, messages] = [grown(ends), grown(messages)];
    messages[count] = (to << 2) | flags | ((seen & 0x80808080) === 0 ? 0 : VALUE_WIDE);
    if (label !== undefined) {
      out.set(label, to);
      to = writeDecimal(out, to + label.length, base + lineStart);
      out[to++] = 0x22;
    }
    out[to++] = 0x7d;
    out[to++] = NEWLINE;
    ends[count++] = to;
    if (at === spans[span + 1]) {
      span += 2;
      at = span < spans.length ? spans[span]! : at;
    }
  }

  if (out.length <= 4 * MiB) room = out;
  const result = Buffer.allocUnsafe(to);
  out.copy(result, 0, 0, to);
  const [ownEnds, ownMessages] = [ends.slice(0, count), messages.slice(0, count)];
  return new Batch(result, ownEnds, {
    index: () => indexOf(result, ownEnds, ownMessages),
    keys: new Set(Object.keys(JSON.parse(wrapLine('', origin)))),
  });
}

/** Wrapped records differ only in their message and their offset, so the first shows where the fields of all are. */
function indexOf(bytes: Buffer, ends: Int32Array, messages: Int32Array): FieldIndex {
  const model = new Batch(bytes.subarray(0, ends[0])).index.slots;
  const width = model.length;
  const first = new Int32Array(ends.length + 1);
  const slots = new Int32Array(Buffer.allocUnsafeSlow(4 * width * ends.length).buffer);
  for (let record = 0, start = 0, at = 0; record < ends.length; start = ends[record++]!) {
    const shift = (messages[record]! >> 2) - model[VALUE_END]!;
    for (let slot = 0; slot < width; slot += SLOTS, at += SLOTS) {
      const by = slot === 0 ? start : shift;
      slots[at + KEY_START] = model[slot + KEY_START]! + by;
      slots[at + KEY_END] = model[slot + KEY_END]! + by;
      slots[at + VALUE_START] = model[slot + VALUE_START]! + by;
      slots[at + VALUE_END] = model[slot + VALUE_END]! + shift;
      slots[at + FLAGS] = slot === 0 ? messages[record]! & 3 : model[slot + FLAGS]!;
    }
    slots[at - SLOTS + VALUE_END] = ends[record]! - 2;
    first[record + 1] = at;
  }
  return { first, slots };
}

/** Works in two halves, so that offsets past 2^32 stay in integer arithmetic. */
function writeDecimal(out: Buffer, at: number, value: number): number {
  if (value < 1e9) return writeDigits(out, at, value | 0, 1);
  const high = Math.floor(value / 1e9);
  return writeDigits(out, writeDigits(out, at, high | 0, 1), (value - high * 1e9) | 0, 9);
}

function writeDigits(out: Buffer, at: number, value: number, least: number): number {
  let digits = 1;
  for (let limit = 10; digits < 9 && (value >= limit || digits < least); limit *= 10) digits++;
  for (let rest = value, to = at + digits - 1; to >= at; to--) {
    const next = (rest / 10) | 0;
    out[to] = 0x30 + rest - next * 10;
    rest = next;
  }
  return at + digits;
}
