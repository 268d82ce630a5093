// Counts rows without reading their records, where the names of files or the column of times can tell.
import { MiB } from '../../base/units.ts';
import type { TimeRange } from '../../reading/time/instants.ts';
import { KEY, rowsIn } from './engine.ts';
import { HOUR, overlaps, type Partition, type StoreFile, withFiles } from './layout.ts';
import { compare } from './lines.ts';
import { clause, inRange, type Reader } from './reader.ts';
import { readSegment } from './segment.ts';

/** Telling so many keys apart takes little memory. */
const ROWS_A_SET = 500_000;
/** An hour that has only segments, and no more than this in them, is counted here: DuckDB takes long over each file. */
const SMALL_HOUR = MiB / 4;

type Counts = [start: number, rows: number][];

/** The starts of the steps that have rows, with how many. A step can come more than once. */
export function countRows(
  reader: Reader,
  partitions: readonly Partition[],
  range: TimeRange,
  step: number,
  signal?: AbortSignal,
): Promise<Counts> {
  const stepOf = (time: number) => time - (time % step);
  const inOneStep = ({ first, last }: StoreFile) =>
    first >= range.since && last < range.until && stepOf(first) === stepOf(last);

  async function inEngine(files: StoreFile[], columns: string): Promise<Counts> {
    if (files.length === 0) return [];
    const { sql: all, values } = rowsIn(files);
    const sql = `SELECT time - time % ${step}, count(*)
      FROM (SELECT ${columns} FROM ${all} WHERE ${clause(inRange(range))}) GROUP BY 1`;
    return (await reader.engine.rows({ sql, values, files, signal })).map(([start, rows]) => [
      Number(start),
      Number(rows),
    ]);
  }

  async function here(segments: StoreFile[]): Promise<Counts> {
    const pieces = [];
    for (const segment of segments) pieces.push(await readSegment(segment, reader.report));
    const rows = pieces.flat().sort(compare);
    return rows
      .filter(
        (row, at) =>
          row.time >= range.since && row.time < range.until && (at === 0 || compare(rows[at - 1]!, row) !== 0),
      )
      .map(({ time }) => [stepOf(time), 1]);
  }

  return withFiles(partitions, async (listed) => {
    signal?.throwIfAborted();
    const hours = byHour(listed.filter((file) => overlaps(file, range)));
    const { alone, mixed } = byCopies(await reader.sound(hours.filter((files) => !isSmall(files)).flat(), signal));
    const parts = await Promise.all(hours.filter(isSmall).map(here));
    parts.push(alone.filter(inOneStep).map(({ first, rows }) => [stepOf(first), rows]));
    parts.push(
      await inEngine(
        alone.filter((file) => !inOneStep(file)),
        'time',
      ),
    );
    for (const files of mixed) parts.push(await inEngine(files, `DISTINCT ${KEY}`));
    const seen = new Set(listed.map(({ first }) => first - (first % HOUR)));
    for (const partition of partitions) if (!seen.has(partition.start)) reader.checkStillThere(partition);
    return parts.flat();
  });
}

const isSmall = (files: readonly StoreFile[]) =>
  files.every(({ kind }) => kind === 'segment') && files.reduce((sum, { raw }) => sum + raw, 0) <= SMALL_HOUR;

function byHour(files: readonly StoreFile[]): StoreFile[][] {
  const hours = new Map<number, StoreFile[]>();
  for (const file of files) {
    const hour = Math.floor(file.first / HOUR);
    if (!hours.get(hour)?.push(file)) hours.set(hour, [file]);
  }
  return [...hours.values()];
}

/** Parts the tables that can share no row with another file from the rest. Those come in sets that share none. */
function byCopies(files: StoreFile[]): { alone: StoreFile[]; mixed: StoreFile[][] } {
  const [alone, mixed]: [StoreFile[], StoreFile[][]] = [[], []];
  let [reach, rows] = [-1, Number.POSITIVE_INFINITY];
  for (const [at, file] of files.sort((a, b) => a.first - b.first).entries()) {
    const apart = file.first > reach;
    reach = Math.max(reach, file.last);
    if (apart && file.kind === 'table' && file.last < (files[at + 1]?.first ?? Number.POSITIVE_INFINITY)) {
      alone.push(file);
      continue;
    }
    if (apart && rows >= ROWS_A_SET) {
      mixed.push([]);
      rows = 0;
    }
    mixed.at(-1)!.push(file);
    rows += file.rows;
  }
  return { alone, mixed };
}
