import { Latest } from '../../../../base/latest.ts';
import type { Report } from '../../../../base/report.ts';
import { MiB } from '../../../../base/units.ts';
import { changesAfter, Journal, journalText } from '../../../../delivery/journal.ts';
import { type Loaded, StateFile } from '../../../../delivery/state-file.ts';
import { type Generation, type SavedGeneration, toSaved } from '../generation.ts';
import type { Home } from '../rotation/folder-scan.ts';
import { type KnownFiles, TAIL_STATE, type TailState } from './known-files.ts';

/** How soon after a change the journal is synced, or a small state is written whole. */
const UPKEEP_MS = 500;
/** A larger state is written whole so seldom that this costs no more bytes in a millisecond. */
const REWRITE_RATE = 10;

/** What a line of the journal says. A home that is null is forgotten. */
interface Change extends Partial<Pick<TailState, 'lookedAt' | 'lostEarlier' | 'problems'>> {
  tracks: SavedGeneration[];
  forgotten?: number[];
  homes?: [path: string, home: Home | null][];
}

/** A tail's state on disk: a whole copy, and a journal of what has changed since. */
export class SavedState {
  readonly file: StateFile<TailState>;
  private readonly journal: Journal<Change>;
  private knownFiles!: KnownFiles;
  private fail!: (error: unknown) => void;
  /** What is on disk, for telling what has changed. */
  private tracks = new Map<number, SavedGeneration>();
  private homes = new Map<string, string>();
  private rest = '';
  private rewrittenAt = 0;
  private synced = 0;
  private timer: NodeJS.Timeout | undefined;
  private readonly upkeep = new Latest<boolean>((whole) => (whole ? this.rewrite() : this.journal.sync()));

  constructor(path: string, report: Report) {
    this.file = new StateFile(path, TAIL_STATE, report);
    this.journal = new Journal(this.file.path);
  }

  /** Locks the state against a second run, and loads it. */
  async open(): Promise<Loaded<TailState>> {
    const { data, damaged } = await this.file.open();
    return { data: data && withChanges(data, journalText(this.file.path)), damaged };
  }

  /** Loads without locking or changing anything. */
  load(): TailState | undefined {
    const text = journalText(this.file.path);
    const { data } = this.file.load();
    return data && withChanges(data, text);
  }

  /** Writes the state whole, and durably. `fail` hears if a later write in the background fails. */
  begin(knownFiles: KnownFiles, fail: (error: unknown) => void): Promise<void> {
    this.knownFiles = knownFiles;
    this.fail = fail;
    return this.upkeep.offer(true);
  }

  /** Saves some generations, once `begin` has been called. The work does not grow with the number of the others. */
  save(generations: readonly Generation[]): void {
    if (this.rewrittenAt === 0) return;
    if (this.knownFiles.changed) this.saveAll();
    else if (generations.length > 0) this.append({ tracks: this.changedAmong(generations) });
  }

  /** Saves whatever has changed. */
  saveAll(): void {
    const change = this.difference();
    if (change) this.append(change);
  }

  async close(): Promise<void> {
    clearTimeout(this.timer);
    try {
      await this.upkeep.idle();
      if (this.journal.size > 0) await this.rewrite();
    } finally {
      clearTimeout(this.timer);
      this.journal.close();
      this.file.close();
    }
  }

  private append(change: Change): void {
    try {
      this.journal.append(change);
    } catch (error) {
      throw this.file.cannot('save', error);
    }
    this.timer ??= setTimeout(() => this.tend(), UPKEEP_MS).unref();
  }

  private tend(): void {
    const { journal, file } = this;
    this.timer = journal.size > 0 ? setTimeout(() => this.tend(), UPKEEP_MS).unref() : undefined;
    const due =
      journal.size > Math.max(MiB, file.size) || performance.now() - this.rewrittenAt > file.size / REWRITE_RATE;
    if (journal.size === 0 || (!due && this.synced === journal.place.number)) return;
    this.synced = journal.place.number;
    this.upkeep.offer(due).catch(this.fail);
  }

  private async rewrite(): Promise<void> {
    // The journal must lead from the old copy to all that the new one has, in case the new one is never finished.
    const change = this.difference();
    if (change && this.rewrittenAt > 0) this.append(change);
    const { place } = this.journal;
    this.rewrittenAt = performance.now();
    await this.file.save({ ...this.knownFiles.toState(), journal: place });
    try {
      this.journal.trim(place);
    } catch (error) {
      throw this.file.cannot('save', error);
    }
  }

  /** All that has changed since it was last saved, which now counts as saved. */
  private difference(): Change | undefined {
    const { generations, homes, lookedAt, lostEarlier, problems } = this.knownFiles;
    this.knownFiles.changed = false;
    const tracks = this.changedAmong(generations);
    const ids = this.tracks.size > generations.size && new Set([...generations].map(({ id }) => id));
    const forgotten = ids ? [...this.tracks.keys()].filter((id) => !ids.has(id)) : [];
    for (const id of forgotten) this.tracks.delete(id);

    const before = this.homes;
    this.homes = new Map([...homes].map(([path, home]) => [path, JSON.stringify(home)]));
    const changedHomes: NonNullable<Change['homes']> = [];
    for (const [path, json] of this.homes) if (before.get(path) !== json) changedHomes.push([path, homes.get(path)!]);
    for (const path of before.keys()) if (!homes.has(path)) changedHomes.push([path, null]);

    const rest = JSON.stringify([lostEarlier, problems]);
    const sameRest = rest === this.rest;
    this.rest = rest;
    if (sameRest && tracks.length + forgotten.length + changedHomes.length === 0) return undefined;
    return { tracks, forgotten, homes: changedHomes, lookedAt, ...(!sameRest && { lostEarlier, problems }) };
  }

  private changedAmong(generations: Iterable<Generation>): SavedGeneration[] {
    const changed = [];
    for (const generation of generations) {
      if (isUnchanged(this.tracks.get(generation.id), generation)) continue;
      const saved = toSaved(generation);
      this.tracks.set(generation.id, saved);
      changed.push(saved);
    }
    return changed;
  }
}

function isUnchanged(saved: SavedGeneration | undefined, generation: Generation): boolean {
  for (const key in saved)
    if (saved[key as keyof SavedGeneration] !== generation[key as keyof SavedGeneration]) return false;
  return saved !== undefined;
}

function withChanges(state: TailState, journal: string): TailState {
  const tracks = new Map(state.tracks.map((track, at) => [track.id ?? at, track]));
  const homes = new Map(state.homes);
  const whole = { ...state };
  for (const change of changesAfter<Change>(state.journal, journal)) {
    Object.assign(whole, change);
    for (const track of change.tracks) tracks.set(track.id!, track);
    for (const id of change.forgotten ?? []) tracks.delete(id);
    for (const [path, home] of change.homes ?? [])
      if (home) homes.set(path, home);
      else homes.delete(path);
  }
  return { ...whole, tracks: [...tracks.values()], homes: [...homes] };
}
