import { Batch } from './batch.ts';
import { type Fields, membersOf } from './fields.ts';
import {
  FLAGS,
  KEY_ENCODED,
  KEY_END,
  KEY_START,
  SLOTS,
  VALUE_END,
  VALUE_ESCAPED,
  VALUE_START,
  VALUE_WIDE,
} from './kernels/json-scanner.ts';

const QUOTE = 0x22;
const OPEN_OBJECT = 0x7b;
const OPEN_ARRAY = 0x5b;
const LETTER_N = 0x6e;
const JSON_TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[^\s,:[\]{}"]+/g;

/**
 * A cursor on one record of a batch, which decodes only what is asked for. It gives what is written there and no more;
 * what a record means is for `Event` to say.
 *
 *     for (const record = new LogRecord(batch); record.next(); ) record.text('level');
 *
 * The strings that it gives may be slices of the batch: use `detached` on any that you keep.
 */
export class LogRecord implements Fields {
  /** Which record of the batch this is on. Set it to jump. */
  number: number;
  /** The batch's field index. A "slot" below is where one field's entry starts in it. */
  readonly slots: Int32Array;
  private readonly first: Int32Array;
  /** The last text that had escapes, since a message is asked for many times. */
  private unescapedSlot = -1;
  private unescaped = '';

  constructor(
    readonly batch: Batch,
    number = -1,
  ) {
    this.number = number;
    ({ slots: this.slots, first: this.first } = batch.index);
  }

  /** A record of its own, from the JSON text of an object. For cold paths. */
  static of(json: string): LogRecord {
    return new LogRecord(Batch.of([json]), 0);
  }

  next(): boolean {
    return ++this.number < this.first.length - 1;
  }

  get start(): number {
    return this.batch.start(this.number);
  }

  /** Just past the newline. */
  get end(): number {
    return this.batch.ends[this.number]!;
  }

  text(name: string): string | undefined {
    const slot = this.find(name);
    return slot >= 0 ? this.textAt(slot) : this.nested(name, 'text');
  }

  json(name: string): string | undefined {
    const slot = this.find(name);
    return slot >= 0 ? this.jsonAt(slot) : this.nested(name, 'json');
  }

  someValue(test: (text: string) => boolean): boolean {
    for (let slot = this.first[this.number]!; slot < this.first[this.number + 1]!; slot += SLOTS) {
      const key = this.keyAt(slot);
      if (key === 'file' || key.startsWith('@')) continue;
      const text = this.textAt(slot);
      if (text === undefined) continue;
      const opening = this.batch.bytes[this.slots[slot + VALUE_START]!];
      if (opening === OPEN_OBJECT || opening === OPEN_ARRAY ? someLeaf(text, test) : test(text)) return true;
    }
    return false;
  }

  /** The slots of the top-level fields, in order. */
  fieldSlots(): number[] {
    const slots = [];
    for (let slot = this.first[this.number]!; slot < this.first[this.number + 1]!; slot += SLOTS) slots.push(slot);
    return slots;
  }

  get fieldCount(): number {
    return (this.first[this.number + 1]! - this.first[this.number]!) / SLOTS;
  }

  /** Whether it has no space around its top-level fields, and no escape in their keys. */
  get isCompact(): boolean {
    const { slots } = this;
    let end = this.start;
    for (let slot = this.first[this.number]!; slot < this.first[this.number + 1]!; slot += SLOTS) {
      if (slots[slot + KEY_START] !== end + 2 || slots[slot + VALUE_START] !== slots[slot + KEY_END]! + 2) return false;
      if ((slots[slot + FLAGS]! & KEY_ENCODED) !== 0) return false;
      end = slots[slot + VALUE_END]!;
    }
    return end === this.end - 2;
  }

  keys(): string[] {
    return this.fieldSlots().map((slot) => this.keyAt(slot));
  }

  /** The slot of a top-level key, or -1. Of a repeated key the last counts, as in `JSON.parse`. */
  find(name: string): number {
    const { slots } = this;
    const { bytes } = this.batch;
    const first = this.first[this.number]!;
    for (let slot = this.first[this.number + 1]! - SLOTS; slot >= first; slot -= SLOTS) {
      if ((slots[slot + FLAGS]! & KEY_ENCODED) !== 0) {
        if (this.keyAt(slot) === name) return slot;
        continue;
      }
      const start = slots[slot + KEY_START]!;
      if (slots[slot + KEY_END]! - start !== name.length) continue;
      let same = 0;
      while (same < name.length && bytes[start + same] === name.charCodeAt(same)) same++;
      if (same === name.length) return slot;
    }
    return -1;
  }

  isStringAt(slot: number): boolean {
    return this.batch.bytes[this.slots[slot + VALUE_START]!] === QUOTE;
  }

  keyAt(slot: number): string {
    const start = this.slots[slot + KEY_START]!;
    const end = this.slots[slot + KEY_END]!;
    if ((this.slots[slot + FLAGS]! & KEY_ENCODED) === 0) return this.batch.ascii(start, end);
    return JSON.parse(this.batch.bytes.toString('utf8', start - 1, end + 1));
  }

  jsonAt(slot: number): string {
    return this.decode(slot, 0);
  }

  textAt(slot: number): string | undefined {
    const opening = this.batch.bytes[this.slots[slot + VALUE_START]!];
    if (opening !== QUOTE) return opening === LETTER_N ? undefined : this.decode(slot, 0);
    if ((this.slots[slot + FLAGS]! & VALUE_ESCAPED) === 0) return this.decode(slot, 1);
    if (slot !== this.unescapedSlot) {
      this.unescaped = JSON.parse(this.decode(slot, 0));
      this.unescapedSlot = slot;
    }
    return this.unescaped;
  }

  /** The record's JSON text. */
  toString(): string {
    return this.batch.line(this.number).toString();
  }

  private decode(slot: number, inset: number): string {
    const start = this.slots[slot + VALUE_START]! + inset;
    const end = this.slots[slot + VALUE_END]! - inset;
    const wide = (this.slots[slot + FLAGS]! & VALUE_WIDE) !== 0;
    return wide ? this.batch.bytes.toString('utf8', start, end) : this.batch.ascii(start, end);
  }

  private nested(name: string, form: 'text' | 'json'): string | undefined {
    for (let dot = name.indexOf('.'); dot > 0; dot = name.indexOf('.', dot + 1)) {
      const slot = this.find(name.slice(0, dot));
      const opening = slot < 0 ? undefined : this.batch.bytes[this.slots[slot + VALUE_START]!];
      const rest = name.slice(dot + 1);
      const found =
        opening === OPEN_OBJECT
          ? LogRecord.of(this.jsonAt(slot))[form](rest)
          : opening === OPEN_ARRAY
            ? inEachMember(this.jsonAt(slot), rest)
            : undefined;
      if (found !== undefined) return found;
    }
    return undefined;
  }
}

/** The values that the objects of a list have for a name, as one list. */
function inEachMember(list: string, name: string): string | undefined {
  const values: string[] = [];
  const objects = Batch.of(membersOf(list).filter((member) => member.startsWith('{')));
  for (const member = new LogRecord(objects); member.next(); ) {
    const json = member.json(name);
    if (json !== undefined) values.push(json.startsWith('[') ? json.slice(1, -1).trim() : json);
  }
  return values.length > 0 ? `[${values.filter(Boolean).join()}]` : undefined;
}

function someLeaf(json: string, test: (text: string) => boolean): boolean {
  for (const [token, quoted, colon] of json.matchAll(JSON_TOKEN)) {
    if (!colon && token !== 'null' && test(quoted ? JSON.parse(quoted) : token)) return true;
  }
  return false;
}
