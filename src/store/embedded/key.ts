import { FLAGS, VALUE_END, VALUE_ESCAPED, VALUE_START } from '../../records/kernels/json-scanner.ts';
import type { LogRecord } from '../../records/record.ts';
import { rowIdentity } from '../row.ts';
import type { NewRows } from '../store.ts';

/**
 * The embedded store's form of a row's key. Sixteen random bytes would add a third to a compressed row, and would
 * shuffle the events of one second. These three numbers take five bytes, and keep a file's events in their order.
 */
export interface Key {
  stream: number;
  position: number;
  digest: number;
}

/** An id that logkit made is 16 hex digits, a colon, an offset, and perhaps a suffix. */
const OURS = /[0-9a-f]{16}:\d{1,15}(?!\d)/y;
const SUFFIX = /^\.\d{1,6}$/;
/** The first few records that were made from one are told apart by their digests, as long as those differ. */
const FEW_SUFFIXES = /^\.(?:\d|1[0-6])$/;
/** The others share a stream of their own, which has this many places for each offset. */
const [SUFFIXED, PLACES] = [2 ** 48, 2 ** 20];
const OFFSET_AT = 17;
/** So many of the hex digits fit in a double. */
const STREAM_DIGITS = 12;
const DIGEST_BITS = 20;

/** Some UTF-8, and the same bytes as a string of one character each. */
interface Bytes {
  readonly view: DataView;
  readonly text: string;
}

const bytesOf = (bytes: Buffer, text = bytes.toString('latin1')): Bytes => ({
  view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length),
  text,
});

function scrambled(word: number): number {
  const product = Math.imul(word, 0xcc9e2d51);
  return Math.imul((product << 15) | (product >>> 17), 0x1b873593);
}

/** MurmurHash3, x86, 32 bits, of a span. The libraries for it take a whole buffer, which costs more than the hash. */
export function hash(view: DataView, start: number, end: number, seed: number): number {
  let state = seed;
  let at = start;
  for (; at + 4 <= end; at += 4) {
    state ^= scrambled(view.getInt32(at, true));
    state = (Math.imul((state << 13) | (state >>> 19), 5) + 0xe6546b64) | 0;
  }
  let rest = 0;
  for (let shift = 0; at < end; at++, shift += 8) rest |= view.getUint8(at) << shift;
  state ^= scrambled(rest) ^ (end - start);
  state = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
  state = Math.imul(state ^ (state >>> 13), 0xc2b2ae35);
  return state ^ (state >>> 16);
}

/** Whether another record that was made from the same one has this key. */
type Taken = (key: Key, suffix: string) => boolean;
const NONE_TAKEN: Taken = () => false;

/** The records that are made from one come side by side, so only the last family is remembered. */
function familyMemory(): Taken {
  let family = { stream: -1, position: -1, suffixes: new Map<number, string>() };
  return ({ stream, position, digest }, suffix) => {
    if (family.stream !== stream || family.position !== position) family = { stream, position, suffixes: new Map() };
    if (!family.suffixes.has(digest)) family.suffixes.set(digest, suffix);
    return family.suffixes.get(digest) !== suffix;
  };
}

function keyIn(
  { view, text }: Bytes,
  idStart: number,
  idEnd: number,
  start: number,
  end: number,
  taken = NONE_TAKEN,
): Key {
  const digest = hash(view, start, end, hash(view, idStart, idEnd, 0)) >>> (32 - DIGEST_BITS);
  OURS.lastIndex = idStart;
  if (!OURS.test(text)) return hashedKey(view, idStart, idEnd, start, end, digest);
  let stream = 0;
  let position = 0;
  for (let at = idStart; at < idStart + STREAM_DIGITS; at++)
    stream = stream * 16 + (view.getUint8(at) & 15) + (view.getUint8(at) >> 6) * 9;
  for (let at = idStart + OFFSET_AT, stop = OURS.lastIndex; at < stop; at++)
    position = position * 10 + (view.getUint8(at) & 15);
  if (OURS.lastIndex === idEnd) return { stream, position, digest };
  const suffix = text.slice(OURS.lastIndex, idEnd);
  if (FEW_SUFFIXES.test(suffix) && !taken({ stream, position, digest }, suffix)) return { stream, position, digest };
  const place = SUFFIX.test(suffix) ? position * PLACES + Number(suffix.slice(1)) : Number.NaN;
  return Number.isSafeInteger(place)
    ? { stream: SUFFIXED + stream, position: place, digest }
    : hashedKey(view, idStart, idEnd, start, end, digest);
}

/** Nothing says that another program's ids are unique, so the content weighs as much as the id. */
function hashedKey(view: DataView, idStart: number, idEnd: number, start: number, end: number, digest: number): Key {
  const part = (seed: number) => hash(view, start, end, hash(view, idStart, idEnd, seed)) >>> 0;
  return { stream: part(1), position: part(2), digest };
}

/** From the two texts that `rowIdentity` gives. */
export function compactKey(id: string, content: string, taken?: Taken): Key {
  const bytes = Buffer.from(`${id}"${content}`);
  const idEnd = Buffer.byteLength(id);
  return keyIn(bytesOf(bytes), 0, idEnd, idEnd + 1, bytes.length, taken);
}

/** Gives the key of a record of these rows. An id and a message that have no escapes are hashed where they lie. */
export function keyReader(rows: NewRows): (record: LogRecord) => Key {
  const bytes = bytesOf(rows.batch.bytes, rows.batch.text);
  const taken = familyMemory();
  const isPlain = (record: LogRecord, slot: number) =>
    slot >= 0 && record.isStringAt(slot) && (record.slots[slot + FLAGS]! & VALUE_ESCAPED) === 0;
  return (record) => {
    const { slots } = record;
    const id = record.find('@id');
    const message = record.find('message');
    if (!isPlain(record, id) || !isPlain(record, message) || slots[id + VALUE_END]! - slots[id + VALUE_START]! === 2)
      return compactKey(...rowIdentity(record, rows), taken);
    return keyIn(
      bytes,
      slots[id + VALUE_START]! + 1,
      slots[id + VALUE_END]! - 1,
      slots[message + VALUE_START]! + 1,
      slots[message + VALUE_END]! - 1,
      taken,
    );
  };
}
