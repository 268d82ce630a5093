const TAB = 0x09;
const NEWLINE = 0x0a;
const RETURN = 0x0d;
const SPACE = 0x20;
const QUOTE = 0x22;
const COMMA = 0x2c;
const COLON = 0x3a;
const OPEN_ARRAY = 0x5b;
const BACKSLASH = 0x5c;
const OPEN_OBJECT = 0x7b;
/** Each closing bracket is this far past its opening one. */
const TO_CLOSING = 2;
const MAX_DEPTH = 500;

/** A field takes these five slots in an index. A key's span leaves out its quotes; a value's is its whole JSON text. */
export const KEY_START = 0;
export const KEY_END = 1;
export const VALUE_START = 2;
export const VALUE_END = 3;
export const FLAGS = 4;
export const SLOTS = 5;

/** Flags: the span may hold escapes, or bytes outside ASCII. Without either, its latin1 reading is its text. */
export const VALUE_ESCAPED = 1;
export const VALUE_WIDE = 2;
export const KEY_ENCODED = 4;

/** Where the top-level fields of a batch's records are. Record i has the slots from `first[i]` up to `first[i + 1]`. */
export interface FieldIndex {
  readonly first: Int32Array;
  readonly slots: Int32Array;
}

export function grown(array: Int32Array): Int32Array {
  const larger = new Int32Array(array.length * 2);
  larger.set(array);
  return larger;
}

/**
 * Whether two spans of 8 bytes or more are alike, compared eight at a time. It can say no of equal ones that are not
 * ASCII. One of them must be valid JSON, which has no NUL byte and so nothing that reads as a zero.
 */
export function sameBytes(a: DataView, aStart: number, b: DataView, bStart: number, size: number): boolean {
  const last = size - 8;
  if (a.getFloat64(aStart + last, true) !== b.getFloat64(bStart + last, true)) return false;
  for (let at = 0; at < last; at += 8)
    if (a.getFloat64(aStart + at, true) !== b.getFloat64(bStart + at, true)) return false;
  return true;
}

/** Checks that lines are JSON objects and notes where their fields are, in one pass and without building values. */
export class Scanner {
  private bytes: Uint8Array = new Uint8Array(0);
  private view: DataView = new DataView(new ArrayBuffer(0));
  private flags = 0;
  private slots: Int32Array = new Int32Array(SLOTS * 1024);
  private used = 0;
  private ends: Int32Array = new Int32Array(1024);
  private first: Int32Array = new Int32Array(1024);
  private lines = 0;

  /** Starts on a buffer that ends with a newline. */
  open(bytes: Uint8Array): void {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.used = 0;
    this.lines = 0;
  }

  /** The ends and fields of the lines accepted since `open`. */
  result(): { ends: Int32Array; index: FieldIndex } {
    const { lines, used } = this;
    this.first[lines] = used;
    // One allocation, since this runs for every batch.
    const all = new Int32Array(Buffer.allocUnsafeSlow(4 * (2 * lines + 1 + used)).buffer);
    all.set(this.ends.subarray(0, lines));
    all.set(this.first.subarray(0, lines + 1), lines);
    all.set(this.slots.subarray(0, used), 2 * lines + 1);
    return {
      ends: all.subarray(0, lines),
      index: { first: all.subarray(lines, 2 * lines + 1), slots: all.subarray(2 * lines + 1) },
    };
  }

  /** If the line at `start` is a JSON object with nothing around it, accepts it and returns the next line's start; else -1. */
  line(start: number): number {
    const before = this.used;
    const end = this.bytes[start] === OPEN_OBJECT ? this.fields(start + 1) : -1;
    if (end < 0 || this.bytes[end] !== NEWLINE) {
      this.used = before;
      return -1;
    }
    if (this.lines + 2 > this.ends.length) {
      this.ends = grown(this.ends);
      this.first = grown(this.first);
    }
    this.first[this.lines] = before;
    this.ends[this.lines++] = end + 1;
    return end + 1;
  }

  /** Whether exactly this span is a JSON object. */
  isObject(start: number, end: number): boolean {
    return this.bytes[start] === OPEN_OBJECT && this.value(start, 0) === end;
  }

  private fields(from: number): number {
    const bytes = this.bytes;
    let at = this.space(from);
    if (bytes[at] === OPEN_OBJECT + TO_CLOSING) return at + 1;
    const aboveEnd = this.used;
    for (let above = this.lines > 0 ? this.first[this.lines - 1]! : aboveEnd; ; above += SLOTS) {
      if (this.used + SLOTS > this.slots.length) this.slots = grown(this.slots);
      at = (above < aboveEnd ? this.repeatedField(at, above) : 0) || this.field(at);
      if (at < 0) return -1;
      this.used += SLOTS;
      at = this.space(at);
      if (bytes[at] !== COMMA) return bytes[at] === OPEN_OBJECT + TO_CLOSING ? at + 1 : -1;
      at = this.space(at + 1);
    }
  }

  /** Notes a field that is byte for byte the one in the line above, as a file or a host is, and returns its end; else 0. */
  private repeatedField(at: number, above: number): number {
    const { slots, used, bytes } = this;
    const start = slots[above + KEY_START]! - 1;
    const size = slots[above + VALUE_END]! - start;
    if (size < 8 || at + size > bytes.length || bytes[at + size - 1] !== QUOTE) return 0;
    if (!sameBytes(this.view, at, this.view, start, size)) return 0;
    slots[used + KEY_START] = at + 1;
    slots[used + KEY_END] = slots[above + KEY_END]! + at - start;
    slots[used + VALUE_START] = slots[above + VALUE_START]! + at - start;
    slots[used + VALUE_END] = at + size;
    slots[used + FLAGS] = slots[above + FLAGS]!;
    return at + size;
  }

