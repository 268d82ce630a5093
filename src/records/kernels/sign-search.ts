/** For each position, the bytes that may stand there, as latin1. */
export type Sign = string[];

export const LEAST_SIGN = 3;
const MOST_SIGN = 24;
const GROUPS = 8;
const ANY_BYTE = Array.from({ length: 256 }, (_, byte) => byte);

/**
 * Finds any of several short byte patterns, several times faster than a regular expression and with no decoding.
 * It looks up two bytes at a time. For the four bytes of two neighbouring pairs, the table says which signs could
 * start at the first or the second of them, and only those places are checked in full.
 */
export class SignSearch {
  /** The high half of an entry is for the pair as the first of two, and the low half as the second. */
  private readonly pairs = new Int32Array(65_536);
  /** For each sign, 256 entries a position. */
  private readonly allowed: Uint8Array[];

  constructor(signs: readonly Sign[]) {
    this.allowed = signs.map((whole, number) => {
      const sign = whole.slice(0, MOST_SIGN).map((bytes) => [...Buffer.from(bytes, 'latin1')]);
      for (const shift of [0, 1]) {
        const [a, b, c, d] = [0, 1, 2, 3].map((at) => sign[at - shift] ?? ANY_BYTE);
        const bit = 1 << (2 * (number % GROUPS) + shift);
        for (const low of a!) for (const high of b!) this.pairs[low | (high << 8)]! |= bit << 16;
        for (const low of c!) for (const high of d!) this.pairs[low | (high << 8)]! |= bit;
      }
      const allowed = new Uint8Array(256 * sign.length);
      for (const [at, bytes] of sign.entries()) for (const byte of bytes) allowed[256 * at + byte] = 1;
      return allowed;
    });
  }

  /** Where a sign starts, from `from` on and before `to`, or -1. */
  find(bytes: Buffer, view: DataView, from: number, to: number): number {
    for (let at = from; at < to; at += 2) {
      at = this.skip(view, at, Math.min(to, bytes.length - 10));
      if (at < to && this.startsAt(bytes, at)) return at;
      if (at + 1 < to && this.startsAt(bytes, at + 1)) return at + 1;
    }
    return -1;
  }

  /** The first place, in steps of two, at or just after which a sign may start. */
  private skip(view: DataView, from: number, to: number): number {
    const { pairs } = this;
    if (from >= to) return from;
    let at = from;
    let before = pairs[view.getUint16(at, true)]! >>> 16;
    for (; at < to; at += 8) {
      const near = view.getInt32(at + 2, true);
      const far = view.getInt32(at + 6, true);
      const a = pairs[near & 0xffff]!;
      const b = pairs[near >>> 16]!;
      const c = pairs[far & 0xffff]!;
      const d = pairs[far >>> 16]!;
      if (((before & a) | ((a >>> 16) & b) | ((b >>> 16) & c) | ((c >>> 16) & d)) !== 0)
        return at + (before & a ? 0 : (a >>> 16) & b ? 2 : (b >>> 16) & c ? 4 : 6);
      before = d >>> 16;
    }
    return at;
  }

  private startsAt(bytes: Buffer, start: number): boolean {
    for (const allowed of this.allowed) {
      const size = allowed.length >> 8;
      let same = 0;
      while (same < size && start + same < bytes.length && allowed[(same << 8) + bytes[start + same]!] === 1) same++;
      if (same === size) return true;
    }
    return false;
  }
}
