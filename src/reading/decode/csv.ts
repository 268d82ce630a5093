import type { Report } from '../../base/report.ts';
import { detached, excerpt } from '../../base/text.ts';
import { formatSize, KiB } from '../../base/units.ts';
import type { End, Hold, Stage } from '../../delivery/contracts.ts';
import { Batch } from '../../records/batch.ts';
import { Draft } from '../../records/draft.ts';
import { LogRecord } from '../../records/record.ts';
import { bareJson } from '../formats/layer.ts';
import { LEVEL_WORDS } from '../formats/levels.ts';

const SEPARATORS = [',', ';', '\t', '|'];
const COLUMN_NAME = /^[\p{L}_@#][\p{L}\p{N} _.@#%/()-]{0,59}$/u;
const LOG_COLUMN = /^@?(?:time|timestamp|ts|date|datetime|level|severity|message|msg|status)$/i;
const LEVEL = new RegExp(`^(?:${LEVEL_WORDS})$`);
/** A title or notes may take this many lines above the header. */
const MAX_PREAMBLE = 10;
const MAX_ROW = 512 * KiB;
const MAX_TABLES = 10_000;

export const isCsvName = (path: string): boolean => /\.[ct]sv(?:\.\d+)?(?:\.gz)?$/i.test(path);

export interface CsvOptions {
  /** The input is known to be a table, whatever its columns are called. */
  certain?: boolean | undefined;
  separator?: string | undefined;
}

/** The cells of a row, or undefined if a quoted one goes on in the next line. */
function cellsOf(row: string, separator: string): string[] | undefined {
  if (!row.includes('"')) return row.split(separator);
  const cells: string[] = [];
  for (let at = 0; at <= row.length; ) {
    const opening = row[at] === ' ' ? at + 1 : at;
    let closing = row[opening] === '"' ? row.indexOf('"', opening + 1) : undefined;
    while (closing !== undefined && closing > 0 && row[closing + 1] === '"') closing = row.indexOf('"', closing + 2);
    if (closing === -1) return undefined;
    const next = row.indexOf(separator, closing ?? at);
    const end = next < 0 ? row.length : next;
    const quoted = closing === undefined ? '' : row.slice(opening + 1, closing).replaceAll('""', '"');
    cells.push(quoted + row.slice(closing === undefined ? at : closing + 1, end));
    at = end + separator.length;
  }
  return cells;
}

interface Header {
  line: string;
  separator: string;
  names: string[];
}

/** Unless the input is known to be a table, a header has only plain names, some of them names that logs use. */
function headerIn(line: string, number: number, { certain, separator }: CsvOptions): Header | undefined {
  if (line.length > 16 * KiB) return undefined;
  const splits = (separator ? [separator] : SEPARATORS).map((each) => ({
    line,
    separator: each,
    names: (cellsOf(line, each) ?? []).map((name) => name.trim()),
  }));
  const header = splits.reduce((best, split) => (split.names.length > best.names.length ? split : best));
  const filled = header.names.filter(Boolean);
  if (filled.length < 2 || /^sep=.$/.test(line)) return undefined;
  const plain = filled.every((name) => COLUMN_NAME.test(name) && name.split(' ').length <= 3 && !LEVEL.test(name));
  const doubtful = number > 0 || filled.length < 3 || line.includes(`${header.separator} `);
  const known = filled.filter((name) => LOG_COLUMN.test(name)).length;
  if (certain ? filled.some((name) => /^\d+\b/.test(name)) : !plain || known < (doubtful ? 2 : 1)) return undefined;
  const used = new Set<string>();
  header.names = header.names.map((name, at) => {
    let free = (LOG_COLUMN.test(name) ? name.toLowerCase() : name) || `column${at + 1}`;
    while (used.has(free)) free = `_${free}`;
    used.add(free);
    return free;
  });
  return header;
}

/** Whether one of the first lines of a text is the header of a log's table. */
export function opensWithHeader(text: string): boolean {
  const lines = text.replace(/^\ufeff/, '').split(/\r?\n/, MAX_PREAMBLE);
  return lines.some((line, number) => headerIn(line, number, {}));
}

interface Table {
  header: Header | undefined;
  /** Lines seen with no header yet. */
  lines: number;
  /** A row whose quoted cell is not closed yet. */
  open: (Hold & { record: string; text: string }) | undefined;
}

/** Makes a record of each row under a CSV header. Input that does not open with a header passes untouched. */
export class CsvStage implements Stage {
  private readonly tables = new Map<string | undefined, Table>();

  constructor(
    private readonly options: CsvOptions,
    private readonly report: Report,
  ) {}

  push(batch: Batch): Batch {
    if (this.isSettledText(batch)) return batch;
    const rows: string[] = [];
    for (const record = new LogRecord(batch); record.next(); ) {
      const line = record.text('message');
      const wrapped = line !== undefined && (record.fieldCount === 1 || record.find('@id') >= 0);
      const row = wrapped ? this.row(this.tableOf(record), record, line) : String(record);
      if (row !== undefined) rows.push(row);
    }
    return Batch.of(rows);
  }

  holds(): Hold[] {
    return [...this.tables.values()].flatMap(({ open }) => open ?? []);
  }

  end(end: End): Batch {
    const tables = [...this.tables].filter(([stream, { open }]) => open && !end.keeps(stream));
    return Batch.of(tables.map(([, table]) => this.giveUp(table)));
  }

  /** Whether the batch is more of one input that has proved to be no table. */
  private isSettledText(batch: Batch): boolean {
    if (batch.isEmpty || !batch.ascii(0, 11).startsWith('{"message":')) return true;
    const first = this.tableOf(new LogRecord(batch, 0));
    return !first.header && first.lines >= this.reach && first === this.tableOf(new LogRecord(batch, batch.count - 1));
  }

  private get reach(): number {
    return this.options.certain ? Number.POSITIVE_INFINITY : MAX_PREAMBLE;
  }

  private tableOf(record: LogRecord): Table {
    const stream = record.text('@id')?.replace(/:[^:]*$/, '');
    let table = this.tables.get(stream);
    if (!table) {
      if (this.tables.size >= MAX_TABLES)
        for (const [name, { header }] of this.tables) if (!header) this.tables.delete(name);
      table = { header: undefined, lines: 0, open: undefined };
      this.tables.set(stream && detached(stream), table);
    }
    return table;
  }

  private row(table: Table, record: LogRecord, line: string): string | undefined {
    const { header, open } = table;
    if (!header) {
      const number = table.lines++;
      table.header = number < this.reach ? headerIn(detached(line), number, this.options) : undefined;
      if (table.header) this.report.note(`read a CSV header: ${table.header.names.join(', ')}`);
      else if (!this.options.certain) return String(record);
      else if (table.lines === 1 && line.trim() !== '')
        this.report.warn('the first line is no CSV header; lines above the header stay text');
      return table.header || line.trim() === '' ? this.skip() : String(record);
    }
    if (!open && (line === header.line || line.replaceAll(header.separator, '').trim() === '')) return this.skip();

    const text = open ? `${open.text}\n${line}` : line;
    const cells = open && !line.includes('"') ? undefined : cellsOf(text, header.separator);
    if (open) this.report.count('merged');
    if (!cells) {
      table.open = Object.assign(open ?? { id: record.text('@id'), record: String(record) }, { text });
      return text.length > MAX_ROW ? this.giveUp(table) : undefined;
    }
    table.open = undefined;
    const draft = new Draft(open ? LogRecord.of(open.record) : record).drop('message');
    if (cells.length < header.names.length || cells.slice(header.names.length).some(Boolean)) {
      const problem = `a CSV row does not have the header's ${header.names.length} cells, so it stays text, marked @unparsed`;
      this.report.warnOnce(problem, `${problem}: ${excerpt(text)}`);
      return unparsed(draft, text);
    }
    header.names.forEach((name, at) => {
      const cell = cells[at]!.trim();
      if (cell !== '') draft.add(name, bareJson(name, cell));
    });
    return String(draft);
  }

  private skip(): undefined {
    this.report.count('headers and empty rows');
    return undefined;
  }

  private giveUp(table: Table): string {
    const { record, text } = table.open!;
    table.open = undefined;
    this.report.alert(
      `a quote in a CSV row is not closed within ${formatSize(MAX_ROW)}; the row goes on as text, marked @unparsed`,
    );
    return unparsed(new Draft(LogRecord.of(record)), text);
  }
}

function unparsed(draft: Draft, text: string): string {
  return String(draft.replace('message', JSON.stringify(text)).replace('@unparsed', '"line"'));
}