  private field(from: number): number {
    const { bytes, slots, used } = this;
    if (bytes[from] !== QUOTE) return -1;
    this.flags = 0;
    let at = this.string(from + 1);
    if (at < 0) return -1;
    slots[used + KEY_START] = from + 1;
    slots[used + KEY_END] = at - 1;
    const keyFlag = this.flags === 0 ? 0 : KEY_ENCODED;
    if (bytes[at] !== COLON) {
      at = this.space(at);
      if (bytes[at] !== COLON) return -1;
    }
    const valueStart = this.space(at + 1);
    this.flags = 0;
    at = bytes[valueStart] === QUOTE ? this.string(valueStart + 1) : this.value(valueStart, 1);
    slots[used + VALUE_START] = valueStart;
    slots[used + VALUE_END] = at;
    slots[used + FLAGS] = this.flags | keyFlag;
    return at;
  }

  private space(from: number): number {
    let at = from;
    for (let byte = this.bytes[at]!; byte <= SPACE && (byte === SPACE || byte === TAB || byte === RETURN); ) {
      byte = this.bytes[++at]!;
    }
    return at;
  }

  /** From just inside a string to just past it. Tests four bytes at a time for a quote, a backslash or a control. */
  private string(from: number): number {
    const { bytes, view } = this;
    const lastWord = bytes.length - 4;
    let at = from;
    let seen = 0;
    for (;;) {
      while (at <= lastWord) {
        const word = view.getInt32(at, true);
        seen |= word;
        const hits = (((word ^ 0x02020202) - 0x21212121) | ((word ^ 0x5c5c5c5c) - 0x01010101)) & ~word & 0x80808080;
        if (hits !== 0) {
          at += (31 - Math.clz32(hits & -hits)) >> 3;
          break;
        }
        at += 4;
      }
      const byte = bytes[at++]!;
      if (byte === QUOTE) break;
      if (byte < SPACE) return -1;
      seen |= byte;
      if (byte === BACKSLASH) {
        at = this.escape(at);
        if (at < 0) return -1;
      }
    }
    if ((seen & 0x80808080) !== 0) this.flags |= VALUE_WIDE;
    return at;
  }

  private escape(at: number): number {
    this.flags |= VALUE_ESCAPED;
    const kind = ESCAPES[this.bytes[at]!]!;
    if (kind !== 5) return kind === 0 ? -1 : at + 1;
    for (let digit = 1; digit < 5; digit++) if (HEX[this.bytes[at + digit]!] !== 1) return -1;
    return at + 5;
  }

  private value(from: number, depth: number): number {
    const bytes = this.bytes;
    const opening = bytes[from]!;
    if (opening === QUOTE) return this.string(from + 1);
    if (opening !== OPEN_OBJECT && opening !== OPEN_ARRAY) return opening > 0x39 ? this.word(from) : this.number(from);
    if (depth > MAX_DEPTH) return -1;
    let at = this.space(from + 1);
    if (bytes[at] === opening + TO_CLOSING) return at + 1;
    for (;;) {
      if (opening === OPEN_OBJECT) {
        at = bytes[at] === QUOTE ? this.string(at + 1) : -1;
        if (at < 0) return -1;
        at = this.space(at);
        if (bytes[at] !== COLON) return -1;
        at = this.space(at + 1);
      }
      at = this.value(at, depth + 1);
      if (at < 0) return -1;
      at = this.space(at);
      if (bytes[at] !== COMMA) return bytes[at] === opening + TO_CLOSING ? at + 1 : -1;
      at = this.space(at + 1);
    }
  }

  private word(from: number): number {
    const word = this.bytes[from] === 0x74 ? 'true' : this.bytes[from] === 0x66 ? 'false' : 'null';
    for (let at = 0; at < word.length; at++) if (this.bytes[from + at] !== word.charCodeAt(at)) return -1;
    return from + word.length;
  }

  private number(from: number): number {
    const bytes = this.bytes;
    let at = bytes[from] === 0x2d ? from + 1 : from;
    at = bytes[at] === 0x30 ? at + 1 : this.digits(at);
    if (at > 0 && bytes[at] === 0x2e) at = this.digits(at + 1);
    if (at > 0 && (bytes[at]! | 0x20) === 0x65)
      at = this.digits(at + (bytes[at + 1] === 0x2b || bytes[at + 1] === 0x2d ? 2 : 1));
    return at;
  }

  private digits(from: number): number {
    let at = from;
    while ((this.bytes[at]! - 0x30) >>> 0 < 10) at++;
    return at > from ? at : -1;
  }
}

/** For the byte after a backslash, how many bytes the escape goes on for; 0 if there is no such escape. */
const ESCAPES = Uint8Array.from({ length: 256 }, (_, byte) =>
  byte === 0x75 ? 5 : Number('"\\/bfnrt'.includes(String.fromCharCode(byte))),
);
const HEX = Uint8Array.from({ length: 256 }, (_, byte) => Number(/[0-9a-f]/i.test(String.fromCharCode(byte))));
