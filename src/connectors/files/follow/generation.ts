import type { DiskFile } from '../../../input/finding/disk-file.ts';
import type { Content } from '../content.ts';
import { ANCHOR_BYTES, bears, HEAD_BYTES, headBears, type Print, printOf } from '../fingerprint.ts';

/** What the state file keeps of a generation. */
export interface SavedGeneration {
  /** Its number in the journal. Later generations have higher ones. */
  id?: number;
  /** Its name in `@id`; empty until its first record. */
  stream: string;
  /** The path that records carry, and the same with links resolved. Rotation changes neither. */
  file: string;
  home: string;
  /** The file that holds it now. */
  path: string;
  key: string;
  stamp: string;
  mtime: number;
  head: Print;
  anchor: Print;
  /** The most bytes that it is known to have, how many were read, and how many are confirmed. */
  size: number;
  read: number;
  saved: number;
  /** True if it is a gzip file that has not been read to its end, so that `size` is a guess. */
  unmeasured: boolean;
  /** Bytes that went before they were delivered. */
  lost: number;
  /** Epoch milliseconds: since when no file holds it, and since when it has waited for a confirmation. */
  goneAt?: number | undefined;
  waitingSince?: number | undefined;
}

/** One generation of a log: a run of bytes that only grows, followed from file to file as it is rotated. */
export interface Generation extends SavedGeneration {
  id: number;
  /** The stamp at which all its whole lines had been read. */
  drained?: string | undefined;
  /** When it last changed, by our clock. */
  changedAt: number;
  /** Up to here it is read before any later generation. */
  due: number;
  /** It has no name on disk any more, and is read through its descriptor. */
  deleted?: boolean;
  /** Since when its file has not seemed to hold what was read. It is not read until a scan decides. */
  doubtedAt?: number | undefined;
  /** It cannot be opened, or is not wanted by this run's patterns. */
  paused?: boolean;
  /** Bytes of a hole being skipped. */
  hole?: number;
}

export function restore(saved: SavedGeneration, id: number): Generation {
  const drained = saved.saved >= saved.size && !saved.unmeasured ? saved.stamp : undefined;
  return { ...saved, id, read: saved.saved, drained, changedAt: saved.mtime, due: 0 };
}

export function toSaved(generation: Generation): SavedGeneration {
  const { id, stream, file, home, path, key, stamp, mtime, head, anchor } = generation;
  const { size, read, saved, unmeasured, lost, goneAt, waitingSince } = generation;
  return {
    id,
    stream,
    file,
    home,
    path,
    key,
    stamp,
    mtime,
    head,
    anchor,
    size,
    read,
    saved,
    unmeasured,
    lost,
    goneAt,
    waitingSince,
  };
}

export const isReadable = (generation: Generation): boolean =>
  !(generation.goneAt || generation.doubtedAt || generation.paused);

export const hasNews = (generation: Generation): boolean =>
  generation.drained !== generation.stamp && isReadable(generation);

/** Notes what `stat` says of the file that holds a generation. */
export function observe(generation: Generation, { stamp, size, mtime }: DiskFile, packed: boolean): void {
  if (stamp === generation.stamp) return;
  Object.assign(generation, { stamp, mtime, changedAt: Date.now(), unmeasured: packed });
  if (!packed) generation.size = size;
}

/** Whether a file still has the bytes that a generation is known by. If so, it is now known by those up to `size`. */
export async function holds(content: Content, generation: Generation, size: number): Promise<boolean> {
  const start = Math.max(0, size - ANCHOR_BYTES);
  const last = size > generation.anchor[1] && !content.packed ? await content.read(start, size - start) : undefined;
  const head = await content.read(0, HEAD_BYTES);
  if (!headBears(head, generation.head) || !(await bears(content, generation.anchor))) return false;
  // Zeros at the end may yet turn into text.
  if (head.length > generation.head[1] && head.at(-1)) generation.head = printOf(head, 0);
  if (last?.at(-1)) generation.anchor = printOf(last, start);
  return true;
}
