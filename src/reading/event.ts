import { statSync } from 'node:fs';
import type { Report } from '../base/report.ts';
import { detached, excerpt } from '../base/text.ts';
import { Batch } from '../records/batch.ts';
import { VALUE_START } from '../records/kernels/json-scanner.ts';
import { type Fields, LogRecord } from '../records/record.ts';
import { ISO } from './formats/known-formats.ts';
import { firstOf, type Layer, SPELLINGS } from './formats/layer.ts';
import { LEVEL_WORDS, levelIn, syslogLevel } from './formats/levels.ts';
import { LineParser, type ParseOptions } from './formats/line-parser.ts';
import { isoTime, TimeReader } from './time/time-reader.ts';

const MAX_LAYERS = 5;
/** How long the time at which a file was last written is trusted. */
const WRITTEN_MS = 60_000;
const BROKEN_JSON = 'a line opens like JSON but is not valid, so it is read as text';
const LOG4J_OPENING = new RegExp(`"(${ISO}) (?:${LEVEL_WORDS}) `, 'y');
const TIME_OF_DAY = /^\d\d?:\d\d/;

/**
 * A cursor on the events of a batch. It gives a record's own field if there is one, and otherwise reads it from the
 * message as `parse` would, going only as deep as it must. Make one for a stage, and open it on each batch:
 *
 *     for (cursor.open(batch); cursor.next(); ) cursor.text('status');
 */
export class Event implements Fields {
  record = new LogRecord(Batch.empty);
  private readonly times: TimeReader;
  private readonly parser: LineParser;
  private readonly written = new Map<string, { at: number; checked: number }>();
  /** The record that the fields below are about. */
  private parsed = -1;
  private readonly found: (Layer | undefined)[] = [];
  private depth = 0;
  private spelledTime = '';
  /** Whether the message is read with no instructions from the user. */
  private readonly detects: boolean;

  constructor(
    private readonly options: ParseOptions,
    private readonly report: Report,
  ) {
    this.times = new TimeReader(options, () => this.lastWritten(), report);
    this.parser = new LineParser(options, this.times);
    this.detects = !options.own && options.field === undefined && (options.format ?? 'auto') === 'auto';
  }

  /** Moves to just before the batch's first record. */
  open(batch: Batch): this {
    this.record = new LogRecord(batch);
    this.parsed = -1;
    return this;
  }

  /** Which record of the batch this is on. Set it to jump. */
  get number(): number {
    return this.record.number;
  }

  set number(number: number) {
    this.record.number = number;
  }

  next(): boolean {
    return this.record.next();
  }

  text(name: string): string | undefined {
    const own = this.record.text(name);
    if (own !== undefined) return own;
    if (name === 'level') return this.level();
    if (name === 'time') return this.isoTime();
    if (name === 'message') return firstOf(this.record, SPELLINGS.message);
    for (let depth = 0, layer = this.layer(0); layer; layer = this.layer(++depth)) {
      const text = layer.text(name);
      if (text !== undefined) return text;
    }
    return undefined;
  }

  json(name: string): string | undefined {
    const own = this.record.json(name);
    if (own !== undefined) return own;
    if (Object.hasOwn(SPELLINGS, name)) return JSON.stringify(this.text(name));
    for (let depth = 0, layer = this.layer(0); layer; layer = this.layer(++depth)) {
      const json = layer.json(name);
      if (json !== undefined) return json;
    }
    return undefined;
  }

  /** The message holds whatever could be parsed from it, so the record's own values are enough. */
  someValue(test: (text: string) => boolean): boolean {
    return this.record.someValue(test);
  }

  /** The event's own time in epoch milliseconds; never the current time. */
  time(): number | undefined {
    let instant = this.isBareText ? this.openingTime() : this.timeIn(this.record);
    for (let depth = 0; instant === undefined && this.layer(depth); depth++) instant = this.timeIn(this.layer(depth)!);
    return instant;
  }

