import { resolve } from 'node:path';
import { Trouble } from '../../base/errors.ts';
import { type Report, unheard } from '../../base/report.ts';
import { detached, excerpt, plural } from '../../base/text.ts';
import { formatSize } from '../../base/units.ts';
import { Zone } from '../../base/zone.ts';
import type { Stage } from '../../delivery/contracts.ts';
import { readRecords } from '../../input/read-file.ts';
import { Event } from '../../reading/event.ts';
import { SPELLINGS } from '../../reading/formats/layer.ts';
import { groupOf } from '../../reading/value/group.ts';
import { Batch } from '../../records/batch.ts';
import { Draft } from '../../records/draft.ts';
import { BatchWriter } from '../../records/writer.ts';
import { type ChoiceOptions, ChosenEvents } from '../chosen-events.ts';

/** A field of the records, and the column of the table that must have the same value. */
export interface JoinKey {
  field: string;
  column: string;
}

export interface Lookup {
  path: string;
  names: string[];
  /** For each key, the row's other cells, a line each: the place of its name in `names`, a colon, and its JSON. */
  rows: Map<string, string>;
}

/** What a row takes beside its text, with room for the garbage collector. */
const ROW_BYTES = 250;
/** No map holds more. */
const MAX_ROWS = 16_000_000;

/** Some systems write é as one character, and some as two. */
const keyOf = (event: Event, fields: readonly string[]) => groupOf(event, fields).normalize();

const lacksAPart = (key: string) => key.includes('null') && key.split('\n').includes('null');

/** A table of one column has no separator to be known by, so it is read as lines of text. */
const isHeaderOfOne = (event: Event, columns: readonly string[]) =>
  columns.length === 1 && event.logged()?.trim().toLowerCase() === columns[0]!.toLowerCase();

/** Reads a table of CSV or NDJSON. Of rows with one key, the first counts. */
export async function readLookup(
  path: string,
  on: readonly JoinKey[],
  maxMemory: number,
  report: Report,
): Promise<Lookup> {
  const [rows, places, seen] = [new Map<string, string>(), new Map<string, number>(), new Set<string>()];
  const event = new Event({ zone: Zone.utc }, unheard());
  const origin = JSON.stringify(resolve(path));
  const columns = on.map(({ column }) => column);
  let [bytes, repeated, keyless, firstRepeated] = [0, 0, 0, ''];
  for await (const batch of readRecords(path, { report, events: false, csv: { certain: true } })) {
    for (event.open(batch); event.next(); ) {
      const { record } = event;
      const slots = record
        .fieldSlots()
        .filter((slot) => !record.keyAt(slot).startsWith('@') && record.jsonAt(slot) !== origin);
      const names = slots.map((slot) => record.keyAt(slot));
      if (rows.size + keyless === 0 && isHeaderOfOne(event, columns)) {
        columns[0] = 'message';
        continue;
      }
      if (rows.size === 0) {
        for (const name of names) if (seen.size < 20) seen.add(name);
        for (const [at, column] of columns.entries())
          if (!names.includes(column))
            columns[at] = names.find((name) => name.toLowerCase() === column.toLowerCase()) ?? column;
      }
      const key = keyOf(event, columns);
      if (lacksAPart(key)) keyless++;
      else if (rows.has(key)) firstRepeated = repeated++ === 0 ? excerpt(key.replaceAll('"', '')) : firstRepeated;
      else {
        const cells = names.flatMap((name, at) => {
          if (columns.includes(name)) return [];
          if (!places.has(name)) places.set(detached(name), places.size);
          return `${places.get(name)}:${record.jsonAt(slots[at]!)}`;
        });
        const row = cells.join('\n');
        rows.set(detached(key), detached(row));
        bytes += ROW_BYTES + 2 * (key.length + row.length);
      }
    }
    if (bytes > maxMemory || rows.size > MAX_ROWS)
      throw new Trouble(
        `${path} needs over ${formatSize(maxMemory)} of memory, or has over ${plural(MAX_ROWS, 'row')}. Keep fewer of its columns with select, or raise --max-memory.`,
      );
  }
  if (rows.size === 0 && keyless > 0)
    throw new Trouble(
      `no row of ${path} has ${columns.join(' and ')}. Its columns are ${[...seen].join(', ')}; name one as --on ${on[0]!.field}=COLUMN.`,
    );
  if (keyless > 0) report.warn(`left out ${plural(keyless, 'row')} of ${path} with no ${columns.join(' or no ')}`);
  if (repeated > 0)
    report.warn(
      `left out ${plural(repeated, 'row')} of ${path} whose key an earlier row has, such as ${firstRepeated}`,
    );
  return { path, names: [...places.keys()], rows };
}

export interface JoinOptions extends ChoiceOptions {
  on: readonly JoinKey[];
  onlyMatching: boolean;
}

/** Adds to each record the cells of its row. A cell never takes the place of something that the event has. */
export function joinStage({ path, names, rows }: Lookup, options: JoinOptions, report: Report): Stage {
  const fields = options.on.map(({ field }) => field);
  const chosen = new ChosenEvents(options, fields, report);
  const writer = new BatchWriter();
  const keys = names.map((name) => `,${JSON.stringify(name)}:`);
  // A column named date would otherwise become the time of the event.
  const meanings = names.map((name) => Object.entries(SPELLINGS).find(([, all]) => all.includes(name))?.[0] ?? name);
  let [matched, unmatched] = [0, 0];

  const write = (event: Event, row: string) => {
    const { record } = event;
    let [added, draft]: [string, Draft | undefined] = ['', undefined];
    for (const cell of row === '' ? [] : row.split('\n')) {
      const colon = cell.indexOf(':');
      const [place, json] = [Number(cell.slice(0, colon)), cell.slice(colon + 1)];
      const own = event.json(meanings[place]!);
      if (own === json) continue;
      if (own === undefined && !draft) added += keys[place] + json;
      else {
        draft ??= Draft.of(`${String(record).slice(0, -1)}${added}}`);
        draft.offer(own === undefined || own === 'null' ? names[place]! : `_${names[place]}`, json);
      }
    }
    if (draft) return writer.record(String(draft));
    writer.copy(record.start, record.end - 2);
    writer.text(`${added}}\n`);
  };

  return {
    push(batch) {
      writer.open(batch);
      const kept = chosen.visit(batch, (event) => {
        const row = rows.get(keyOf(event, fields));
        if (row !== undefined) {
          matched++;
          write(event, row);
          return true;
        }
        unmatched++;
        if (!options.onlyMatching) writer.keep(event.record);
        return !options.onlyMatching;
      });
      report.count('dropped', batch.count - kept);
      return writer.take();
    },
    end() {
      chosen.finish();
      report.count('unmatched', unmatched);
      if (matched === 0 && unmatched > 0) report.warn(`no record has its ${fields.join(' and ')} in ${path}`);
      return Batch.empty;
    },
  };
}
