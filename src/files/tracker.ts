import { dirname } from 'node:path';
import { reason } from '../base/errors.ts';
import type { Report } from '../base/report.ts';
import { Content } from './content.ts';
import { whyNotText } from './cut.ts';
import type { Finder } from './discover.ts';
import { type DiskFile, look } from './disk.ts';
import { ANCHOR_BYTES, HEAD_BYTES, printOf, unrotated } from './identity.ts';
import { Candidates, isArchiveOf, isEarlyCopy, isTwin, type Stranger, succeeds } from './kinship.ts';
import type { Ledger } from './ledger.ts';
import { Pool } from './pool.ts';
import { type Sighting, Survey } from './survey.ts';
import { hasNews, holds, observe, type Track } from './track.ts';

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
  /** The stamps of unclaimed files that were opened and found to be nobody's. */
  private dismissed = new Map<string, string>();

  constructor(
    private readonly finder: Finder,
    private readonly ledger: Ledger,
    private readonly options: TrackerOptions,
    private readonly report: Report,
  ) {}

  async scan(): Promise<Survey> {
    const { ledger } = this;
    const startedAt = Date.now();
    const survey = new Survey(this.finder, ledger.homes, ledger.lookedAt, this.survey);
    const unclaimed = new Map(survey.sightings);
    const claimed = new Set<string>();
    const orphans: Track[] = [];
    this.undecided = false;
    for (const track of ledger.tracks) {
      if (!claimed.has(track.key) && (await this.locate(track, survey))) claimed.add(track.key);
      else if (!track.goneAt) orphans.push(track);
    }
    for (const track of orphans) {
      this.pool.close(track);
      Object.assign(track, { goneAt: startedAt, deleted: false, doubtedAt: undefined });
      for (const copy of this.copiesBeside(track, survey)) if (!unclaimed.has(copy.key)) unclaimed.set(copy.key, copy);
    }
    if (orphans.length > 0) this.dismissed.clear();
    await this.place(
      [...unclaimed.values()].filter(({ key, size }) => size > 0 && !claimed.has(key)),
      survey,
    );
    this.capDeleted();
    if (ledger.account(survey, this.options.timing.doubt, this.report)) this.undecided = true;
    ledger.lookedAt = startedAt;
    this.survey = survey;
    return survey;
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
      if (same || ((content.packed || file.size >= track.size) && (await holds(content, track)))) {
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

  /** Gives each unclaimed file to the track that it continues, or a track of its own. Older generations go first. */
  private async place(unclaimed: Sighting[], survey: Survey): Promise<void> {
    const dismissed = new Map<string, string>();
    const families = new Map(unclaimed.map((file) => [file, unrotated(file.path)]));
    const order = (a: string, b: string) => (a < b ? -1 : Number(a > b));
    unclaimed.sort((a, b) => order(families.get(a)!, families.get(b)!) || a.mtime - b.mtime || order(b.path, a.path));
    let known: Candidates | undefined;
    for (const file of unclaimed) {
      const mark = `${file.path} ${file.stamp}`;
      if (this.dismissed.get(file.key) === mark) {
        dismissed.set(file.key, mark);
        continue;
      }
      known ??= new Candidates(this.ledger.tracks);
      const recent = file.mtime > (this.ledger.homes.get(file.home)?.since ?? Number.POSITIVE_INFINITY);
      const wanted = (file.matched || (recent && !this.finder.excluded(file.path))) && !this.options.ignores(file);
      let content: Content | undefined;
      try {
        content = Content.open(file);
        if (!content) this.undecided = true;
        const head = await content?.read(0, HEAD_BYTES);
        if (!content || !head) continue;
        const stranger = { ...file, content, head, recent };
        const track =
          (await this.adopt(stranger, known)) ?? (wanted ? await this.welcome(stranger, known, survey) : undefined);
        if (!track && !wanted) dismissed.set(file.key, mark);
        if (!track) continue;
        content.rest();
        this.pool.keep(track, content);
        content = undefined;
      } catch (error) {
        if (wanted) survey.problems.set(file.path, reason(error));
      } finally {
        content?.close();
      }
    }
    this.dismissed = dismissed;
  }

  private async adopt(stranger: Stranger, known: Candidates): Promise<Track | undefined> {
    const { content, path, key } = stranger;
    const homeless = known
      .of(stranger)
      .filter((track) => track.goneAt)
      .sort((a, b) => b.anchor[1] - a.anchor[1]);
    let heir: Track | undefined;
    for (const track of homeless) heir ??= (await succeeds(stranger, track)) ? track : undefined;
    const early = heir ? undefined : homeless.find((track) => isEarlyCopy(stranger, track));
    const track = heir ?? early;
    if (!track) return undefined;
    const finished = isArchiveOf(stranger, track);
    const size = content.packed && !early ? track.size : content.claimedSize();
    this.ledger.shrink(track, size, this.report);
    if (early) {
      const start = Math.max(0, size - ANCHOR_BYTES);
      track.anchor = printOf(await content.read(start, size - start), start);
    }
    Object.assign(track, { path, key, stamp: '', drained: undefined, goneAt: undefined, paused: false });
    observe(track, stranger, content.packed);
    if (finished) Object.assign(track, { drained: track.stamp, unmeasured: false });
    this.report.note(`${track.file} goes on in ${path}`);
    return track;
  }

  private async welcome(stranger: Stranger, known: Candidates, survey: Survey): Promise<Track | undefined> {
    const { content, head, file, home, path, key, stamp, mtime } = stranger;
    const { timing, encoding, startOf } = this.options;
    // gzip removes its input only when the archive is whole.
    if (content.packed && look(path.replace(/\.gz$/, ''))?.key !== key && look(path.replace(/\.gz$/, ''))) {
      if (content.broken || head.equals(await headOf(path.replace(/\.gz$/, '')))) return undefined;
    }
    const problem =
      whyNotText(head, encoding) ??
      (head.length === 0 && Date.now() - stranger.ctime > timing.quiet ? content.broken : undefined);
    if (problem) survey.problems.set(path, problem);
    if (problem || head.length === 0) return undefined;
    for (const track of known.of(stranger)) {
      const twin = track.goneAt ? 'no' : await isTwin(stranger, track, this.pool.peek(track), timing.quiet);
      if (twin === 'maybe') this.undecided = true;
      if (twin !== 'no') return undefined;
    }
    const start = (await startOf?.(stranger)) ?? 0;
    const skipsArchive = content.packed && start === content.claimedSize();
    const from = skipsArchive ? start : Math.max(0, start - ANCHOR_BYTES);
    const track: Track = {
      ...{ stream: '', file, home, path, key, stamp, mtime, lost: 0, changedAt: Math.min(mtime, Date.now()), due: 0 },
      head: printOf(head.subarray(0, head.findLastIndex(Boolean) + 1), 0),
      anchor: printOf(from === start ? Buffer.alloc(0) : await content.read(from, start - from), from),
      size: content.packed ? start : stranger.size,
      read: start,
      saved: start,
      unmeasured: content.packed && !skipsArchive,
      drained: skipsArchive ? stamp : undefined,
    };
    this.ledger.add(track);
    return track;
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

async function headOf(path: string): Promise<Buffer> {
  const file = look(path);
  const content = file && Content.open(file);
  return content ? content.read(0, HEAD_BYTES).finally(() => content.close()) : Buffer.alloc(0);
}
