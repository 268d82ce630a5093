import { randomBytes } from 'node:crypto';
import type { Report } from '../../base/report.ts';
import { excerpt } from '../../base/text.ts';
import type { Zone } from '../../base/zone.ts';
import type { Template } from '../../language/template.ts';
import { Event, type LogRecord } from '../../reading/event.ts';
import { digestOf, identityOf } from '../../reading/identity.ts';
import type { Batch } from '../../records/batch.ts';
import { Draft } from '../../records/draft.ts';
import type { Fields } from '../../records/fields.ts';

const MAX_ID_BYTES = 512;
const ZONED_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[+-]\d\d:\d\d)$/;
const JSON_STRING = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?/g;
/** The server's own fields, which it refuses inside a document. */
const RESERVED =
  '_(?:id|index|source|type|version|routing|seq_no|primary_term|field_names|ignored|ignored_source|doc_count|tier|size|tsid|ts_routing_hash|nested_path|feature|index_mode|inference_fields|data_stream_timestamp|parent|uid|all)';
const MAY_BE_RESERVED = new RegExp(`"${RESERVED}[".]`);
const IS_RESERVED = new RegExp(`^${RESERVED}(?:$|\\.)`);

export const INDEX_RULE =
  'an index name has up to 255 bytes, no capitals, spaces or any of \\/*?"<>|,#: and does not start with - _ or +';
export const isIndexName = (name: string): boolean =>
  /^(?![-_+]|\.\.?$)[^\s\\/*?"<>|,#:]+$/.test(name) && name === name.toLowerCase() && Buffer.byteLength(name) <= 255;

export interface DocumentOptions {
  index: Template;
  id?: Template | undefined;
  replaceDots?: string | undefined;
  zone: Zone;
}

/** One record's part of a bulk request. */
export interface Document {
  /** Its action and its source, a line each. */
  readonly lines: Buffer;
  /** The record as it came, for the dead-letter file. */
  readonly record: Buffer;
  readonly index: string;
  /** Its `@timestamp`. */
  readonly time: string;
}

/** Decides each record's index, `_id` and source. */
export class DocumentMaker {
  private readonly cursor: Event;
  private readonly run = randomBytes(9).toString('base64url');
  private unnamed = 0;

  constructor(
    private readonly options: DocumentOptions,
    private readonly report: Report,
    private readonly setAside: (record: Buffer, why: string) => void,
  ) {
    this.cursor = new Event({ zone: options.zone }, report);
  }

  make(batch: Batch): Document[] {
    const documents = [];
    for (const cursor = this.cursor.open(batch); cursor.next(); ) {
      const record = batch.line(cursor.number);
      const time = cursor.isoTime() ?? this.now();
      const action = this.action(time);
      if (typeof action === 'string') {
        this.setAside(record, action);
        continue;
      }
      const lines = Buffer.from(`${JSON.stringify(action)}\n${this.source(cursor.record, time)}\n`);
      documents.push({ lines, record, index: action.create._index, time });
    }
    return documents;
  }

  private now(): string {
    this.report.warnOnce('some records have no time that can be read; their @timestamp is the time of sending');
    return new Date().toISOString();
  }

  /** A text says why there is none. */
  private action(time: string): { create: { _index: string; _id: string } } | string {
    const { cursor } = this;
    const { index, id, zone } = this.options;
    const fields: Fields = {
      text: (name) => (name === 'time' || name === '@timestamp' ? time : cursor.text(name)),
      json: (name) => cursor.json(name),
      someValue: (test) => cursor.someValue(test),
    };
    const _index = index.render(fields, zone, (text) => text.toLowerCase());
    if (_index === undefined) return index.explain(fields, zone);
    if (!isIndexName(_index)) return `${excerpt(_index)} is no index: ${INDEX_RULE}`;
    const _id = id ? id.render(fields, zone) : this.idOf(cursor.record);
    if (_id === undefined) return id!.explain(fields, zone);
    if (_id === '' || Buffer.byteLength(_id) > MAX_ID_BYTES) return `an --id must have 1 to ${MAX_ID_BYTES} bytes`;
    return { create: { _index, _id } };
  }

  /** With no `@id`, one that is good for this run still makes our own retries harmless. */
  private idOf(record: LogRecord): string {
    const identity = identityOf(record);
    return identity ? digestOf(identity).toString('base64url').slice(0, 22) : this.run + (this.unnamed++).toString(36);
  }

  private source(record: LogRecord, time: string): string {
    const { replaceDots } = this.options;
    const json = withoutReservedNames(stamped(record, JSON.stringify(time)));
    if (replaceDots === undefined) return json;
    return json.replace(JSON_STRING, (whole, key: string, colon?: string) =>
      colon ? JSON.stringify((JSON.parse(key) as string).split('.').join(replaceDots)) + colon : whole,
    );
  }
}

/** An `@timestamp` that the server can read stays; any other moves to `_@timestamp`. */
function stamped(record: LogRecord, time: string): string {
  const json = record.toString();
  if (record.find('@timestamp') < 0) return `{"@timestamp":${time}${record.fieldCount > 0 ? ',' : ''}${json.slice(1)}`;
  return ZONED_TIME.test(record.text('@timestamp') ?? '') ? json : new Draft(record).add('@timestamp', time).toString();
}

/** `parse` makes such names, as `_id` for a second `id`. They get another underscore. */
function withoutReservedNames(json: string): string {
  if (!MAY_BE_RESERVED.test(json)) return json;
  const draft = Draft.of(json);
  for (const name of draft.names()) if (IS_RESERVED.test(name)) draft.rename(name, `_${name}`);
  return draft.toString();
}
