// The folders and file names of the embedded store, which say what span of time each file holds.
import { createHash, randomBytes, randomInt } from 'node:crypto';
import { createReadStream, lstatSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { errorCode, reason, Trouble } from '../../base/errors.ts';
import type { Report } from '../../base/report.ts';
import { plural } from '../../base/text.ts';
import { DURATION_UNITS, MiB } from '../../base/units.ts';
import type { TimeRange } from '../../reading/time/instants.ts';

export const HOUR = DURATION_UNITS.h;

/** About how much of a table is read at a time, before compression. */
export const GROUP_RAW = 10 * MiB;
/** A statement costs milliseconds, so a quiet source's many small partitions share them. */
export const PARTITIONS_AT_ONCE = 100;

/** The folder of one source's events of one hour. Its rows are the union of its files' rows. */
export interface Partition {
  readonly path: string;
  readonly start: number;
}

/** What a file's name says about it. */
export interface Summary {
  /** Writers add segments, and compaction turns those into tables. */
  readonly kind: 'segment' | 'table';
  /** Names a segment: when it was added, in epoch milliseconds, and six random digits. A table has its latest. */
  readonly arrival: string;
  readonly first: number;
  readonly last: number;
  readonly rows: number;
  /** The size of its rows before compression. */
  readonly raw: number;
  readonly checksum: string;
}

export interface StoreFile extends Summary {
  readonly path: string;
  /** Whether it is a table with an index of its words beside it. */
  readonly indexed: boolean;
}

/** A file was merged away, or deleted, after it was listed. */
export class Vanished extends Error {}

const FILE_NAME = /^(\d{19})-(\d+)-(\d+)-(\d+)-(\d+)-([0-9a-f]{16})-[0-9a-f]{8}\.(tsv|parquet)$/;
export const TEMPORARY = '.tmp-';

const INDEX_ENDING = '.words1';

export const indexPath = (table: string): string => table + INDEX_ENDING;
/** The table that a file is the index of, if it is one. */
export const tableOf = (path: string): string | undefined =>
  path.endsWith(INDEX_ENDING) ? path.slice(0, -INDEX_ENDING.length) : undefined;

export const nonce = (): string => randomBytes(4).toString('hex');
export const arrivalAt = (ms: number, random = randomInt(1e6)): string =>
  String(ms).padStart(13, '0') + String(random).padStart(6, '0');
export const arrivedAt = ({ arrival }: Summary): number => Number(arrival.slice(0, 13));

export function fileName({ kind, arrival, first, last, rows, raw, checksum }: Summary): string {
  return `${[arrival, first, last, rows, raw, checksum, nonce()].join('-')}.${kind === 'table' ? 'parquet' : 'tsv'}`;
}

export function partitionAt(source: string, time: number): Partition {
  const start = time - (time % HOUR);
  return { path: join(source, new Date(start).toISOString().slice(0, 13)), start };
}

/** The names in a folder, in order; none if it is not there. */
export async function namesIn(folder: string): Promise<string[]> {
  try {
    return (await readdir(folder)).sort();
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return [];
    throw new Trouble(`cannot read ${folder}: ${reason(error)}`);
  }
}

/** The partitions in a source's folder that a range touches, oldest first. */
export async function partitionsOf(source: string, { since, until }: TimeRange): Promise<Partition[]> {
  return (await namesIn(source))
    .filter((name) => /^\d{4}-\d\d-\d\dT\d\d$/.test(name))
    .map((name) => ({ path: join(source, name), start: Date.parse(`${name}:00:00Z`) }))
    .filter(({ start }) => start < until && start + HOUR > since);
}

export function filesAmong(partition: Partition, names: readonly string[]): StoreFile[] {
  const indexed = new Set(names.map(tableOf));
  return names.flatMap((name) => {
    const match = FILE_NAME.exec(name);
    if (!match) return [];
    const [first, last, rows, raw] = match.slice(2, 6).map(Number) as [number, number, number, number];
    const kind = match[7] === 'tsv' ? 'segment' : 'table';
    return {
      path: join(partition.path, name),
      kind,
      arrival: match[1]!,
      first,
      last,
      rows,
      raw,
      checksum: match[6]!,
      indexed: indexed.has(name),
    };
  });
}

/**
 * Files that together hold all of a partition's rows. A listing is not atomic: one made during a merge can miss both
 * the new table and its deleted inputs. The next listing then shows a table that this one lacks.
 */
export async function filesOf(partition: Partition): Promise<StoreFile[]> {
  for (let names = await namesIn(partition.path); ; ) {
    const listed = new Set(names);
    const again = await namesIn(partition.path);
    if (again.every((name) => listed.has(name) || !name.endsWith('.parquet'))) return filesAmong(partition, names);
    names = again;
  }
}

export const overlaps = ({ first, last }: { first: number; last: number }, { since, until }: TimeRange): boolean =>
  first < until && last >= since;

export async function checksumOf(chunks: Iterable<Buffer> | AsyncIterable<Buffer>): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of chunks) hash.update(chunk);
  return hash.digest('hex').slice(0, 16);
}

export const chunksOf = (path: string): AsyncIterable<Buffer> => createReadStream(path, { highWaterMark: MiB });

/** Whether a file is as it was written. If not, the report names it. Throws `Vanished` if it has gone. */
export async function isSound(
  file: StoreFile,
  report: Report,
  read: () => Promise<Iterable<Buffer> | AsyncIterable<Buffer>> = async () => chunksOf(file.path),
): Promise<boolean> {
  let problem = 'is damaged';
  try {
    if ((await checksumOf(await read())) === file.checksum) return true;
  } catch (error) {
    if (errorCode(error) === 'ENOENT' && !isLink(file.path)) throw new Vanished();
    problem = `cannot be read (${reason(error)})`;
  }
  const span = [file.first, file.last].map((time) => new Date(time).toISOString()).join(' to ');
  const events = plural(file.rows, 'event');
  report.alert(
    `${file.path} ${problem}, so its ${events} from ${span} are left out. Restore it, or delete it and store them again.`,
  );
  return false;
}

/** A link to nothing is listed for ever, so it must not pass for a file that was merged away. */
const isLink = (path: string) => lstatSync(path, { throwIfNoEntry: false }) !== undefined;

/** Tries again from the start, with a new listing, for as long as a file vanishes under `work`. */
export async function withFiles<T>(
  partitions: readonly Partition[],
  work: (files: StoreFile[]) => Promise<T>,
): Promise<T> {
  for (;;) {
    try {
      return await work((await Promise.all(partitions.map(filesOf))).flat());
    } catch (error) {
      if (!(error instanceof Vanished)) throw error;
    }
  }
}
