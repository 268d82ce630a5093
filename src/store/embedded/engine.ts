import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir, totalmem } from 'node:os';
import { join } from 'node:path';
import type { DuckDBConnection, DuckDBInstance, JS } from '@duckdb/node-api';
import { reason, Trouble } from '../../base/errors.ts';
import { MiB } from '../../base/units.ts';
import { nonce, type StoreFile, Vanished } from './layout.ts';

export class EngineMissing extends Trouble {}

/** A `divisible` statement did not fit. Its caller asks again with fewer files. */
export class OutOfMemory extends Trouble {}

const USUAL_MEMORY = 400 * MiB;

export interface Statement {
  /** Made of constants and numbers only. Paths and users' texts are in `values`. */
  sql: string;
  values?: Record<string, string | string[]>;
  /** Those that it reads. */
  files: readonly StoreFile[];
  signal?: AbortSignal | undefined;
  /** Whether the work can be done in smaller parts. If not, it gets the memory that it needs. */
  divisible?: boolean;
}

type DuckDB = typeof import('@duckdb/node-api');

/** import() would first parse each of the package's files for its exports, which takes a tenth of a second. */
function load(): DuckDB {
  try {
    return createRequire(import.meta.url)('@duckdb/node-api');
  } catch (error) {
    throw new EngineMissing(
      'searching and compacting a store need the optional package @duckdb/node-api, which did not load ' +
        `(${reason(error).split('\n')[0]}). Install logkit again with --include=optional.`,
    );
  }
}

/** DuckDB, in memory, as the reader and writer of Parquet. */
export class Engine {
  private readonly running = new Map<DuckDBConnection, Promise<unknown>>();
  private memory = USUAL_MEMORY;

  private constructor(
    private readonly duckdb: DuckDB,
    private readonly instance: DuckDBInstance,
  ) {}

  /** What does not fit in its memory goes to the folder `spill`, which it makes if it has to. */
  static async start(threads: number, spill = join(tmpdir(), `logkit-${nonce()}${nonce()}`)): Promise<Engine> {
    const duckdb = load();
    const instance = await duckdb.DuckDBInstance.create(':memory:', {
      autoinstall_known_extensions: 'false',
      autoload_known_extensions: 'false',
      enable_external_file_cache: 'false',
      memory_limit: `${USUAL_MEMORY / MiB}MiB`,
      temp_directory: spill,
      threads: String(threads),
    });
    return new Engine(duckdb, instance);
  }

  /** A row group of very long records cannot be read in parts, so the limit on memory doubles until it fits. */
  async rows(statement: Statement): Promise<JS[][]> {
    for (;;) {
      const tried = this.memory;
      try {
        return await this.run(statement);
      } catch (error) {
        if (!(error instanceof OutOfMemory) || statement.divisible || 2 * tried > totalmem()) throw error;
        this.memory = Math.max(this.memory, 2 * tried);
        await this.run({ sql: `SET memory_limit = '${this.memory / MiB}MiB'`, files: [] });
      }
    }
  }

  private async run({ sql, values = {}, files, signal }: Statement): Promise<JS[][]> {
    const connection = await this.instance.connect();
    const interrupt = () => connection.interrupt();
    signal?.addEventListener('abort', interrupt);
    try {
      signal?.throwIfAborted();
      const bound = Object.entries(values).map(([name, value]) => [
        name,
        Array.isArray(value) ? this.duckdb.listValue(value) : value,
      ]);
      const result = connection.runAndReadAll(sql, Object.fromEntries(bound));
      this.running.set(connection, result);
      return (await result).getRowsJS();
    } catch (error) {
      signal?.throwIfAborted();
      if (files.some(({ path }) => !existsSync(path))) throw new Vanished();
      const [problem = ''] = reason(error).split('\n');
      const Failure = problem.includes('Out of Memory') ? OutOfMemory : Trouble;
      throw new Failure(`DuckDB failed on ${files[0]?.path}: ${problem}`);
    } finally {
      signal?.removeEventListener('abort', interrupt);
      this.running.delete(connection);
      connection.closeSync();
    }
  }

  async close(): Promise<void> {
    for (const connection of this.running.keys()) connection.interrupt();
    await Promise.allSettled(this.running.values());
    this.instance.closeSync();
  }
}

/** DuckDB takes every path as a glob. */
export const literalPath = (path: string): string => path.replace(/[*?[]/g, '[$&]');

export const KEY = 'time, stream, position, digest';

/** A subquery for all the rows of some files, copies included, with the columns of a table. */
export function rowsIn(files: readonly StoreFile[]): Omit<Statement, 'signal'> {
  const [tables, segments] = ['table', 'segment'].map((kind) => files.filter((file) => file.kind === kind)) as [
    StoreFile[],
    StoreFile[],
  ];
  const parts: string[] = [];
  const values: Record<string, string[]> = {};
  if (tables.length > 0) {
    values.tables = tables.map(({ path }) => literalPath(path));
    parts.push(`SELECT ${KEY}, arrival, record FROM read_parquet($tables, hive_partitioning = false)`);
  }
  if (segments.length > 0) {
    values.segments = segments.map(({ path }) => literalPath(path));
    const longest = segments.reduce((most, { raw }) => Math.max(most, raw), MiB) + 16;
    parts.push(`
      SELECT ${KEY}, parse_filename(filename)[:19]::BIGINT AS arrival,
        CASE WHEN contains(record, chr(1)) OR contains(record, chr(2))
          THEN replace(replace(record, chr(1), chr(9)), chr(2), chr(13)) ELSE record END AS record
      FROM read_csv($segments, auto_detect = false, header = false, delim = '\t', quote = '', escape = '',
        filename = true, hive_partitioning = false, max_line_size = ${longest}, buffer_size = ${longest},
        columns = {time: 'BIGINT', stream: 'BIGINT', position: 'BIGINT', digest: 'INTEGER', record: 'VARCHAR'})`);
  }
  return { sql: `(${parts.join(' UNION ALL ')})`, values, files };
}
