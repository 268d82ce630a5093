import { existsSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { Report } from '../../base/report.ts';
import type { TimeRange } from '../../reading/time/instants.ts';
import type { Scan } from '../store.ts';
import { type Engine, KEY, literalPath } from './engine.ts';
import { GROUP_RAW, isSound, type Partition, type StoreFile } from './layout.ts';
import { parseRows, type Row } from './lines.ts';

/** A row group: the part of a table that is read at a time. */
export interface Group {
  /** The numbers of its first and last rows in the table. */
  readonly from: number;
  readonly to: number;
  readonly first: number;
  readonly last: number;
}

/** Conditions on a table's rows, all of which must hold. */
export interface Where {
  readonly terms: readonly string[];
  readonly values?: Record<string, string>;
}

const MAX_LITERALS = 16;
const MAX_PATTERN = 2000;
const MAX_CHECKED = 50_000;
const TABLE = 'read_parquet($table, hive_partitioning = false, file_row_number = true)';

export function inRange({ since, until }: TimeRange): string[] {
  const bounds = [
    Number.isFinite(since) && `time >= ${Math.ceil(since)}`,
    Number.isFinite(until) && `time < ${Math.ceil(until)}`,
  ];
  return bounds.filter((bound) => bound !== false);
}

export function narrowedBy({ literals = [], pattern }: Scan): Where {
  const values: Record<string, string> = {};
  const holds = (text: string) => {
    const name = `text${Object.keys(values).length}`;
    values[name] = text.toLowerCase();
    return `contains(${/[a-z]/i.test(text) ? 'lower(record)' : 'record'}, $${name})`;
  };
  const lists = literals.filter((texts) => texts.length > 0 && texts.length <= MAX_LITERALS).slice(0, 4);
  const needs = lists.map((texts) => `(${texts.map(holds).join(' OR ')})`);
  if (pattern && pattern.length <= MAX_PATTERN) {
    values.pattern = pattern;
    needs.push("regexp_matches(record, $pattern, 'i')");
  }
  return { terms: needs.length > 0 ? [`(escaped OR ${needs.join(' AND ')})`] : [], values };
}

export const clause = (terms: readonly string[]) => terms.join(' AND ') || 'true';

/** Reads the files of a store through DuckDB. Each method throws `Vanished` if its file has gone. */
export class Reader {
  private readonly checked = new Set<string>();

  constructor(
    readonly engine: Engine,
    readonly report: Report,
  ) {}

  /** Parquet, as DuckDB writes it, has no checksums, and a changed bit could pass for data. */
  async isSound(file: StoreFile): Promise<boolean> {
    const version = `${file.path} ${statSync(file.path, { throwIfNoEntry: false })?.ctimeMs}`;
    if (this.checked.has(version)) return true;
    if (!(await isSound(file, this.report))) return false;
    if (this.checked.size >= MAX_CHECKED) this.checked.clear();
    this.checked.add(version);
    return true;
  }

  /** Oldest first; none if the table is damaged. */
  async groups(table: StoreFile, signal?: AbortSignal): Promise<Group[]> {
    if (!(await this.isSound(table))) return [];
    if (table.raw <= GROUP_RAW) return [{ from: 0, to: table.rows - 1, first: table.first, last: table.last }];
    const sql = `SELECT row_group_num_rows, stats_min_value, stats_max_value FROM parquet_metadata($table)
      WHERE path_in_schema = 'time' ORDER BY row_group_id`;
    let rows = 0;
    return (await this.ask(table, sql, {}, signal)).map(([count, first, last]) => {
      const from = rows;
      rows += Number(count);
      return { from, to: rows - 1, first: Number(first), last: Number(last) };
    });
  }

  /** DuckDB hands a group over as one text, since a call for each value would cost more than all the rest. */
  async rows(table: StoreFile, { from, to }: Group, where: Where, signal?: AbortSignal): Promise<Row[]> {
    const sql = `SELECT encode(string_agg(concat_ws(chr(9), ${KEY}, record), chr(10)) || chr(10)) FROM ${TABLE}
      WHERE ${clause([`file_row_number BETWEEN ${from} AND ${to}`, ...where.terms])}`;
    const bytes = (await this.ask(table, sql, where.values, signal))[0]?.[0];
    return bytes instanceof Uint8Array ? parseRows(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)) : [];
  }

  /** The records of a group, each with its newline, in any order. */
  async records(table: StoreFile, { from, to }: Group, signal?: AbortSignal): Promise<Buffer> {
    const sql = `SELECT encode(string_agg(record, chr(10)) || chr(10)) FROM ${TABLE}
      WHERE file_row_number BETWEEN ${from} AND ${to}`;
    const bytes = (await this.ask(table, sql, {}, signal))[0]![0] as Uint8Array;
    return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  /** Says so if a partition that a question has listed was deleted before all of it was read. */
  checkStillThere({ path, start }: Partition): void {
    if (existsSync(path)) return;
    const hour = new Date(start).toISOString();
    this.report.alert(
      `overtaken ${dirname(path)}`,
      `the answer is not whole: retention or a drop deleted events of ${basename(dirname(path))} while it was being read, ` +
        `among them those of the hour from ${hour}. Ask again for what is left.`,
    );
  }

  /** Those of some groups that have a wanted row, found in one pass on all cores. */
  async probe(table: StoreFile, groups: readonly Group[], where: Where, signal?: AbortSignal): Promise<Group[]> {
    if (groups.length === 0) return [];
    const numbers = groups.flatMap(({ from, to }) => [from, to]);
    const among = `file_row_number BETWEEN ${Math.min(...numbers)} AND ${Math.max(...numbers)}`;
    const sql = `SELECT min(file_row_number), max(file_row_number) FROM ${TABLE}
      WHERE ${clause([among, ...where.terms])} GROUP BY file_row_number // 2048`;
    const spans = await this.ask(table, sql, where.values, signal);
    return groups.filter(({ from, to }) => spans.some(([least, most]) => Number(least) <= to && Number(most) >= from));
  }

  /** The names of the segments, from `floor` on, whose rows a table holds. */
  async arrivals(table: StoreFile, floor: string): Promise<string[]> {
    if (!(await this.isSound(table))) return [];
    const sql = `SELECT DISTINCT arrival FROM ${TABLE} WHERE arrival >= $floor::BIGINT`;
    return (await this.ask(table, sql, { floor })).map(([arrival]) => String(arrival));
  }

  /** Those of some tables that have no wanted row. */
  async lacking(tables: readonly StoreFile[], where: Where, signal?: AbortSignal): Promise<StoreFile[]> {
    const files = await this.sound(tables, signal);
    if (files.length === 0) return [];
    const sql = `SELECT DISTINCT parse_filename(filename) FROM read_parquet($tables, hive_partitioning = false, filename = true)
      WHERE ${clause(where.terms)}`;
    const values = { ...where.values, tables: files.map(({ path }) => literalPath(path)) };
    const having = new Set((await this.engine.rows({ sql, values, files, signal })).flat());
    return files.filter(({ path }) => !having.has(basename(path)));
  }

  /** Those of some files that are not damaged. */
  async sound(files: readonly StoreFile[], signal?: AbortSignal): Promise<StoreFile[]> {
    const sound = [];
    for (const file of files) {
      signal?.throwIfAborted();
      if (await this.isSound(file)) sound.push(file);
    }
    return sound;
  }

  private ask(table: StoreFile, sql: string, values: Where['values'], signal?: AbortSignal) {
    return this.engine.rows({ sql, values: { ...values, table: literalPath(table.path) }, files: [table], signal });
  }
}
