// From events to OpenTelemetry's log entries.
import type { Report } from '../../base/report.ts';
import type { Zone } from '../../base/zone.ts';
import type { Template } from '../../language/template.ts';
import { Event } from '../../reading/event.ts';
import { severity } from '../../reading/levels.ts';
import type { Batch } from '../../records/batch.ts';
import { Draft } from '../../records/draft.ts';
import { membersOf, textOf } from '../../records/fields.ts';
import type { AnyValue, KeyValue, LogEntry } from './messages.ts';

/** Receivers refuse a message that is nested too deeply, so what lies deeper than this goes as JSON text. */
const MAX_DEPTH = 12;

/** The attributes of a resource, each with the fields that can give it. */
const RESOURCE = {
  'service.name': ['service.name', 'service', 'program'],
  'host.name': ['host.name', 'host', 'hostname'],
};

const SEVERITY_NUMBERS = new Map(
  Object.entries({ TRACE: 1, DEBUG: 5, INFO: 9, NOTICE: 10, WARN: 13, ERROR: 17, CRITICAL: 18, FATAL: 21 }).map(
    ([level, number]) => [severity(level), number],
  ),
);

export interface EntryOptions {
  resource: readonly (readonly [name: string, template: Template])[];
  zone: Zone;
}

export interface Item {
  entry: LogEntry;
  /** The JSON of its resource's attributes, which is what groups the entries of a request. */
  resource: string;
  /** The record as it came, for the dead-letter file. */
  record: Buffer;
}

export class EntryMaker {
  private readonly event: Event;

  constructor(
    private readonly options: EntryOptions,
    report: Report,
  ) {
    this.event = new Event({ zone: options.zone }, report);
  }

  make(batch: Batch): Item[] {
    const items: Item[] = [];
    const observedTimeUnixNano = `${Date.now()}000000`;
    for (const event = this.event.open(batch); event.next(); ) {
      const fields = event.written();
      const resource = JSON.stringify(this.takeResource(fields));
      const entry = { observedTimeUnixNano, ...takeOwnParts(fields, event), attributes: keyValuesOf(fields, 0) };
      items.push({ entry, resource, record: batch.line(event.number) });
    }
    return items;
  }

  private takeResource(fields: Draft): KeyValue[] {
    const found = new Map<string, string | undefined>();
    for (const [key, names] of Object.entries(RESOURCE)) {
      const json = names.map((name) => fields.get(name)).find((each) => each?.startsWith('"'));
      found.set(key, textOf(json));
    }
    for (const [key, template] of this.options.resource)
      found.set(key, template.render(this.event, this.options.zone) ?? found.get(key));
    return [...found].flatMap(([key, text]) => {
      if (text === undefined) return [];
      if (textOf(fields.get(key)) === text) fields.drop(key);
      return { key, value: anyValue(JSON.stringify(text), 0) };
    });
  }
}

/** Moves to the entry itself the fields that OTLP has a place for. */
function takeOwnParts(fields: Draft, event: Event): LogEntry {
  const take = (name: string, shape = /(?:)/) => {
    const text = textOf(fields.get(name));
    if (text === undefined || !shape.test(text)) return undefined;
    fields.drop(name);
    return text;
  };
  const id = (names: string[], shape: RegExp) => {
    const hex = names.reduce<string | undefined>((found, name) => found ?? take(name, shape), undefined);
    return hex === undefined ? undefined : Buffer.from(hex, 'hex');
  };
  const instant = event.time() ?? -1;
  // OTLP's times are nanoseconds from 1970, in 64 bits.
  const time = instant > 0 && instant < 2 ** 63 / 1e6 ? take('time') : undefined;
  const finer = /\.\d{3}(\d{1,6})/.exec(time ?? '')?.[1] ?? '';
  const level = take('level');
  const message = take('message');
  const isWhole = message === undefined;
  return {
    timeUnixNano: time && `${Math.floor(instant)}${finer.padEnd(6, '0')}`,
    severityText: level && wellFormed(level),
    severityNumber: level === undefined ? undefined : SEVERITY_NUMBERS.get(severity(level)),
    body: { stringValue: wellFormed(isWhole ? (event.logged() ?? String(event.record)) : message) },
    traceId: id(['trace_id', 'traceId', 'trace.id'], /^[\da-f]{32}$/i),
    spanId: id(['span_id', 'spanId', 'span.id'], /^[\da-f]{16}$/i),
  };
}

/** Half of a surrogate pair has no form in UTF-8, and a receiver may refuse a whole request for one. */
const wellFormed = (text: string) => text.replace(/\p{Surrogate}/gu, '\ufffd');

const keyValuesOf = (fields: Draft, depth: number): KeyValue[] =>
  fields.names().map((name) => ({ key: wellFormed(name), value: anyValue(fields.get(name)!, depth) }));

function anyValue(json: string, depth: number): AnyValue {
  if (json.startsWith('"')) return { stringValue: wellFormed(JSON.parse(json)) };
  if (json === 'null') return {};
  if (json === 'true' || json === 'false') return { boolValue: json === 'true' };
  if (/^-?\d+$/.test(json))
    return json.length < 21 && BigInt.asIntN(64, BigInt(json)) === BigInt(json)
      ? { intValue: json }
      : { stringValue: json };
  if (!/^[[{]/.test(json)) return Number.isFinite(Number(json)) ? { doubleValue: Number(json) } : { stringValue: json };
  if (depth >= MAX_DEPTH) return { stringValue: json };
  return json.startsWith('[')
    ? { arrayValue: { values: membersOf(json).map((member) => anyValue(member, depth + 1)) } }
    : { kvlistValue: { values: keyValuesOf(Draft.of(json), depth + 1) } };
}
