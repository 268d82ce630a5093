// When files are merged or indexed, and which.
import { KiB, MiB } from '../../../base/units.ts';
import { arrivedAt, HOUR, type Partition, type StoreFile } from '../layout.ts';

/** `running`: beside a writer. `settling`: after its last row. `all`: on request. */
export type Occasion = 'running' | 'settling' | 'all';

/** The most that one merge takes in, before compression. A larger hour keeps several tables. */
const MOST_RAW = 512 * MiB;
/** DuckDB works on 2,048 rows at a time, however long they are. Files of long rows fill a merge this much sooner. */
const LONG_ROWS = { bytes: 4 * KiB, weight: 16 };
/** A lone segment smaller than this is quicker to read as it is, and would save little. */
const LEAST_RAW = 32 * KiB;
/** A smaller table is searched as quickly as its index would be. */
const LEAST_INDEXED = 64 * KiB;
const MOST_FILES = 1000;
/** So many segments are merged while more are coming; `FEW` are merged after a pause. */
const MANY = { files: 128, raw: 256 * MiB };
const FEW = { files: 8, raw: MiB };
const PAUSE_MS = 5000;
/** A past hour that gets nothing for this long is merged whole. */
const CLOSED_MS = 300_000;

export const rawOf = (files: readonly StoreFile[]) => files.reduce((sum, { raw }) => sum + raw, 0);
export const weightOf = ({ raw, rows }: StoreFile): number =>
  raw * (raw > rows * LONG_ROWS.bytes ? LONG_ROWS.weight : 1);
const idleFor = (files: readonly StoreFile[], now: number) =>
  now - files.reduce((latest, file) => Math.max(latest, arrivedAt(file)), 0);

export function isClosed({ start }: Partition, files: readonly StoreFile[], now: number): boolean {
  return now > start + HOUR && idleFor(files, now) > CLOSED_MS;
}

/** The files of a partition that should become one table now, if any. */
export function nextMerge(
  partition: Partition,
  files: readonly StoreFile[],
  occasion: Occasion,
  now: number,
  most = MOST_RAW,
): StoreFile[] {
  const segments = files.filter(({ kind }) => kind === 'segment');
  const whole = occasion === 'all' || isClosed(partition, files, now);
  const due = occasion === 'settling' || idleFor(files, now) > PAUSE_MS ? FEW : MANY;
  if (!whole && segments.length < due.files && rawOf(segments) < due.raw) return [];

  const chosen: StoreFile[] = [];
  let [raw, weight] = [0, 0];
  for (const file of [...segments, ...files.filter(({ kind }) => kind === 'table').sort((a, b) => a.raw - b.raw)]) {
    // A table waits until the rest is half its size, so that a row is rewritten only a few times in its hour.
    const worthIt = whole || file.kind === 'segment' || file.raw <= 2 * raw;
    if (!worthIt || chosen.length === MOST_FILES || (raw > 0 && weight + weightOf(file) > most)) break;
    chosen.push(file);
    raw += file.raw;
    weight += weightOf(file);
  }
  if (chosen.length > 1) return chosen;
  return chosen[0]?.kind === 'segment' && (occasion === 'all' || raw >= LEAST_RAW) ? chosen : [];
}

/** The tables that should get an index of their words now. Beside a writer, that waits until their hour is closed. */
export function unindexed(
  partition: Partition,
  files: readonly StoreFile[],
  occasion: Occasion,
  now: number,
): StoreFile[] {
  if (occasion === 'running' && !isClosed(partition, files, now)) return [];
  return files.filter(({ kind, raw, indexed }) => kind === 'table' && raw >= LEAST_INDEXED && !indexed);
}
