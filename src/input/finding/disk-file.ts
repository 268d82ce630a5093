import { type BigIntStats, statSync } from 'node:fs';
import { keyOf } from '../../base/disk/stream-name.ts';
import { errorCode } from '../../base/errors.ts';

/** A regular file, as one `stat` saw it. */
export interface DiskFile {
  readonly path: string;
  /** Device, inode and birth time. Only content can prove that two files with one key are the same. */
  readonly key: string;
  readonly size: number;
  /** Epoch milliseconds of the last write, and of the last write or rename. */
  readonly mtime: number;
  readonly ctime: number;
  /** Changes when it is written to. */
  readonly stamp: string;
}

export function describe(path: string, stats: BigIntStats): DiskFile {
  return {
    path,
    key: keyOf(stats),
    size: Number(stats.size),
    mtime: Number(stats.mtimeNs / 1000n) / 1000,
    ctime: Number(stats.ctimeMs),
    stamp: `${stats.size}:${stats.mtimeNs}`,
  };
}

export const isAbsence = (error: unknown): boolean => ['ENOENT', 'ENOTDIR'].includes(errorCode(error) ?? '');

/** The regular file at a path, through links, if there is one that we may look at. */
export function look(path: string): DiskFile | undefined {
  try {
    const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
    return stats?.isFile() ? describe(path, stats) : undefined;
  } catch {
    return undefined;
  }
}
