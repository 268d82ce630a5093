import { isInteger, parse, stringify } from 'lossless-json';
import { reason } from '../base/errors.ts';
import type { Report } from '../base/report.ts';
import type { Stage } from '../delivery/contracts.ts';
import { Event, type LogRecord } from '../reading/event.ts';
import type { ParseOptions } from '../reading/formats/line-parser.ts';
import type { Batch } from '../records/batch.ts';
import { Draft } from '../records/draft.ts';
import { BatchWriter } from '../records/writer.ts';
import { FieldEraser } from './hiding/fields.ts';
import type { Mapper } from './map-module.ts';
import type { SetAside } from './set-aside.ts';

type Plain = Record<string, unknown>;

/** In a record of more keys than this, looking each up in turn would cost more than an index of them. */
const MANY_KEYS = 32;
const LONG_INTEGER = /(?:^|[:,[])\s*-?\d{16,}\s*(?:[,}\]]|$)/;

function decode(json: string): unknown {
  if (!LONG_INTEGER.test(json)) return JSON.parse(json);
  return parse(json, null, {
    parseNumber: (text) => (isInteger(text) && !Number.isSafeInteger(Number(text)) ? BigInt(text) : Number(text)),
    onDuplicateKey: ({ newValue }) => newValue,
  });
}

/** Undefined for a value that JSON leaves out. */
const encode = (value: unknown): string | undefined =>
  typeof value === 'object' || typeof value === 'bigint' ? stringify(value) : JSON.stringify(value);

const isPlain = (value: unknown): value is Plain => Object.prototype.toString.call(value) === '[object Object]';

/** The names, with dots for nested ones, that an object has lost. */
function missing(before: unknown, after: unknown, prefix = ''): string[] {
  if (!isPlain(before) || !isPlain(after)) return [];
  return Object.keys(before).flatMap((key) =>
    Object.hasOwn(after, key) ? missing(before[key], after[key], `${prefix}${key}.`) : prefix + key,
  );
}

/** Passes each record through a user's function. A value that comes back the same keeps its bytes. */
export class MapStage implements Stage {
  private readonly writer = new BatchWriter();
  private readonly eraser: FieldEraser;
  private readonly event: Event;
  /** Apart from `event`, since the function may keep a record and ask for its fields later. */
  private readonly reader: Event;

  constructor(
    private readonly mapper: Mapper,
    private readonly aside: SetAside,
    parsing: ParseOptions,
    private readonly report: Report,
  ) {
    this.event = new Event(parsing, report);
    this.reader = new Event(parsing, report);
    this.eraser = new FieldEraser(parsing);
  }

  push(batch: Batch): Batch {
    const { writer } = this;
    writer.open(batch);
    for (const { record } = this.event.open(batch); record.next(); ) {
      try {
        const lines = this.apply(record);
        if (lines.length === 0) this.report.count('dropped');
        else if (lines.length > 1) this.report.count('added', lines.length - 1);
        for (const line of lines) writer.record(line);
      } catch (error) {
        this.setAside(record, error);
      }
    }
    this.aside.sync();
    return writer.take();
  }

  async close(): Promise<void> {
    await this.aside.close();
    await this.mapper.close?.();
  }

  private apply(record: LogRecord): string[] {
    const given = decode(record.toString()) as Plain;
    const before = { ...given };
    Object.setPrototypeOf(given, this.fieldsInText(record));
    const inText = this.mapper.deletes ? this.expose(given) : [];
    const returned = this.mapper.map(given);
    const results: unknown[] = [returned === undefined ? given : returned].flat().filter((each) => each !== null);
    const id = record.text('@id');
    const slots =
      record.fieldCount > MANY_KEYS && new Map(record.fieldSlots().map((slot) => [record.keyAt(slot), slot]));
    const deleted = this.mapper.deletes
      ? [...inText.filter((key) => !Object.hasOwn(given, key)), ...missing(decode(record.toString()), given)]
      : [];

    /** The JSON of a field: as it came, if its value is the same. */
    const jsonOf = (key: string, value: unknown): string | undefined => {
      const slot = slots ? (slots.get(key) ?? -1) : record.find(key);
      if (slot < 0 || typeof value !== typeof before[key]) return encode(value);
      const json = record.jsonAt(slot);
      if (typeof value !== 'object') return value === before[key] ? json : encode(value);
      const now = encode(value);
      return now === json || now === encode(decode(json)) ? json : now;
    };

    return results.map((result, index) => {
      if (!isPlain(result)) {
        const kind = result instanceof Promise ? 'promise' : typeof result;
        throw new Error(`it returned a value of type ${kind}, and not a record, an array of them or null`);
      }
      const draft = new Draft(result === given ? record : undefined);
      const made = new Set<string>();
      for (const key of new Set([...Object.keys(result), ...(result === given ? Object.keys(before) : [])])) {
        const json = Object.hasOwn(result, key) ? jsonOf(key, result[key]) : undefined;
        if (json === undefined) {
          draft.drop(key);
          continue;
        }
        draft.replace(key, json);
        if (typeof result[key] !== 'object' && result[key] !== before[key] && key !== 'message') made.add(key);
      }
      if (id !== undefined && (result['@id'] ?? id) === id)
        draft.replace('@id', results.length > 1 ? JSON.stringify(`${id}.${index + 1}`) : record.json('@id')!);
      const gone = deleted.filter((name) => draft.get(name) === undefined);
      return this.eraser.erase(draft.toString(), gone, made, { event: this.event });
    });
  }

  /** Makes the fields of the text unlisted properties of the record, so that it shows when one is deleted. */
  private expose(given: Plain): string[] {
    const behind = Object.getPrototypeOf(given);
    const names = this.event.keys().filter((name) => !Object.hasOwn(given, name));
    for (const name of names) {
      const set = (value: unknown) =>
        Object.defineProperty(given, name, { value, writable: true, enumerable: true, configurable: true });
      Object.defineProperty(given, name, { get: () => behind[name], set, configurable: true });
    }
    return names;
  }

  /** What stands behind a record: the fields of its text, each read when the function asks for it. */
  private fieldsInText({ batch, number }: LogRecord): object {
    const json = (name: string | symbol) => {
      if (typeof name !== 'string' || name in Object.prototype || name === 'toJSON') return undefined;
      if (this.reader.record.batch !== batch) this.reader.open(batch);
      this.reader.number = number;
      // A field of its own that the function has deleted stays deleted.
      return this.reader.record.find(name) < 0 ? this.reader.json(name) : undefined;
    };
    const get = (target: object, name: string | symbol) => {
      const value = json(name);
      return value === undefined ? Reflect.get(target, name) : decode(value);
    };
    return new Proxy({}, { get, has: (target, name) => json(name) !== undefined || name in target });
  }

  private setAside(record: LogRecord, error: unknown): void {
    const why = `${this.mapper.name} failed: ${reason(error)}`;
    const name = record.text('@id');
    if (name && !this.report.counts.has('set aside')) this.report.warn(`the first record to fail is ${name}`);
    this.aside.add(record.batch.line(record.number), why);
  }
}
