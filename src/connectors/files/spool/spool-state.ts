import { existsSync, renameSync, unlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { syncFolder } from '../../../base/disk/durable.ts';
import { inodeOf } from '../../../base/disk/stream-name.ts';
import { reason } from '../../../base/errors.ts';
import type { Report } from '../../../base/report.ts';
import type { Progress } from '../../../delivery/contracts.ts';
import type { StateFile } from '../../../delivery/state-file.ts';
import { type DiskFile, isAbsence, look } from '../../../input/finding/disk-file.ts';
import { heldOffsets } from '../../../records/id.ts';
import type { Print } from '../fingerprint.ts';

export const SPOOL_STATE = { name: 'spool', version: 1 };

/** A finished file is watched for this long, in case its writer had only paused; of many, the newest are. */
const WATCHED = { ms: 3_600_000, count: 1000, everyMs: 2000 };
/** With more entries than this, the state is too large to save after every batch. */
const FEW = 32;

/** What is saved of a file that has been started and is still in the folder. */
export interface SavedFile {
  path: string;
  inode: string;
  /** Its size and time of writing when it was last opened. */
  stamp: string;
  stream: string;
  /** Its first bytes and the last that were read, which tell a file that grew from one that was written anew. */
  head: Print;
  anchor: Print;
  saved: number;
  /** Whether all of it is delivered. */
  done: boolean;
}

export interface SpoolState {
  files: SavedFile[];
  /** The renamed files that were being watched when a run ended, by their new paths. */
  finished?: Record<string, { file: SavedFile; at: number }>;
}

export interface Entry extends SavedFile {
  read: number;
  /** `whole` once it is read to its end. */
  phase: 'reading' | 'whole' | 'idle';
}

export type Position = [entry: Entry, read: number, stampIfWhole: string | undefined][];

export interface Disposal {
  done: 'rename' | 'delete' | 'keep';
  suffix: string;
}

export const isSame = (entry: SavedFile, file: DiskFile | undefined): boolean =>
  file !== undefined && inodeOf(file.key) === entry.inode && file.stamp === entry.stamp;

const entryOf = (file: SavedFile): Entry => ({ ...file, read: file.saved, phase: 'idle' });
const savedOf = ({ read: _, phase: __, ...file }: Entry): SavedFile => file;

/** Knows how far each file is read and delivered, and disposes of a file once all of it is. */
export class SpoolProgress implements Progress<Position> {
  readonly seeks = true;
  readonly entries = new Map<string, Entry>();
  /** The entries of which something is not saved yet. */
  readonly active = new Set<Entry>();
  /** The files that were renamed lately, by their new paths, oldest first. */
  private readonly finished = new Map<string, { entry: Entry; at: number }>();
  private watchedAt = 0;
  private forgot = false;

  constructor(
    private readonly state: StateFile<SpoolState>,
    saved: SpoolState | undefined,
    private readonly disposal: Disposal,
    private readonly report: Report,
  ) {
    for (const file of saved?.files ?? []) this.entries.set(file.path, entryOf(file));
    for (const [path, { file, at }] of Object.entries(saved?.finished ?? {}))
      this.finished.set(path, { entry: entryOf(file), at });
  }

  /** Forgets the files that have left the folder. */
  prune(present: ReadonlySet<string>): void {
    for (const entry of this.entries.values()) {
      if (present.has(entry.path) || this.active.has(entry) || existsSync(entry.path)) continue;
      if (!entry.done && entry.phase === 'idle')
        this.report.alert(`${entry.path} is gone, and was only partly delivered`);
      this.entries.delete(entry.path);
      this.forgot = true;
    }
  }

  /** A writer that we cannot see may go on in a file that is already finished. It gets its name back, to be read on. */
  reclaimGrown(): void {
    const now = Date.now();
    if (Math.abs(now - this.watchedAt) < WATCHED.everyMs) return;
    this.watchedAt = now;
    for (const [path, { entry, at }] of this.finished) {
      const file = look(path);
      const unchanged = isSame(entry, file);
      if (!unchanged || now - at > WATCHED.ms) this.finished.delete(path);
      if (unchanged || !file || inodeOf(file.key) !== entry.inode) continue;
      try {
        if (existsSync(entry.path) || this.entries.has(entry.path)) throw new Error(`${entry.path} is in use again`);
        renameSync(path, entry.path);
        this.entries.set(entry.path, Object.assign(entry, { done: false, phase: 'idle' }));
        this.report.warn(`${entry.path} was written to after it was finished; reading on. Consider a longer --settle.`);
      } catch (error) {
        this.report.alert(`${path} was written to after it was finished, and the rest is not sent: ${reason(error)}`);
      }
    }
  }

  isCheap(): boolean {
    return this.entries.size <= FEW;
  }

  unsaved(): boolean {
    return this.active.size > 0 || this.forgot;
  }

  checkpoint(): { position: Position; behind: string[] } {
    const active = [...this.active];
    return {
      position: active.map((entry) => [entry, entry.read, entry.phase === 'whole' ? entry.stamp : undefined]),
      behind: active.filter(({ phase }) => phase === 'reading').map(({ stream }) => stream),
    };
  }

  async save(position: Position, holds: readonly string[]): Promise<void> {
    const held = heldOffsets(holds);
    const folders = new Set<string>();
    for (const [entry, read, stampIfWhole] of position) {
      if (!this.active.has(entry)) continue;
      entry.saved = Math.max(entry.saved, Math.min(read, held.get(entry.stream) ?? read));
      if (entry.saved < entry.read || entry.phase === 'reading') continue;
      if (entry.phase === 'whole' && stampIfWhole !== entry.stamp) continue;
      this.active.delete(entry);
      entry.done = entry.phase === 'whole';
      if (entry.done && this.dispose(entry)) folders.add(dirname(entry.path));
    }
    for (const folder of folders) await syncFolder(folder);
    this.forgot = false;
    await this.state.save({ files: [...this.entries.values()].map(savedOf) });
  }

  /** Hands the watch over finished files to the next run. The list is too long to go into every save. */
  async end(): Promise<void> {
    if (this.finished.size === 0) return;
    const finished = [...this.finished].map(([path, { entry, at }]) => [path, { file: savedOf(entry), at }]);
    await this.state.save({ files: [...this.entries.values()].map(savedOf), finished: Object.fromEntries(finished) });
  }

  /** True if the file has left. One that has changed since it was read stays, to be read on. */
  private dispose(entry: Entry): boolean {
    const { done, suffix } = this.disposal;
    const { path } = entry;
    if (done === 'keep' || this.entries.get(path) !== entry || !isSame(entry, look(path))) return false;
    try {
      if (done === 'delete') unlinkSync(path);
      else this.rename(entry, freeName(path, suffix));
    } catch (error) {
      if (isAbsence(error)) return false;
      const problem = `cannot ${done} ${path}: ${reason(error)}`;
      this.report.warnOnce(reason(error), `${problem}. It is delivered, and remembered as with --done keep.`);
      return false;
    }
    this.entries.delete(path);
    return true;
  }

  private rename(entry: Entry, path: string): void {
    renameSync(entry.path, path);
    this.finished.set(path, { entry, at: Date.now() });
    if (this.finished.size > WATCHED.count) this.finished.delete(this.finished.keys().next().value!);
  }
}

/** The finished name, with the time in it if an earlier file of that name has it. */
function freeName(path: string, suffix: string): string {
  let name = path + suffix;
  for (let time = Date.now(); existsSync(name); time++)
    name = `${path}.${new Date(time).toISOString().replace(/[-:.]/g, '')}${suffix}`;
  return name;
}
