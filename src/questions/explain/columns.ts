// Reads sampled records into a column for each field.
import type { Event } from '../../reading/event.ts';
import { type Layer, SPELLINGS } from '../../reading/formats/layer.ts';
import { sameness } from '../../reading/value/group.ts';
import { Batch } from '../../records/batch.ts';
import { textOf } from '../../records/fields.ts';
import { patternsOf, shapeOf } from '../message-patterns.ts';
import { type Counts, evidence } from './evidence.ts';
import type { Sampled } from './sample.ts';

export const MAX_FIELDS = 200;
const MAX_NESTING = 4;
const BATCH_RECORDS = 1000;
/** These are read by what they mean, whatever a log calls them. */
const SPELLED = new Set([...SPELLINGS.level, ...SPELLINGS.message]);
const PAIR = '[\\w.-]+=(?:"[^"]*"|[^\\s"]*)';
const PAIRS = new RegExp(`(?<![\\w.-])${PAIR}(?: +${PAIR})*`, 'g');
/** A shape of message is taken out of its pattern if this much evidence says that it matches more often than the rest. */
const APART = 12;

/** One field of all the sampled records. Each record has a code, which is the place of its value in `values`. */
export class Column {
  /** As JSON. Code 0 stands for a record that lacks the field. */
  values = ['null'];
  readonly codes: Int32Array;
  /** Whether it holds paths, whose query strings are left off. */
  cutsQueries = false;
  private readonly known = new Map([['null', 0]]);

  constructor(
    readonly field: string,
    size: number,
  ) {
    this.codes = new Int32Array(size);
  }

  set(row: number, json: string): void {
    const query = json.charCodeAt(1) === 0x2f && json.charCodeAt(0) === 0x22 ? json.indexOf('?') : -1;
    if (query > 0) this.cutsQueries = true;
    const value = sameness(query > 0 ? `${json.slice(0, query)}"` : json);
    let code = this.known.get(value);
    if (code === undefined) {
      code = this.values.push(value) - 1;
      this.known.set(value, code);
    }
    this.codes[row] = code;
  }
}

export interface Columns {
  columns: Column[];
  /** Whether there were more fields than can be weighed. */
  overflowed: boolean;
}

/** Nested fields get dotted names, and `message` holds the pattern of each message. The first `matching` records match. */
export function columnsOf(
  records: readonly Sampled[],
  matching: number,
  event: Event,
  wanted: (field: string) => boolean,
): Columns {
  const columns = new Map<string, Column | undefined>();
  let [count, row, overflowed] = [0, 0, false];

  const put = (field: string, json: string | undefined, depth = 0): void => {
    if (json === undefined) return;
    if (json.charCodeAt(0) === 0x7b && depth < MAX_NESTING) {
      for (const name of Object.keys(JSON.parse(json)).slice(0, MAX_FIELDS))
        if (!SPELLED.has(`${field}.${name}`)) put(`${field}.${name}`, event.json(`${field}.${name}`), depth + 1);
      return;
    }
    let column = columns.get(field);
    if (!column) {
      if (columns.has(field)) return;
      const weighed = wanted(field);
      overflowed ||= weighed && count === MAX_FIELDS;
      if (weighed && count === MAX_FIELDS) return;
      if (weighed) count++;
      column = weighed ? new Column(field, records.length) : undefined;
      columns.set(field, column);
    }
    column?.set(row, json);
  };

  const [withMessage, withFile] = [wanted('message'), wanted('file')];
  for (let from = 0; from < records.length; from += BATCH_RECORDS) {
    const lines = records.slice(from, from + BATCH_RECORDS).map(({ line }) => line);
    for (event.open(new Batch(Buffer.from(lines.join(''), 'latin1'))); event.next(); row++) {
      const { record } = event;
      for (const slot of record.fieldSlots()) {
        const name = record.keyAt(slot);
        if (!SPELLED.has(name)) put(name, record.jsonAt(slot));
      }
      const layers = event.layers();
      for (const layer of layers) {
        for (const name of layer.keys()) {
          if (SPELLED.has(name) || name === 'time') continue;
          // Only the event knows which value a name has that comes twice.
          put(name, columns.get(name)?.codes[row] ? event.json(name) : layer.json(name));
        }
      }
      put('level', event.json('level'));
      if (withMessage) put('message', proseOf(event, layers.at(-1)));
      if (withFile && record.find('file') < 0) put('file', JSON.stringify(records[row]!.file ?? null));
    }
  }
  const all = [...columns.values()].flatMap((column) => column ?? []);
  return {
    columns: all.map((column) => (column.field === 'message' ? asPatterns(column, matching) : column)),
    overflowed,
  };
}

/** The JSON of an event's words, less the pairs that are weighed as fields. An access log has no words. */
function proseOf(event: Event, last: Layer | undefined): string | undefined {
  const message = event.message();
  if (!message || (last && !last.wraps && last.format !== 'kv')) return undefined;
  const end = message.indexOf('\n');
  const line = end < 0 ? message : message.slice(0, end);
  const inside = (pairs: string, at: number) => (at > 0 && at + pairs.length < line.length ? '0' : '');
  const words = last?.format === 'kv' ? line.replace(PAIRS, inside) : line;
  // With every number the same, most messages are one that has been shaped already.
  return words.trim() === '' ? undefined : JSON.stringify(words.replace(/\d+/g, '0'));
}

function asPatterns({ values, codes }: Column, matching: number): Column {
  const shapes = values.map((json) => shapeOf(textOf(json) ?? ''));
  const patterns = patternsOf([...new Set(shapes.slice(1))]);
  const countsBy = (keyOf: (code: number) => string | undefined) => {
    const counts = new Map<string | undefined, Counts>();
    for (const [row, code] of codes.entries()) {
      const key = keyOf(code);
      if (!counts.has(key)) counts.set(key, { matching: 0, rest: 0 });
      counts.get(key)![row < matching ? 'matching' : 'rest']++;
    }
    return counts;
  };
  const [ofShape, ofPattern] = [countsBy((code) => shapes[code]), countsBy((code) => patterns.get(shapes[code]!))];
  // A pattern may have a variable where the one word stands that matters, as in `lookup failed` among other lookups.
  const recoded = shapes.map((shape, code) => {
    if (code === 0) return 'null';
    const pattern = patterns.get(shape);
    const apart = evidence(ofShape.get(shape)!, ofPattern.get(pattern)!) >= APART;
    return JSON.stringify(apart ? patternsOf([shape]).get(shape) : pattern);
  });
  const column = new Column('message', codes.length);
  for (const [row, code] of codes.entries()) column.set(row, recoded[code]!);
  return column;
}
