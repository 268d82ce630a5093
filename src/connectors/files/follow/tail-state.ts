import type { Report } from '../../../base/report.ts';
import { plural } from '../../../base/text.ts';
import type { StateFormat } from '../../../delivery/state-file.ts';
import type { Wanted } from '../../../input/finding/finder.ts';
import { streamName } from '../fingerprint.ts';
import { restore, type SavedTrack, type Track, toSaved } from './generation.ts';
import type { Home, Survey } from './rotation/folder-scan.ts';

export const TAIL_STATE: StateFormat = { name: 'tail', version: 1 };

/** A file that is gone is remembered for a day, in case it comes back; beyond the newest thousand, for a minute. */
const REMEMBER = { ms: 86_400_000, count: 1000, leastMs: 60_000 };

/** What `status` needs of a run's options, to see the files as that run does. */
export interface Settings {
  wanted: Wanted;
  encoding: string;
  ignoreOlder?: number | undefined;
}

export interface TailState extends Settings {
  lookedAt: number | undefined;
  homes: [path: string, home: Home][];
  tracks: SavedTrack[];
  /** Bytes lost from tracks that have been forgotten. */
  lostEarlier: number;
  problems: [path: string, why: string][];
}

/** All that `tail` knows of its files: how far each is read and confirmed, and what was lost. */
export class Ledger {
  /** Oldest first. */
  readonly tracks: Set<Track>;
  readonly homes: Map<string, Home>;
  lookedAt: number | undefined;
  lostEarlier: number;
  /** Set when a track is added, moved or lost, and cleared by whoever saves. */
  changed = true;
  private problems: TailState['problems'] = [];
  private readonly streams: Set<string>;
  /** Tracks that were at their homes when the last run ended, until the first scans have found them again. */
  private readonly awaited: Set<Track>;

  constructor(
    private readonly settings: Settings,
    state?: TailState,
  ) {
    this.tracks = new Set(state?.tracks.map(restore));
    this.homes = new Map(state?.homes);
    this.lookedAt = JSON.stringify(state?.wanted) === JSON.stringify(settings.wanted) ? state?.lookedAt : undefined;
    this.lostEarlier = state?.lostEarlier ?? 0;
    this.streams = new Set(state?.tracks.map(({ stream }) => stream));
    this.awaited = new Set([...this.tracks].filter(({ goneAt, path, home }) => !goneAt && path === home));
  }

  add(track: Track): void {
    this.tracks.add(track);
    this.changed = true;
  }

  /** Gives a track its name in `@id`, which no other that we know of has. */
  name(track: Track, head: Buffer): void {
    track.stream = streamName(track.key, head, (name) => this.streams.has(name));
    this.streams.add(track.stream);
  }

  /** Notes that only so many bytes of a track are left on disk, and reports any beyond them that were not read. */
  shrink(track: Track, size: number, report: Report): void {
    const lost = track.size - Math.max(size, track.read);
    if (lost > 0) {
      track.lost += lost;
      report.status = 1;
      const range = `bytes ${track.size - lost} to ${track.size}`;
      report.warn(
        `lost ${plural(lost, 'byte')} of ${track.file} (${range}): truncated or deleted before delivery, and no copy has them`,
      );
    }
    track.size = Math.min(track.size, Math.max(size, track.goneAt && size === 0 ? track.read : 0));
    track.read = Math.min(track.read, track.size);
    track.saved = Math.min(track.saved, track.size);
    this.changed = true;
  }

  /**
   * After a scan: reports the loss of tracks gone since `certainBefore`, and forgets what is long gone.
   * True if another loss may yet turn out to be a move.
   */
  account(survey: Survey, certainBefore: number, report: Report): boolean {
    const now = Date.now();
    let undecided = false;
    const gone = [];
    for (const track of this.tracks) {
      if (track.saved < track.size && !track.goneAt) track.waitingSince ??= now;
      if (!track.goneAt) this.awaited.delete(track);
      else if (track.paused || (track.read >= track.size && !this.awaited.has(track))) gone.push(track);
      else if (track.goneAt > certainBefore) undecided = true;
      else this.mourn(track, report);
    }
    gone.sort((a, b) => b.goneAt! - a.goneAt!);
    for (const [rank, track] of gone.entries()) {
      if (now - track.goneAt! < (rank < REMEMBER.count ? REMEMBER.ms : REMEMBER.leastMs)) continue;
      this.lostEarlier += track.lost;
      this.tracks.delete(track);
      this.streams.delete(track.stream);
      this.changed = true;
    }
    const used = new Set([...this.tracks, ...survey.sightings.values()].map(({ home }) => home));
    for (const path of this.homes.keys()) if (!used.has(path)) this.homes.delete(path);
    this.problems = [...survey.problems].slice(0, 1000);
    return undecided;
  }

  toState(): TailState {
    const { wanted, encoding, ignoreOlder } = this.settings;
    const { lookedAt, lostEarlier, problems } = this;
    return {
      wanted,
      encoding,
      ignoreOlder,
      lookedAt,
      homes: [...this.homes],
      tracks: [...this.tracks].map(toSaved),
      lostEarlier,
      problems,
    };
  }

  private mourn(track: Track, report: Report): void {
    if (this.awaited.delete(track)) {
      const gap = `anything written to it after byte ${track.size} is lost`;
      report.warn(`${track.file} was truncated or deleted since the last run, and no copy is beside it; ${gap}`);
    }
    this.shrink(track, 0, report);
  }
}
