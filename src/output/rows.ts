// Records that all have the same fields, such as a summary's, as a table or as CSV.

import { toNumber } from '../base/number.ts';
import { harmless } from '../base/text.ts';
import { Batch } from '../pipe/batch.ts';
import type { Sink } from '../pipe/contracts.ts';
import { LogRecord } from '../pipe/record.ts';
import { textSink, type View } from '../pipe/stdio.ts';
import { colours } from './colours.ts';

export type RowsOutput = 'auto' | 'table' | 'json' | 'csv';

/** The sink for a summary's `--output`; undefined for NDJSON. */
export async function rowsSink(output: RowsOutput, terminal: boolean): Promise<Sink | undefined> {
  if (output === 'csv') return textSink(await csvView(terminal));
  return output === 'table' || (output === 'auto' && terminal) ? textSink(await tableView()) : undefined;
}

function cellsOf(batch: Batch, columns: string[]): (string | undefined)[][] {
  const rows = [];
  for (const record = new LogRecord(batch); record.next(); ) rows.push(columns.map((column) => record.text(column)));
  return rows;
}

async function csvView(terminal: boolean): Promise<View> {
  const { stringify } = await import('csv-stringify/sync');
  // A spreadsheet runs a cell that starts like a formula.
  const inert = (cell = '') => (/^\s*[=+\-@]|^[\t\r]/.test(cell) && toNumber(cell) === undefined ? `'${cell}` : cell);
  let columns: string[] | undefined;
  return {
    show(batch) {
      const header = columns ? [] : [new LogRecord(batch, 0).keys()];
      columns ??= header[0]!;
      const text = stringify([...header, ...cellsOf(batch, columns)].map((row) => row.map((cell) => inert(cell))));
      return terminal ? harmless(text) : text;
    },
  };
}

async function tableView(): Promise<View> {
  const batches: Batch[] = [];
  const draw = await tableDrawer();
  return {
    show(batch) {
      batches.push(batch);
      return '';
    },
    end() {
      const all = Batch.concat(batches);
      const columns = all.isEmpty ? [] : new LogRecord(all, 0).keys();
      return all.isEmpty ? '' : draw(columns, cellsOf(all, columns));
    },
  };
}

/** Draws aligned columns: numbers and sizes to the right, fractions rounded, wide characters allowed for. */
export async function tableDrawer(): Promise<(columns: string[], rows: (string | undefined)[][]) => string> {
  const [chalk, { default: width }] = await Promise.all([colours(), import('string-width')]);
  const shown = (cell = '-') => {
    const number = /^-?\d+\.\d{4,}$/.test(cell) ? Number(cell) : undefined;
    return number === undefined
      ? harmless(cell).replace(/[\n\t]/g, ' ')
      : String(Number(Math.abs(number) < 1 ? number.toPrecision(3) : number.toFixed(2)));
  };
  return (columns, rows) => {
    const cells = [columns, ...rows].map((row) => row.map((cell) => shown(cell)));
    const widths = columns.map((_, at) => cells.reduce((most, row) => Math.max(most, width(row[at]!)), 0));
    const numeric = columns.map((_, at) =>
      cells.slice(1).every((row) => /^(?:-|-?[\d.e+-]+ ?[a-zA-Z]{0,3})$/.test(row[at]!)),
    );
    const lines = cells.map((row) =>
      row
        .map((cell, at) => {
          const gap = ' '.repeat(widths[at]! - width(cell));
          return numeric[at] ? gap + cell : cell + gap;
        })
        .join('  ')
        .trimEnd(),
    );
    return `${[chalk.bold(lines[0]), ...lines.slice(1)].join('\n')}\n`;
  };
}