  /** The event's time as records carry it. */
  isoTime(layer?: Pick<Layer, 'text' | 'instant'>): string | undefined {
    const instant = layer ? this.timeIn(layer) : this.time();
    return instant === undefined ? undefined : isoTime(instant, this.spelledTime);
  }

  /** The event's level as records carry it. */
  level(): string | undefined {
    let level = this.isBareText ? undefined : levelIn(this.record);
    for (let depth = 0; level === undefined && this.layer(depth); depth++) level = levelIn(this.layer(depth)!);
    return level ?? syslogLevel(this.record.text('PRIORITY'));
  }

  /** The record's own names, and those that can be read from its message. */
  keys(): string[] {
    const common = Object.keys(SPELLINGS).filter((name) => this.text(name) !== undefined);
    return [...new Set([...this.record.keys(), ...common, ...this.layers().flatMap((layer) => layer.keys())])];
  }

  /** All that the message holds, from the outside in. */
  layers(): Layer[] {
    const layers: Layer[] = [];
    for (let layer = this.layer(0); layer; layer = this.layer(layers.length)) layers.push(layer);
    return layers;
  }

  /** Whether the record is only a line of text and its origin, which spares looking for each spelling of a name. */
  private get isBareText(): boolean {
    const { record } = this;
    const { fieldCount } = record;
    const located = fieldCount === 3 && record.find('@id') >= 0 && record.find('file') >= 0;
    return (fieldCount === 1 || located) && record.find('message') >= 0;
  }

  /** The time of the commonest kind of line, read without decoding or parsing the rest. */
  private openingTime(): number | undefined {
    const { record } = this;
    if (!this.detects) return undefined;
    LOG4J_OPENING.lastIndex = record.slots[record.find('message') + VALUE_START]!;
    const text = LOG4J_OPENING.exec(record.batch.text)?.[1];
    this.spelledTime = text ?? '';
    return text === undefined ? undefined : this.times.read(text);
  }

  /** Depths are asked for in order. */
  private layer(depth: number): Layer | undefined {
    const { record, found } = this;
    if (this.parsed !== record.number) {
      this.depth = 0;
      this.parsed = record.number;
    }
    if (depth < this.depth) return found[depth];
    if (depth === 0) {
      const { field } = this.options;
      const text = field === undefined ? firstOf(record, SPELLINGS.message) : record.text(field);
      found[0] = text ? this.parser.first(text) : undefined;
      if (text?.startsWith('{"') && found[0]?.format !== 'json' && !this.options.own)
        this.report.warnOnce(BROKEN_JSON, `${BROKEN_JSON}: ${excerpt(text)}`);
    } else {
      found[depth] = depth < MAX_LAYERS ? this.parser.next(found[depth - 1]!) : undefined;
    }
    this.depth = depth + 1;
    return found[depth];
  }

  private timeIn(layer: Pick<Layer, 'text' | 'instant'>): number | undefined {
    for (const name of SPELLINGS.time) {
      let text = layer.text(name);
      if (text === undefined) continue;
      if (text.length < 19 && TIME_OF_DAY.test(text)) text = `${firstOf(layer, ['date', 'Date']) ?? ''} ${text}`;
      this.spelledTime = text;
      const instant = layer.instant ?? this.times.read(text);
      if (instant !== undefined) return instant;
      if (this.report.verbose) this.report.warnOnce('unread time', `cannot read the time ${excerpt(text)}`);
    }
    return undefined;
  }

  /** When the record's file was last written, or else now. It settles only the year of a time that has none. */
  private lastWritten(): number {
    const file = this.record.text('file');
    const now = Date.now();
    if (file === undefined) return now;
    let known = this.written.get(file);
    if (!known || now - known.checked > WRITTEN_MS) {
      if (this.written.size > 10_000) this.written.clear();
      known = { at: modifiedAt(file) ?? now, checked: now };
      this.written.set(detached(file), known);
    }
    return known.at;
  }
}

function modifiedAt(file: string): number | undefined {
  try {
    return statSync(file).mtimeMs;
  } catch {
    return undefined;
  }
}
