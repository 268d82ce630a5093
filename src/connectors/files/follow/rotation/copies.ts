// Decides what a file that no generation claims is to the generations that we have. When unsure, it is nothing to them:
// it is then sent whole, which can repeat records but never skips one.

import { inodeOf } from '../../../../base/disk/stream-name.ts';
import type { Content } from '../../content.ts';
import { ANCHOR_BYTES, bears, HEAD_BYTES, headBears, printOf } from '../../fingerprint.ts';
import type { Generation } from '../generation.ts';
import type { SeenFile } from './folder-scan.ts';

/** How long a wanted file that is a true copy of a live one is left alone, in case the live one is truncated next. */
const COPY_WAIT_MS = 60_000;

/** A file that no generation claims, opened. */
export interface NewFile extends SeenFile {
  readonly content: Content;
  readonly head: Buffer;
  /** Whether it was written since its home was first followed. */
  readonly recent: boolean;
}

/** Generations, indexed so that a new file is held only against those that it could be. */
export class Candidates {
  private readonly index = new Map<string, Generation[]>();

  constructor(generations: Iterable<Generation> = []) {
    for (const generation of generations) this.add(generation);
  }

  add(generation: Generation): void {
    for (const key of new Set([generation.home, generation.path, generation.head[2]])) {
      const list = this.index.get(key);
      if (list) list.push(generation);
      else this.index.set(key, [generation]);
    }
  }

  of({ path, from, head }: NewFile): Generation[] {
    const keys = [path, ...from, ...(head.length === HEAD_BYTES ? [printOf(head, 0)[2]] : [])];
    return [...new Set(keys.flatMap((key) => this.index.get(key) ?? []))].filter((generation) =>
      headBears(head, generation.head),
    );
  }
}

/** Whether the new file holds all that was read of a generation that has lost its file. */
export async function succeeds(newFile: NewFile, generation: Generation): Promise<boolean> {
  const { content, mtime, path, key } = newFile;
  if (generation.anchor[1] <= HEAD_BYTES && inodeOf(key) !== inodeOf(generation.key)) {
    // So few bytes could be a banner. They prove nothing of an older file, or of a new one in the old one's place.
    const rotated = newFile.from.includes(generation.home) || newFile.from.includes(generation.path);
    if (!rotated || path === generation.home || Math.floor(mtime) < Math.floor(generation.mtime)) return false;
  }
  return isArchiveOf(newFile, generation) || bears(content, generation.anchor);
}

/** The path of the file that an archive was made from, if its name says so. */
export const packedFrom = (path: string): string | undefined => /^(.*)\.(?:gz|zst)$/s.exec(path)?.[1];

/** Whether it is the archive of a generation that is read to its end, which spares inflating it. */
export function isArchiveOf({ content, mtime }: NewFile, generation: Generation): boolean {
  const whole = !generation.unmeasured && generation.read === generation.size && Math.abs(mtime - generation.mtime) < 1;
  return content.packed && whole && content.claimedSize() === generation.size % 2 ** 32;
}

/** Whether it is a copy of a generation made before the last lines that we saw, as `copytruncate` makes. */
export function isEarlyCopy(newFile: NewFile, generation: Generation): boolean {
  const inTime = newFile.recent && newFile.mtime <= generation.mtime;
  return (
    inTime &&
    newFile.from.includes(generation.home) &&
    newFile.content.claimedSize() < generation.anchor[1] &&
    !newFile.content.broken
  );
}

/**
 * Whether it may be a copy, in the making, of a generation, whose own file is `original`: `maybe` until it has
 * been left alone for `settle` milliseconds, or `yes` for as long as the two exist.
 */
export async function isTwin(
  newFile: NewFile,
  generation: Generation,
  original: Content | undefined,
  settle: number,
): Promise<'yes' | 'maybe' | 'no'> {
  const { content, path, size, ctime, matched } = newFile;
  if (generation.goneAt) return isEarlyCopy(newFile, generation) ? 'maybe' : 'no';
  if (generation.doubtedAt) return 'maybe';
  if (path === generation.home) return 'no';
  if (generation.deleted || packedFrom(path) === generation.path) return 'yes';
  if (!newFile.from.includes(generation.home) || generation.path !== generation.home) return 'no';
  const age = Date.now() - ctime;
  if (original && !content.packed && size > HEAD_BYTES && (!matched || age < COPY_WAIT_MS)) {
    const last = await content.read(size - ANCHOR_BYTES, ANCHOR_BYTES);
    if (await bears(original, printOf(last, size - ANCHOR_BYTES))) return 'yes';
  }
  return age < settle && (content.packed || size < generation.anchor[1] || (await bears(content, generation.anchor)))
    ? 'maybe'
    : 'no';
}
