// What the index knows of a word. A search matches any part of a word, so the index keeps every piece of four bytes and
// of six, in a Bloom filter. A text can be in a row group only if all of its pieces are.
import { uncoloured } from '../../../base/text.ts';

/** For each byte: its lower case if it is part of a word, and else 0. */
const FOLDED = Uint8Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  return byte >= 0x80 ? byte : /[\w.@-]/.test(character) ? character.toLowerCase().charCodeAt(0) : 0;
});
const [DOT, LETTER_E] = [0x2e, 0x65];
const [SHORT, LONG] = [4, 6];
/**
 * How many bits a piece sets. A number has few pieces that tell it from others, so each needs many bits. A hex id has
 * many, which would otherwise take most of the room.
 */
const BITS = { digits: 5, hex: 1, other: 2 };

function mixed(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

function eachBitOfPiece(hash: number, bits: number, use: (bit: number) => void): void {
  for (let left = bits, bit = hash; left > 0; left--, bit = mixed(bit + 0x9e3779b9)) use(bit);
}

/** Gives the bits of every piece of the words in some bytes, as 32-bit numbers of which a filter uses the low end. */
function eachBit(bytes: Uint8Array, start: number, end: number, use: (bit: number) => void): void {
  let [low, high, length, digits, hex] = [0, 0, 0, 0, 0];
  for (let at = start; at < end; at++) {
    const byte = FOLDED[bytes[at]!]!;
    const isDigit = byte >= 0x30 && byte <= 0x39;
    length = byte === 0 ? 0 : length + 1;
    digits = isDigit ? digits + 1 : 0;
    hex = isDigit || (byte >= 0x61 && byte <= 0x66) ? hex + 1 : 0;
    high = ((high << 8) | (low >>> 24)) & 0xffff;
    low = (low << 8) | byte;
    if (length < SHORT) continue;
    const short = mixed(low);
    eachBitOfPiece(short, BITS.other, use);
    if (length < LONG) continue;
    eachBitOfPiece(
      mixed(short + Math.imul(high, 0x01000193)),
      digits >= LONG ? BITS.digits : hex >= LONG ? BITS.hex : BITS.other,
      use,
    );
  }
}

/** The bits that are set in the filter of any records that hold a text. None if its words are too short to tell. */
export function bitsOf(text: string): number[] {
  const bytes = Buffer.from(text);
  const bits = new Set<number>();
  eachBit(bytes, 0, bytes.length, (bit) => bits.add(bit));
  return [...bits];
}

export const LEAST_FILTER = 1024;
/** A filter takes at most about this share of its records' size. Past that it only rules out less. */
const MOST_SHARE = 1 / 16;
const RECENT_WORDS = 1 << 16;
/** JSON in JSON is undone so many times. A record that needs more fills its filter. */
const MAX_ROUNDS = 12;
const ID_KEY = Buffer.from(',"@id":"');
const [QUOTE, BACKSLASH, CLOSE] = [0x22, 0x5c, 0x7d];

const unescaped = (text: string) =>
  text.replace(/\\(?:u([\dA-Fa-f]{4})|([\\"/])|[bfnrt])/g, (_, code?: string, sign?: string) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : (sign ?? ' '),
  );

/** Where the top-level `@id` that ends a record begins, or else the record's end. No search looks into it. */
function endBeforeId(bytes: Uint8Array, start: number, end: number): number {
  if (bytes[end - 2] !== CLOSE || bytes[end - 3] !== QUOTE) return end;
  let at = end - 4;
  while (at > start && bytes[at] !== QUOTE && bytes[at] !== BACKSLASH) at--;
  const from = at + 1 - ID_KEY.length;
  for (let place = 0; place < ID_KEY.length; place++) if (bytes[from + place] !== ID_KEY[place]) return end;
  return from > start ? from : end;
}

/** Makes the filter of one row group. */
export class FilterMaker {
  private readonly filter: Uint8Array;
  /** Where a word was last met, by its hash, which spares working out its pieces again. */
  private readonly recent = new Int32Array(RECENT_WORDS).fill(-1);

  /** `bytes` hold all the records that will be added. */
  constructor(private readonly bytes: Buffer) {
    this.filter = new Uint8Array(Math.max(LEAST_FILTER, 2 ** Math.round(Math.log2(bytes.length * MOST_SHARE))));
  }

  /** Adds the record from `start` to just past its newline. */
  add(start: number, end: number): void {
    const { bytes, recent } = this;
    const stop = endBeforeId(bytes, start, end);
    let escaped = false;
    for (let at = start; at < stop; at++) {
      const from = at;
      let hash = 0;
      for (let byte = FOLDED[bytes[at]!]!; byte !== 0; byte = FOLDED[bytes[++at]!]!) hash = (hash * 31 + byte) | 0;
      if (bytes[at] === BACKSLASH && bytes[at + 1] === 0x75) escaped = true;
      if (at - from < SHORT) continue;
      const slot = Math.imul(hash, 0x9e3779b1) >>> 16;
      let [here, there] = [from, recent[slot]!];
      for (; there >= 0 && here < at && bytes[here] === bytes[there]; here++) there++;
      if (here === at && FOLDED[bytes[there]!] === 0) continue;
      recent[slot] = from;
      this.addWord(bytes, from, at);
    }
    if (escaped) this.addDecoded(bytes.toString('utf8', start, end));
  }

  /** The filter, folded in two for as long as that leaves half of its bits clear. Its size is a power of two. */
  finish(): Uint8Array {
    for (let filter = this.filter; ; ) {
      const half = filter.length / 2;
      if (half < LEAST_FILTER) return filter;
      const folded = new Uint8Array(half);
      let set = 0;
      for (let at = 0; at < half; at++) {
        folded[at] = filter[at]! | filter[at + half]!;
        for (let byte = folded[at]!; byte !== 0; byte &= byte - 1) set++;
      }
      if (set > 4 * half) return filter;
      filter = folded;
    }
  }

  private readonly set = (bit: number): void => {
    this.filter[(bit >>> 3) & (this.filter.length - 1)]! |= 1 << (bit & 7);
  };

  /** 1.234567e6 is the number 1234567, so a word that may have an exponent is also added without its dots. */
  private addWord(bytes: Uint8Array, start: number, end: number): void {
    eachBit(bytes, start, end, this.set);
    let [inFraction, hasExponent] = [false, false];
    for (let at = start; at < end && !hasExponent; at++) {
      const byte = FOLDED[bytes[at]!]!;
      hasExponent = inFraction && byte === LETTER_E;
      inFraction = byte === DOT || (inFraction && byte >= 0x30 && byte <= 0x39);
    }
    if (!hasExponent) return;
    const dotless = bytes.subarray(start, end).filter((byte) => byte !== DOT);
    eachBit(dotless, 0, dotless.length, this.set);
  }

  /** A `\u` escape can spell a letter, or a colour code in the middle of a word. Each reading of the record is added. */
  private addDecoded(record: string): void {
    for (let round = 0, text = record; round < 2 * MAX_ROUNDS; round++) {
      if (!text.includes('\x1b') && !text.includes('\\u')) return;
      const next = round % 2 === 0 ? unescaped(text) : uncoloured(text);
      if (next === text && round % 2 === 0 && uncoloured(text) === text) return;
      if (next === text) continue;
      text = next;
      const bytes = Buffer.from(text);
      this.addWord(bytes, 0, bytes.length);
    }
    this.filter.fill(0xff);
  }
}
