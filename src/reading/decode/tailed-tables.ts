import type { Report } from '../../base/report.ts';
import { detached } from '../../base/text.ts';
import type { End, Hold, Stage } from '../../delivery/contracts.ts';
import { Batch } from '../../records/batch.ts';
import { offsetOf, streamOf } from '../../records/id.ts';
import { LogRecord } from '../../records/record.ts';
import { type CsvOptions, findHeader, isCsvName, TABLE_HEAD } from './csv-header.ts';
import { Table } from './table.ts';

const MAX_STREAMS = 100_000;
const LINE_RECORD = '{"message":';
/** A first line starts at 0, or after a BOM. */
const LAST_FIRST_OFFSET = 3;

/** The first lines of a file, if it is still the one that a stream was read from. */
export type HeadOf = (file: string, stream: string) => string[] | undefined;

/** Makes rows of the lines that `tail` or `spool` has read from a table. All other records pass untouched. */
export class TailedTables implements Stage {
  /** Undefined for a stream that is no table. */
  private readonly streams = new Map<string, Table | undefined>();
  private readonly tables = new Map<string, Table>();

  constructor(
    private readonly options: CsvOptions,
    private readonly headOf: HeadOf,
    private readonly report: Report,
  ) {}

  get hasAny(): boolean {
    return this.tables.size > 0;
  }

  push(batch: Batch): Batch {
    if (batch.isEmpty || (!this.hasAny && this.isOneText(batch))) return batch;
    const rows: string[] = [];
    const record = new LogRecord(batch);
    const tables = Array.from(batch.ends, () => record.next() && this.tableOf(record));
    if (!tables.some(Boolean)) return batch;
    for (record.number = -1; record.next(); ) {
      const table = tables[record.number];
      if (table) table.add(record, rows);
      else rows.push(String(record));
    }
    return Batch.of(rows).from(batch.provenance ?? {});
  }

  holds(): Hold[] {
    return [...this.tables.values()].flatMap((table) => table.holds());
  }

  end({ keeps }: End): Batch {
    return Batch.concat([...this.tables].flatMap(([stream, table]) => (keeps(stream) ? [] : table.end())));
  }

  /** A source gives a file's lines in long runs, so the two ends of a batch usually speak for all of it. */
  private isOneText(batch: Batch): boolean {
    const [first, last] = [new LogRecord(batch, 0), new LogRecord(batch, batch.count - 1)];
    return streamIn(first) === streamIn(last) && !this.tableOf(first);
  }

  private tableOf(record: LogRecord): Table | undefined {
    const stream = streamIn(record);
    if (stream === undefined) return undefined;
    if (this.streams.has(stream)) return this.streams.get(stream);
    if (this.streams.size >= MAX_STREAMS) this.streams.clear();
    const file = record.text('file') ?? '';
    // After a restart the header is far behind, and only the file still has it.
    const lines =
      offsetOf(record.text('@id')!) <= LAST_FIRST_OFFSET ? linesFrom(record, stream) : this.headOf(file, stream);
    const header = findHeader(lines ?? [], { ...this.options, certain: this.options.certain || isCsvName(file) });
    const table = this.tables.get(stream) ?? (header && new Table(header, this.report));
    this.streams.set(detached(stream), table);
    if (table) this.tables.set(detached(stream), table);
    return table;
  }
}

/** Undefined unless the record is a line of text from a source. */
function streamIn(record: LogRecord): string | undefined {
  const id = record.batch.ascii(record.start, record.start + LINE_RECORD.length) === LINE_RECORD && record.text('@id');
  return id ? streamOf(id) : undefined;
}

function linesFrom({ batch, number }: LogRecord, stream: string): string[] {
  const lines: string[] = [];
  for (const record = new LogRecord(batch, number - 1); lines.length < TABLE_HEAD && record.next(); ) {
    if (streamIn(record) !== stream) break;
    lines.push(...detached(record.text('message') ?? '').split('\n', TABLE_HEAD));
  }
  return lines;
}
