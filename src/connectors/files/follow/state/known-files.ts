import { streamName } from '../../../../base/disk/stream-name.ts';
import type { Report } from '../../../../base/report.ts';
import { plural } from '../../../../base/text.ts';
import type { JournalPlace } from '../../../../delivery/journal.ts';
import type { StateFormat } from '../../../../delivery/state-file.ts';
import type { Wanted } from '../../../../input/finding/finder.ts';
import { type Generation, restore, type SavedGeneration, toSaved } from '../generation.ts';
import type { FolderScan, Home } from '../rotation/folder-scan.ts';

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
  /** The generations, under the key that version 1 gave them. */
  tracks: SavedGeneration[];
  /** Bytes lost from generations that have been forgotten. */
  lostEarlier: number;
  problems: [path: string, why: string][];
  journal?: JournalPlace;
}

/** All that `tail` knows of its files: how far each is read and confirmed, and what was lost. */
export class KnownFiles {
  /** Oldest first. */
  readonly generations: Set<Generation>;
  readonly homes: Map<string, Home>;
  lookedAt: number | undefined;
  lostEarlier: number;
  /** Set when a generation is added, moved or lost, and cleared by whoever saves. */
  changed = true;
  /** The paths that the last scan could not read. */
  problems: TailState['problems'] = [];
  private nextId: number;
  private readonly streams: Set<string>;
  /** Generations that were at their homes when the last run ended, until the first scans have found them again. */
  private readonly awaited: Set<Generation>;

  constructor(
    private readonly settings: Settings,
    state?: TailState,
  ) {
    this.generations = new Set(state?.tracks.map(restore));
    this.nextId = this.generations.size;
    this.homes = new Map(state?.homes);
    this.lookedAt = JSON.stringify(state?.wanted) === JSON.stringify(settings.wanted) ? state?.lookedAt : undefined;
    this.lostEarlier = state?.lostEarlier ?? 0;
    this.streams = new Set(state?.tracks.map(({ stream }) => stream));
    this.awaited = new Set([...this.generations].filter(({ goneAt, path, home }) => !goneAt && path === home));
  }

  add(generation: Generation): void {
    generation.id = this.nextId++;
    this.generations.add(generation);
    this.changed = true;
  }

  /** Gives a generation its name in `@id`, which no other that we know of has. */
  name(generation: Generation, head: Buffer): void {
    generation.stream = streamName(generation.key, head, (name) => this.streams.has(name));
    this.streams.add(generation.stream);
  }

  /** Notes that only so many bytes of a generation are left on disk, and reports any beyond them that were not read. */
  shrink(generation: Generation, size: number, report: Report): void {
    const lost = generation.size - Math.max(size, generation.read);
    if (lost > 0) {
      generation.lost += lost;
      const range = `bytes ${generation.size - lost} to ${generation.size}`;
      report.alert(
        `lost ${generation.id} ${generation.lost}`,
        `lost ${plural(lost, 'byte')} of ${generation.file} (${range}): truncated or deleted before delivery, and no copy has them`,
      );
    }
    generation.size = Math.min(generation.size, Math.max(size, generation.goneAt && size === 0 ? generation.read : 0));
    generation.read = Math.min(generation.read, generation.size);
    generation.saved = Math.min(generation.saved, generation.size);
    this.changed = true;
  }

  /**
   * After a scan: reports the loss of generations gone since `certainBefore`, and forgets what is long gone.
   * True if another loss may yet turn out to be a move.
   */
  account(folderScan: FolderScan, certainBefore: number, report: Report): boolean {
    const now = Date.now();
    let undecided = false;
    const gone = [];
    for (const generation of this.generations) {
      if (generation.saved < generation.size && !generation.goneAt) generation.waitingSince ??= now;
      if (!generation.goneAt) this.awaited.delete(generation);
      else if (generation.paused || (generation.read >= generation.size && !this.awaited.has(generation)))
        gone.push(generation);
      else if (generation.goneAt > certainBefore) undecided = true;
      else this.mourn(generation, report);
    }
    gone.sort((a, b) => b.goneAt! - a.goneAt!);
    for (const [rank, generation] of gone.entries()) {
      if (now - generation.goneAt! < (rank < REMEMBER.count ? REMEMBER.ms : REMEMBER.leastMs)) continue;
      this.lostEarlier += generation.lost;
      this.generations.delete(generation);
      this.streams.delete(generation.stream);
      this.changed = true;
    }
    const used = new Set([...this.generations, ...folderScan.seenFiles.values()].map(({ home }) => home));
    for (const path of this.homes.keys()) if (!used.has(path)) this.homes.delete(path);
    this.problems = [...folderScan.problems].slice(0, 1000);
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
      tracks: [...this.generations].map(toSaved),
      lostEarlier,
      problems,
    };
  }

  private mourn(generation: Generation, report: Report): void {
    if (this.awaited.delete(generation)) {
      const gap = `anything written to it after byte ${generation.size} is lost`;
      report.warn(`${generation.file} was truncated or deleted since the last run, and no copy is beside it; ${gap}`);
    }
    this.shrink(generation, 0, report);
  }
}
