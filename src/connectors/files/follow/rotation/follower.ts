import { dirname } from 'node:path';
import { reason } from '../../../../base/errors.ts';
import type { Report } from '../../../../base/report.ts';
import { type DiskFile, look } from '../../../../input/finding/disk-file.ts';
import type { Finder } from '../../../../input/finding/finder.ts';
import { HEAD_BYTES } from '../../fingerprint.ts';
import { hasNews, holds, observe, type Track } from '../generation.ts';
import { Pool } from '../open-files.ts';
import type { Ledger } from '../tail-state.ts';
import type { Stranger } from './copies.ts';
import { type Sighting, Survey } from './folder-scan.ts';
import { Namesakes } from './namesakes.ts';
import { Placer } from './new-files.ts';

/** Milliseconds. */
export interface Timing {
  /** A file that has shrunk or vanished gets this long to turn out not to have. */
  doubt: number;
  /** A rotated or deleted file is finished once it has been quiet this long. */
  quiet: number;
}

export const TIMING: Timing = { doubt: 250, quiet: 5000 };

export interface TrackerOptions {
  encoding: string;
  timing: Timing;
  /** Whether more scans will come, so that a doubt can wait for them. */
  follows?: boolean;
  /** Deleted files are held open only while they take no more bytes than this. */
  maxDeleted?: number | undefined;
  /** Whether to leave a new file alone. */
  ignores(file: Sighting): boolean;
  /** Where to begin in a new file, if not at its start. */
  startOf?(file: Stranger): Promise<number>;
}

/** Keeps the ledger's tracks in step with the disk, through renames, copies, truncations and deletions. */
export class Tracker {
  readonly pool = new Pool();
  survey: Survey | undefined;
  /** Whether the last scan left something to be decided by another, shortly. */
  undecided = false;
  private readonly placer: Placer;
  private readonly namesakes: Namesakes;
  private readonly ignores: (file: Sighting) => boolean;

  constructor(
    private readonly finder: Finder,
    private readonly ledger: Ledger,
    private readonly options: TrackerOptions,
    private readonly report: Report,
  ) {
    const { encoding, timing, startOf } = options;
    const ignores = (file: Sighting) =>
      finder.excluded(file.file) || (!file.matched && finder.excluded(file.path)) || options.ignores(file);
    this.ignores = ignores;
    this.namesakes = new Namesakes(ledger, options.follows ? timing.quiet : 0, report);
    this.placer = new Placer(ledger, this.pool, { encoding, settle: timing.quiet, startOf, ignores }, report);
  }

  async scan(): Promise<Survey> {
    const { ledger } = this;
    const startedAt = Date.now();
    const survey = new Survey(this.finder, ledger.homes, ledger.lookedAt, this.survey);
    const unclaimed = new Map(survey.sightings);
    const claimed = new Set<string>();
    const orphans: Track[] = [];
    this.undecided = false;
    for (const track of ledger.tracks) {
      const wasHome = track.path === track.home && !track.goneAt && !track.deleted;
      const found = !claimed.has(track.key) && (await this.locate(track, survey));
      if (found) claimed.add(track.key);
      else if (!track.goneAt) orphans.push(track);
      if (wasHome && (!found || track.path !== track.home || track.deleted)) this.namesakes.rotated(track.home);
    }
    for (const track of orphans) {
      this.pool.close(track);
      Object.assign(track, { goneAt: startedAt, deleted: false, doubtedAt: undefined });
      for (const copy of this.copiesBeside(track, survey)) if (!unclaimed.has(copy.key)) unclaimed.set(copy.key, copy);
    }
    const strangers = [...unclaimed.values()]
      .filter(({ key, size }) => size > 0 && !claimed.has(key))
      .map((file) => (file.namesake && this.namesakes.isVouchedFor(file) ? { ...file, namesake: false } : file));
    if (await this.placer.place(strangers, survey, orphans)) this.undecided = true;
    this.reviewNamesakes(strangers, survey, orphans);
    this.capDeleted();
    if (ledger.account(survey, startedAt - this.options.timing.doubt, this.report)) this.undecided = true;
    ledger.lookedAt = startedAt;
    this.survey = survey;
    return survey;
  }

