// A summary's records as a table or as CSV.

import { Trouble } from '../../base/errors.ts';
import { toNumber } from '../../base/number.ts';
import { harmless } from '../../base/text.ts';
import type { Zone } from '../../base/zone.ts';
import type { Sink, View } from '../../delivery/contracts.ts';
import { Stdout, textSink } from '../../delivery/standard-output.ts';
import { ERASE_LINE } from '../../input/progress.ts';
import { Batch } from '../../records/batch.ts';
import { LogRecord } from '../../records/record.ts';
import { type Picture, screenSink } from './screen.ts';
import { type Row, type TableOptions, tableDrawer } from './table.ts';

export { tableDrawer };

export type RowsOutput = 'auto' | 'table' | 'json' | 'csv';

export interface Grid {
  columns: readonly string[];
  rows: readonly Row[];
}

export interface RowsOptions extends Omit<TableOptions, 'width'>, Omit<Picture, 'draw'> {
  /** The CSV header to give if there is no row. */
  columns?: readonly string[] | undefined;
  /** For rows that come as a stream, perhaps a live one, and may be too many to keep. They have just the `columns`. */
  streams?: { live: boolean } | undefined;
  /** The zone in which to show times. */
  zone?: Zone | undefined;
  /** Rearranges the cells for a terminal. */
  arrange?: ((grid: Grid, width: number) => Grid) | undefined;
}

const MAX_COLUMNS = 1000;
const PAGE_ROWS = 10_000;
/** A time as logkit writes it. */
const UTC_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/;

export const isScreen = (output: RowsOutput, terminal: boolean): boolean =>
  terminal && (output === 'auto' || output === 'table');

/** The sink for a summary's `--output`; undefined for NDJSON. */
export async function rowsSink(
  output: RowsOutput,
  terminal: boolean,
  options: RowsOptions = {},
): Promise<Sink | undefined> {
  if (output === 'csv') return textSink(await csvView(terminal, options));
  if (output !== 'table' && !isScreen(output, terminal)) return undefined;
  const drawTable = await tableDrawer();
  const draw = (batch: Batch, width?: number) => {
    const grid = gridOf(batch, options.zone, options.streams && options.columns);
    const { columns, rows } = (width && options.arrange?.(grid, width)) || grid;
    return drawTable(columns, rows, width ? { ...options, width } : {});
  };
  if (options.streams) {
    const { live } = options.streams;
    if (terminal && live) return screenSink({ draw, preview: () => Batch.empty, scrolls: true });
    return inPages((rows) => (terminal ? ERASE_LINE + draw(rows, process.stdout.columns || 80) : draw(rows)), live);
  }
  if (terminal) return screenSink({ ...options, draw });
  return textSink(options.preview ? { show: (batch) => draw(batch) } : atEnd(draw));
}

/** Draws many rows at a time, so that they line up, and those of a live input whenever it pauses. */
function inPages(draw: (rows: Batch) => string, live: boolean): Sink {
  const stdout = new Stdout();
  let [waiting, count]: [Batch[], number] = [[], 0];
  const print = async () => {
    const rows = Batch.concat(waiting);
    [waiting, count] = [[], 0];
    if (!rows.isEmpty) await stdout.write(draw(rows));
  };
  return {
    async write(batch) {
      waiting.push(batch);
      count += batch.count;
      if (count >= PAGE_ROWS) await print();
    },
    end: print,
    async flush(confirming) {
      if (live) await print();
      await stdout.flush(confirming);
    },
  };
}

/** Draws all the rows at once, so that they line up. */
function atEnd(draw: (rows: Batch) => string): View {
  const batches: Batch[] = [];
  return {
    show(batch) {
      batches.push(batch);
      return '';
    },
    end: () => (batches.length > 0 ? draw(Batch.concat(batches)) : ''),
  };
}

/** Unless given, the columns are the keys of all the records, in the order met. */
function gridOf(batch: Batch, zone: Zone | undefined, given?: readonly string[]): Grid {
  const names = new Set<string>();
  const records: Map<string, string | undefined>[] = [];
  for (const record = new LogRecord(batch); record.next(); ) {
    records.push(new Map(record.fieldSlots().map((slot) => [record.keyAt(slot), record.textAt(slot)])));
    for (const name of records.at(-1)!.keys()) names.add(name);
    if (names.size > MAX_COLUMNS)
      throw new Trouble(`the rows have over ${MAX_COLUMNS} different keys. Use --output json.`);
  }
  const columns = given ?? [...names];
  const cell = (text: string | undefined) =>
    zone && text && UTC_TIME.test(text) && Date.parse(text) ? zone.iso(Date.parse(text)) : text;
  return { columns, rows: records.map((record) => columns.map((column) => cell(record.get(column)))) };
}

async function csvView(terminal: boolean, { columns: emptyHeader, zone, streams }: RowsOptions): Promise<View> {
  const { stringify } = await import('csv-stringify/sync');
  // A spreadsheet runs a cell that starts like a formula, in full-width signs too.
  const inert = (cell = '') =>
    /^\s*[=+\-@＝＋－＠]|^[\t\r\n]/.test(cell) && toNumber(cell) === undefined ? `'${cell}` : cell;
  const csv = (rows: Row[]) => {
    // Where the list separator is a semicolon or a tab, an unquoted one would start a cell.
    const text = stringify(
      rows.map((row) => row.map((cell) => inert(cell))),
      { quoted_match: /[;\t\r]/ },
    );
    return terminal ? harmless(text) : text;
  };
  let header: readonly string[] | undefined;
  return {
    show(batch) {
      const { columns, rows } = gridOf(batch, zone, header ?? (streams && emptyHeader));
      const text = csv(header ? [...rows] : [columns, ...rows]);
      header = columns;
      return text;
    },
    end: () => (header || !emptyHeader ? '' : csv([emptyHeader])),
  };
}
