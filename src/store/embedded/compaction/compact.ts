import { open, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { syncFolder } from '../../../base/disk/durable.ts';
import { errorCode } from '../../../base/errors.ts';
import type { Report } from '../../../base/report.ts';
import { Engine, KEY, OutOfMemory, rowsIn } from '../engine.ts';
import {
  arrivalAt,
  checksumOf,
  chunksOf,
  fileName,
  GROUP_RAW,
  indexPath,
  isSound,
  nonce,
  type Partition,
  type StoreFile,
  TEMPORARY,
  Vanished,
  withFiles,
} from '../layout.ts';
import { Reader } from '../reader.ts';
import { buildIndex } from '../words/build.ts';
import { isIndexSound } from '../words/index-file.ts';
import { nextMerge, type Occasion, unindexed, weightOf } from './plan.ts';

/** Merges and indexes what is due in some partitions. Any number of processes can do so at once, or be killed at it. */
export async function compact(
  source: string,
  partitions: readonly Partition[],
  occasion: Occasion,
  report: Report,
  signal?: AbortSignal,
): Promise<void> {
  // One thread keeps the rows in order, and leaves the other cores to writers and readers.
  const engine = await Engine.start(1, join(source, TEMPORARY + nonce()));
  const damaged = new Set<string>();
  let most: number | undefined;
  const mergeOnce = async (partition: Partition, listed: StoreFile[]) => {
    signal?.throwIfAborted();
    const files = nextMerge(
      partition,
      listed.filter(({ path }) => !damaged.has(path)),
      occasion,
      Date.now(),
      most,
    );
    for (const file of files) if (!(await isSound(file, report))) damaged.add(file.path);
    if (files.length === 0 || files.some(({ path }) => damaged.has(path))) return files.length > 0;
    try {
      await merge(engine, partition, files, signal);
    } catch (error) {
      if (!(error instanceof OutOfMemory)) throw error;
      most = files.reduce((sum, file) => sum + weightOf(file), 0) / 2;
    }
    return true;
  };
  const reader = new Reader(engine, report);
  const index = async (partition: Partition, listed: StoreFile[]) => {
    const checked = (file: StoreFile) => ({ ...file, indexed: file.indexed && isIndexSound(file) });
    for (const table of unindexed(partition, occasion === 'all' ? listed.map(checked) : listed, occasion, Date.now()))
      await buildIndex(table, reader, signal);
  };
  try {
    for (const partition of partitions) {
      most = undefined;
      // What arrives meanwhile is left for the next time, or a busy writer would keep this going for ever.
      const latest = arrivalAt(Date.now() + 1);
      const before = (files: StoreFile[]) => files.filter(({ arrival }) => arrival < latest);
      while (await withFiles([partition], (files) => mergeOnce(partition, before(files))));
      await withFiles([partition], (files) => index(partition, before(files)));
    }
  } finally {
    await engine.close();
  }
}

/** The inputs go only once the table is durable, so a crash at any point leaves copies at worst. */
async function merge(engine: Engine, { path }: Partition, files: StoreFile[], signal?: AbortSignal): Promise<void> {
  const temporary = join(path, TEMPORARY + nonce());
  const rawPerRow = files.reduce((sum, { raw }) => sum + raw, 0) / files.reduce((sum, { rows }) => sum + rows, 0);
  const { sql: all, values } = rowsIn(files);
  const repeats = KEY.split(', ').map((column) => `${column} = lag(${column}, 1, -1) OVER ()`);
  // Sorting can spill to disk, which grouping by key could not.
  const sql = String.raw`
    COPY (
      SELECT ${KEY}, arrival, contains(record, '\u') AS escaped, record
      FROM (FROM ${all} ORDER BY ${KEY}, arrival) QUALIFY NOT (${repeats.join(' AND ')})
    ) TO $target (FORMAT parquet, PARQUET_VERSION v2, COMPRESSION zstd, COMPRESSION_LEVEL 1, USE_TMP_FILE false,
      ROW_GROUP_SIZE ${Math.ceil(GROUP_RAW / rawPerRow)})`;
  try {
    const statement = { sql, values: { ...values, target: temporary }, files, signal, divisible: files.length > 1 };
    const rows = Number((await engine.rows(statement))[0]![0]);
    const file = await open(temporary);
    await file.sync().finally(() => file.close());
    const name = fileName({
      kind: 'table',
      arrival: files
        .map(({ arrival }) => arrival)
        .sort()
        .at(-1)!,
      first: Math.min(...files.map(({ first }) => first)),
      last: Math.max(...files.map(({ last }) => last)),
      rows,
      raw: Math.ceil(rows * rawPerRow),
      checksum: await checksumOf(chunksOf(temporary)),
    });
    await rename(temporary, join(path, name));
    await syncFolder(path);
  } catch (error) {
    await rm(temporary, { force: true });
    // Retention, or a drop, has taken the whole partition.
    throw errorCode(error) === 'ENOENT' ? new Vanished() : error;
  }
  for (const file of files) {
    await rm(file.path, { force: true });
    if (file.kind === 'table') await rm(indexPath(file.path), { force: true });
  }
}