  private reviewNamesakes(strangers: Sighting[], survey: Survey, orphans: Track[]): void {
    let left = strangers.filter((file) => file.namesake && !this.ignores(file));
    if (left.length > 0) {
      const placed = new Set([...this.ledger.tracks].map(({ key }) => key));
      // One may yet be claimed by a generation that has lost its file, or be vouched for by one that has just found it.
      const awaited = new Set(orphans.map(({ home }) => home));
      for (const { home, doubtedAt } of this.ledger.tracks) if (doubtedAt) awaited.add(home);
      left = left.filter(({ key }) => !placed.has(key));
      if (left.some(({ home }) => awaited.has(home))) {
        this.undecided = true;
        return;
      }
    }
    if (this.namesakes.review(left, survey)) this.undecided = true;
  }

  /** Finds a track's file by its inode. False if it is gone, or holds something else now. */
  private async locate(track: Track, survey: Survey): Promise<boolean> {
    const sighting = survey.sightings.get(track.key);
    const file = sighting ?? (track.goneAt ? undefined : this.search(track, survey));
    const wanted = sighting?.matched || this.finder.patterns.includes(this.ledger.homes.get(track.home)?.pattern ?? '');
    track.paused = !wanted || this.finder.excluded(track.file);
    const open = this.pool.peek(track);
    if (!file && !open) return false;
    track.deleted = !file;
    if (file) track.path = file.path;
    if (track.paused || (file?.stamp === track.stamp && !track.doubtedAt && !track.goneAt && (open || !hasNews(track))))
      return true;
    try {
      if (!(await this.verify(track))) return false;
    } catch (error) {
      survey.problems.set(track.path, reason(error));
      track.paused = true;
    }
    const finished =
      !hasNews(track) && track.read >= track.size && Date.now() - track.changedAt >= this.options.timing.quiet;
    return !(track.deleted && finished);
  }

  private search(track: Track, survey: Survey): DiskFile | undefined {
    const open = this.pool.peek(track);
    const near = [look(track.path), open?.whereabouts()].find((file) => file?.key === track.key);
    return near ?? (track.deleted ? undefined : survey.filesIn(dirname(track.path)).get(track.key));
  }

  private async verify(track: Track): Promise<boolean> {
    const content = this.pool.open(track);
    const file = content?.stat();
    if (content && file) {
      if (content.packed && file.stamp !== track.stamp) content.rest();
      const same = content.packed && file.stamp === track.stamp;
      if (same || ((content.packed || file.size >= track.size) && (await holds(content, track, file.size)))) {
        observe(track, file, content.packed);
        Object.assign(track, { doubtedAt: undefined, goneAt: undefined });
        return true;
      }
    }
    // It moved again as we looked, or it has shrunk, which on NFS can be a stale size.
    track.doubtedAt ??= Date.now();
    if (!file || (file.size < track.size && Date.now() - track.doubtedAt < this.options.timing.doubt)) {
      this.undecided = true;
      return true;
    }
    this.pool.close(track);
    track.key = '';
    return false;
  }

  /** Files whose names start as the track's does, since a copy need not have one of the usual suffixes. */
  private copiesBeside(track: Track, survey: Survey): Sighting[] {
    if (track.anchor[1] <= HEAD_BYTES) return [];
    const stem = track.home.replace(/(?<=\/[^/.]+)\.[^/]*$/, '');
    const files = [...survey.filesIn(dirname(track.home)).values()].filter(({ path }) => path.startsWith(stem));
    return files.map((file) => ({ ...file, file: track.file, home: '', matched: false, from: [] }));
  }

  private capDeleted(): void {
    const deleted = [...this.ledger.tracks].filter((track) => track.deleted);
    let bytes = deleted.reduce((sum, { size }) => sum + size, 0);
    let count = deleted.length;
    for (const track of deleted) {
      if (bytes <= (this.options.maxDeleted ?? bytes) && count < this.pool.capacity) break;
      const limit = count < this.pool.capacity ? '--max-deleted' : 'ulimit -n';
      if (track.read < track.size) this.report.warn(`letting go of the deleted ${track.file}, to stay within ${limit}`);
      this.pool.close(track);
      Object.assign(track, { goneAt: Date.now(), deleted: false });
      bytes -= track.size;
      count--;
    }
  }
}
