/**
 * The embedded store's form of a row's key. Sixteen random bytes would be a third of a compressed row, and would
 * shuffle the events of one second. These three numbers take five bytes, and keep a file's events in their order.
 */
export interface Key {
  stream: number;
  position: number;
  digest: number;
}

/** An id that logkit made: a stream's name, an offset, and perhaps a suffix. */
const OURS = /^[0-9a-f]{16}:\d{1,15}(?!\d)/;
/** A double holds so many of a stream's sixteen hex digits. */
const STREAM_DIGITS = 12;
const OFFSET_AT = 17;
const DIGEST_BITS = 20;

/** MurmurHash3's mixing, over pairs of UTF-16 code units. */
function hash(text: string, seed: number): number {
  let state = seed;
  for (let at = 0; at < text.length; at += 2) {
    const pair = text.charCodeAt(at) | (at + 1 < text.length ? text.charCodeAt(at + 1) << 16 : 0);
    const mixed = Math.imul(pair, 0xcc9e2d51);
    state ^= Math.imul((mixed << 15) | (mixed >>> 17), 0x1b873593);
    state = (Math.imul((state << 13) | (state >>> 19), 5) + 0xe6546b64) | 0;
  }
  state ^= text.length;
  state = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
  state = Math.imul(state ^ (state >>> 13), 0xc2b2ae35);
  return state ^ (state >>> 16);
}

export function compactKey(id: string, content: string): Key {
  if (!OURS.test(id)) {
    // Nothing says that another program's ids are unique, so the content weighs as much as the id.
    const mixed = (salt: number) => hash(content, hash(id, salt)) >>> 0;
    return { stream: mixed(1), position: mixed(2), digest: mixed(3) >>> (32 - DIGEST_BITS) };
  }
  let [stream, position, at] = [0, 0, 0];
  for (; at < STREAM_DIGITS; at++) stream = stream * 16 + (id.charCodeAt(at) & 15) + (id.charCodeAt(at) >> 6) * 9;
  for (at = OFFSET_AT; at < id.length && isDigit(id.charCodeAt(at)); at++)
    position = position * 10 + (id.charCodeAt(at) & 15);
  return { stream, position, digest: hash(content, hash(id, 0)) >>> (32 - DIGEST_BITS) };
}

const isDigit = (code: number) => code >= 0x30 && code <= 0x39;
