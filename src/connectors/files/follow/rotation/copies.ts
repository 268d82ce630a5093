// Decides what a file that no track claims is to the tracks that we have. When unsure, it is nothing to them:
// it is then sent whole, which can repeat records but never skips one.

import { inodeOf } from '../../../../input/finding/disk-file.ts';
import type { Content } from '../../content.ts';
import { ANCHOR_BYTES, bears, HEAD_BYTES, headBears, printOf } from '../../fingerprint.ts';
import type { Track } from '../generation.ts';
import type { Sighting } from './folder-scan.ts';

/** How long a wanted file that is a true copy of a live one is left alone, in case the live one is truncated next. */
const COPY_WAIT_MS = 60_000;

/** A file that no track claims, opened. */
export interface Stranger extends Sighting {
  readonly content: Content;
  readonly head: Buffer;
  /** Whether it was written since its home was first followed. */
  readonly recent: boolean;
}

/** Tracks, indexed so that a stranger is held only against those that it could be. */
export class Candidates {
  private readonly index = new Map<string, Track[]>();

  constructor(tracks: Iterable<Track> = []) {
    for (const track of tracks) this.add(track);
  }

  add(track: Track): void {
    for (const key of new Set([track.home, track.path, track.head[2]])) {
      const list = this.index.get(key);
      if (list) list.push(track);
      else this.index.set(key, [track]);
    }
  }

  of({ path, from, head }: Stranger): Track[] {
    const keys = [path, ...from, ...(head.length === HEAD_BYTES ? [printOf(head, 0)[2]] : [])];
    return [...new Set(keys.flatMap((key) => this.index.get(key) ?? []))].filter((track) =>
      headBears(head, track.head),
    );
  }
}

/** Whether the stranger holds all that was read of a track that has lost its file. */
export async function succeeds(stranger: Stranger, track: Track): Promise<boolean> {
  const { content, mtime, path, key } = stranger;
  if (track.anchor[1] <= HEAD_BYTES && inodeOf(key) !== inodeOf(track.key)) {
    // So few bytes could be a banner. They prove nothing of an older file, or of a new one in the old one's place.
    const rotated = stranger.from.includes(track.home) || stranger.from.includes(track.path);
    if (!rotated || path === track.home || Math.floor(mtime) < Math.floor(track.mtime)) return false;
  }
  return isArchiveOf(stranger, track) || bears(content, track.anchor);
}

/** Whether it is the gzip of a track that is read to its end, which spares inflating it. */
export function isArchiveOf({ content, mtime }: Stranger, track: Track): boolean {
  const whole = !track.unmeasured && track.read === track.size && Math.abs(mtime - track.mtime) < 1;
  return content.packed && whole && content.claimedSize() === track.size % 2 ** 32;
}

/** Whether it is a copy of a track made before the last lines that we saw, as `copytruncate` makes. */
export function isEarlyCopy(stranger: Stranger, track: Track): boolean {
  const inTime = stranger.recent && stranger.mtime <= track.mtime;
  return (
    inTime &&
    stranger.from.includes(track.home) &&
    stranger.content.claimedSize() < track.anchor[1] &&
    !stranger.content.broken
  );
}

/**
 * Whether it may be a copy, in the making, of a track, whose own file is `original`: `maybe` until it has
 * been left alone for `settle` milliseconds, or `yes` for as long as the two exist.
 */
export async function isTwin(
  stranger: Stranger,
  track: Track,
  original: Content | undefined,
  settle: number,
): Promise<'yes' | 'maybe' | 'no'> {
  const { content, path, size, ctime, matched } = stranger;
  if (track.goneAt) return isEarlyCopy(stranger, track) ? 'maybe' : 'no';
  if (track.doubtedAt) return 'maybe';
  if (path === track.home) return 'no';
  if (track.deleted || path === `${track.path}.gz`) return 'yes';
  if (!stranger.from.includes(track.home) || track.path !== track.home) return 'no';
  const age = Date.now() - ctime;
  if (original && !content.packed && size > HEAD_BYTES && (!matched || age < COPY_WAIT_MS)) {
    const last = await content.read(size - ANCHOR_BYTES, ANCHOR_BYTES);
    if (await bears(original, printOf(last, size - ANCHOR_BYTES))) return 'yes';
  }
  return age < settle && (content.packed || size < track.anchor[1] || (await bears(content, track.anchor)))
    ? 'maybe'
    : 'no';
}
