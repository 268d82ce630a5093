import { batchMemory } from '../memory.ts';
import {
  ENDS,
  FIRST,
  FLAGS,
  KEY_ENCODED,
  KEY_END,
  KEY_START,
  MAX_DEPTH,
  OUTPUT,
  SLOTS,
  VALUE_END,
  VALUE_ESCAPED,
  VALUE_START,
  VALUE_WIDE,
} from './assembly/layout.ts';
import { machineFor } from './machine.ts';

export { FLAGS, KEY_ENCODED, KEY_END, KEY_START, SLOTS, VALUE_END, VALUE_ESCAPED, VALUE_START, VALUE_WIDE };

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

/** The records at the front of some lines. */
export interface Scanned {
  ends: Int32Array;
  index: FieldIndex;
}

/** Records may soon give way to text, so the kernel is given this much at first, and more in growing steps. */
const FIRST_STEP = 2048;

/** Indexes lines as far as they are JSON objects with nothing around them. */
export function scanRecords(bytes: Buffer): Scanned {
  const machine = machineFor(bytes.length);
  if (!machine) return scanRecordsPlainly(bytes);
  let [at, laid] = [0, 0];
  do {
    const end = bytes.length <= FIRST_STEP ? 0 : bytes.indexOf(NEWLINE, FIRST_STEP + 16 * laid) + 1;
    machine.bytes.set(laid === 0 && end === 0 ? bytes : bytes.subarray(laid, end || bytes.length), laid);
    laid = end || bytes.length;
    at = machine.kernels.indexRecords(at, laid);
  } while (at === laid && laid < bytes.length);
  if (at < 0) return scanRecordsPlainly(bytes);
  const lines = machine.kernels.indexedLines();
  const first = machine.listAt(FIRST, lines + 1);
  const scanned = packed(machine.listAt(ENDS, lines), first, machine.listAt(OUTPUT, first[lines]!));
  if (at === bytes.length) machine.indexed = bytes;
  return scanned;
}

export function scanRecordsPlainly(bytes: Buffer): Scanned {
  const scanner = new Scanner();
  scanner.open(bytes);
  for (let at = 0; at >= 0 && at < bytes.length; ) at = scanner.line(at);
  return scanner.result();
}

/** Copies the three lists into one allocation, since this runs for every batch. */
function packed(ends: Int32Array, first: Int32Array, slots: Int32Array): Scanned {
  const [firstAt, slotsAt] = [ends.length, ends.length + first.length];
  const { buffer, byteOffset } = batchMemory(4 * (slotsAt + slots.length));
  const kept = (list: Int32Array, at: number) => {
    const copy = new Int32Array(buffer, byteOffset + 4 * at, list.length);
    copy.set(list);
    return copy;
  };
  return { ends: kept(ends, 0), index: { first: kept(first, firstAt), slots: kept(slots, slotsAt) } };
}

/** The plain way to check that lines are JSON objects and note where their fields are, without building values. */
export class Scanner {
  private bytes: Uint8Array = new Uint8Array(0);
  private flags = 0;
  private slots: Int32Array = new Int32Array(SLOTS * 16);
  private used = 0;
  private ends: Int32Array = new Int32Array(16);
  private first: Int32Array = new Int32Array(16);
  private lines = 0;

  /** Starts on a buffer that ends with a newline. */
  open(bytes: Uint8Array): void {
    this.bytes = bytes;
    this.used = 0;
    this.lines = 0;
  }

  /** The ends and fields of the lines accepted since `open`. */
  result(): Scanned {
    const { lines, used } = this;
    this.first[lines] = used;
    return packed(this.ends.subarray(0, lines), this.first.subarray(0, lines + 1), this.slots.subarray(0, used));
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
    for (;;) {
      if (this.used + SLOTS > this.slots.length) this.slots = grown(this.slots);
      at = this.field(at);
      if (at < 0) return -1;
      this.used += SLOTS;
      at = this.space(at);
      if (bytes[at] !== COMMA) return bytes[at] === OPEN_OBJECT + TO_CLOSING ? at + 1 : -1;
      at = this.space(at + 1);
    }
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

  /** From just inside a string to just past it. */
  private string(from: number): number {
    for (let at = from; at >= 0; ) {
      const byte = this.bytes[at++] ?? NEWLINE;
      if (byte === QUOTE) return at;
      if (byte < SPACE) break;
      if (byte > 0x7f) this.flags |= VALUE_WIDE;
      if (byte === BACKSLASH) at = this.escape(at);
    }
    return -1;
  }

  private escape(at: number): number {
    this.flags |= VALUE_ESCAPED;
    const kind = String.fromCharCode(this.bytes[at]!);
    if (kind !== 'u') return '"\\/bfnrt'.includes(kind) ? at + 1 : -1;
    return /^[\da-f]{4}$/i.test(String.fromCharCode(...this.bytes.subarray(at + 1, at + 5))) ? at + 5 : -1;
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
    while (this.bytes[at]! >= 0x30 && this.bytes[at]! <= 0x39) at++;
    return at > from ? at : -1;
  }
}
