import { Alarm } from '../../../base/alarm.ts';
import { reason, Trouble } from '../../../base/errors.ts';
import type { Report } from '../../../base/report.ts';
import { plural } from '../../../base/text.ts';
import { MiB } from '../../../base/units.ts';
import type { Emit, Source } from '../../../delivery/contracts.ts';
import { StateFile } from '../../../delivery/state-file.ts';
import { look } from '../../../input/finding/disk-file.ts';
import { Finder, type Wanted } from '../../../input/finding/finder.ts';
import { unrotated } from '../../../input/finding/rotated-names.ts';
import { readFlumePositions } from './flume-positions.ts';
import { hasNews, isReadable, type Track } from './generation.ts';
import { type Position, Positions } from './positions.ts';
import { type ReaderOptions, TrackReader } from './reader.ts';
import type { Sighting } from './rotation/folder-scan.ts';
import { TIMING, type Timing, Tracker } from './rotation/follower.ts';
import { ScanSchedule } from './schedule.ts';
import { Ledger, TAIL_STATE, type TailState } from './tail-state.ts';
import { FolderWatch } from './watch.ts';

export interface TailOptions extends ReaderOptions {
  wanted: Wanted;
  once: boolean;
  state?: string | undefined;
  /** At the very first start, begin this many lines before the end of each file. */
  lastLines?: number | undefined;
  /** At the very first start, begin where this position file of Flume's says. It comes before `lastLines`. */
  flumePositions?: string | undefined;
  /** Milliseconds. */
  partialWait: number;
  ignoreOlder?: number | undefined;
  maxDeleted?: number | undefined;
  timing: Timing & { settle: number };
}

export const TAIL_DEFAULTS = {
  once: false,
  encoding: 'utf-8',
  fileKey: 'file',
  maxLine: 4 * MiB,
  partialWait: 60_000,
  timing: { ...TIMING, settle: 1000 },
};

/** Locks and loads the state, if there is one. */
export async function openTail(options: TailOptions, report: Report): Promise<Source<Position>> {
  const finder = new Finder(options.wanted);
  const file = options.state === undefined ? undefined : new StateFile<TailState>(options.state, TAIL_STATE, report);
  const loaded = await file?.open();
  const ledger = new Ledger(options, loaded?.data);
  const resumes = loaded?.data || loaded?.damaged;
  return new Tail(
    finder,
    ledger,
    file,
    resumes ? { ...options, lastLines: undefined, flumePositions: undefined } : options,
    report,
  );
}

/** Reads files in turns. It goes on scanning while its output is blocked, so that no rotation passes unseen. */
class Tail implements Source<Position> {
  readonly bounded: boolean;
  readonly progress: Positions | undefined;
  private readonly tracker: Tracker;
  private readonly reader: TrackReader;
  private readonly watch: FolderWatch;
  private readonly schedule = new ScanSchedule();
  private readonly alarm = new Alarm();
  /** The tracks that may have something to read, and those whose turn it is in this round. */
  private readonly waiting = new Set<Track>();
  private round: Track[] = [];
  /** Null for a wanted file that has no track yet. */
  private byPath = new Map<string, Track | null>();
  /** Under `--once`, tracks that were still being written to when time was up. */
  private readonly restless = new Set<Track>();
  private blocked = false;
  private failure: unknown;
  private writtenAt = 0;

  constructor(
    private readonly finder: Finder,
    private readonly ledger: Ledger,
    private readonly state: StateFile<TailState> | undefined,
    private readonly options: TailOptions,
    private readonly report: Report,
  ) {
    const { lastLines, flumePositions } = options;
    const flumeHadRead = flumePositions === undefined ? undefined : readFlumePositions(flumePositions, report);
    this.bounded = options.once;
    this.progress = state && new Positions(ledger, state, (track) => this.isBehind(track));
    this.reader = new TrackReader(ledger, options, report);
    this.watch = new FolderWatch((path) => this.heard(path), report);
    const output = look('/dev/stdout')?.key;
    this.tracker = new Tracker(
      finder,
      ledger,
      {
        ...options,
        follows: !options.once,
        ignores: (file) => file.key === output || this.ignores(file),
        startOf: async (file) =>
          (await flumeHadRead?.(file)) ??
          (lastLines === undefined || this.tracker.survey ? 0 : this.reader.startOfLast(lastLines, file.content)),
      },
      report,
    );
  }

  async run(emit: Emit, stop: AbortSignal): Promise<void> {
    stop.addEventListener('abort', this.alarm.ring);
    await this.scan();
    this.explainSilence();
    await this.progress?.write();
    if (!this.options.once) return this.pump(emit, stop, () => false);

    const drain = async () => {
      for (const track of this.ledger.tracks) track.due = track.size;
      await this.pump(emit, stop, () => !this.tracker.undecided);
    };
    await drain();
    if (!this.state) return;
    // An event at the end of a file that was just written to may not be whole yet.
    const newest = [...this.ledger.tracks].reduce(
      (time, track) => (track.saved < track.size ? Math.max(time, track.mtime) : time),
      0,
    );
    const { settle } = this.options.timing;
    await this.alarm.until(() => stop.aborted, Math.min(settle, newest + settle - Date.now()));
    await this.scan();
    for (const track of this.ledger.tracks) if (hasNews(track)) this.restless.add(track);
    await drain();
    for (const track of stop.aborted ? [] : this.ledger.tracks) {
      if (!isReadable(track) || this.restless.has(track) || track.read >= track.size) continue;
      this.report.warn(
        `${track.path} ends in half a line; its ${plural(track.size - track.read, 'byte')} are left for the next run (see --partial-wait)`,
      );
    }
  }

  async close(): Promise<void> {
    this.watch.close();
    await this.progress?.idle().catch(() => {});
    this.tracker.pool.closeAll();
    this.state?.close();
  }

  /** Reads until stopped, or until there is nothing to read and `done` agrees. */
  private async pump(emit: Emit, stop: AbortSignal, done: () => boolean): Promise<void> {
    while (!stop.aborted) {
      if (this.failure) throw this.failure;
      if (this.schedule.wait() <= 0) await this.scan();
      const track = this.blocked ? undefined : this.next();
      if (track) await this.turn(track, emit);
      else if (!this.blocked && done() && !this.schedule.hurried) return;
      else if (!stop.aborted && !this.failure) await this.alarm.wait(this.schedule.wait());
    }
  }

  private async scan(): Promise<void> {
    const { ledger, tracker } = this;
    const count = ledger.tracks.size;
    const first = !tracker.survey;
    const survey = await this.schedule.time(() => tracker.scan(), this.watch.complete);
    for (const [path, why] of survey.problems) this.report.alert(`cannot read ${path}: ${why}`);
    for (const [path, why] of survey.unsent) this.report.alert(`${path} is not sent: ${why}.`);
    this.byPath = new Map(
      [...survey.sightings.values()].flatMap(({ path, namesake }) => (namesake ? [] : [[path, null]])),
    );
    const now = Date.now();
    for (const track of ledger.tracks) {
      if (!isReadable(track)) continue;
      this.byPath.set(track.path, track);
      if (track.read < track.size && this.isFinished(track, now)) track.drained = undefined;
      if (hasNews(track)) this.waiting.add(track);
      if (first || (ledger.tracks.size !== count && !this.options.once)) track.due = track.size;
      if (track.deleted || (track.read < track.size && !hasNews(track))) this.schedule.within(1000);
    }
    if (tracker.undecided) this.schedule.within(this.options.timing.doubt / 2);
    if (!this.options.once && this.watch.cover(survey.folders)) this.schedule.hurry();
    // Sizes are saved even while nothing is confirmed, so that a later loss can be measured.
    if (!first && (ledger.changed || (this.waiting.size > 0 && now - this.writtenAt > 1000))) {
      this.writtenAt = now;
      this.progress?.write().catch((error) => this.fail(error));
    }
  }

  /** Following, each file gets a turn in each round. Reading once, each is read to its end before the next. */
  private next(): Track | undefined {
    const { once } = this.options;
    const wants = (track: Track) => hasNews(track) && (!once || track.read < track.due || track.unmeasured);
    for (let filled = false; ; filled = true) {
      for (let track = this.round.at(-1); track; track = this.round.at(-1)) {
        if (!once || !wants(track)) this.round.pop();
        if (wants(track)) return track;
      }
      if (filled) return undefined;
      for (const track of this.waiting) if (!hasNews(track)) this.waiting.delete(track);
      const tracks = this.waiting.size > 1 ? [...this.ledger.tracks].filter(wants) : [...this.waiting];
      this.round = (once ? tracks : oldestGenerations(tracks)).reverse();
    }
  }

  private async turn(track: Track, emit: Emit): Promise<void> {
    const reading = await this.read(track);
    if (track.doubtedAt) this.schedule.hurry();
    if (!reading) return;
    reading.take();
    this.progress?.advanced(track);
    this.blocked = true;
    emit(reading.batch).then(
      () => {
        this.blocked = false;
        this.alarm.ring();
      },
      (error) => this.fail(error),
    );
  }

  private async read(track: Track) {
    try {
      const content = this.tracker.pool.open(track);
      if (content) return await this.reader.read(track, content, () => this.isFinished(track, Date.now()));
      track.doubtedAt = Date.now();
    } catch (error) {
      this.report.alert(`cannot read ${track.path}: ${reason(error)}`);
      this.tracker.pool.close(track);
      track.paused = true;
    }
    return undefined;
  }

  /** Whether a last line with no end has waited long enough. */
  private isFinished(track: Track, now: number): boolean {
    const { once, partialWait, timing } = this.options;
    if (once && !this.state) return true;
    const rotated = track.deleted || track.path !== track.home;
    return now - track.changedAt >= (rotated ? Math.min(timing.quiet, partialWait) : partialWait);
  }

  private isBehind(track: Track): boolean {
    if (track.read < track.size || track.unmeasured || track.doubtedAt || this.restless.has(track)) return true;
    if (track.goneAt) return false;
    const file = this.tracker.pool.peek(track)?.stat() ?? look(track.path);
    return file?.stamp !== track.stamp;
  }

  private heard(written: string | undefined): void {
    const track = written === undefined ? null : this.byPath.get(written);
    if (track === undefined) return;
    if (track === null) this.schedule.hurry();
    else if (this.blocked && !this.tracker.pool.peek(track)) this.schedule.hurry();
    if (track && !this.tracker.pool.peek(track)?.packed) {
      track.drained = undefined;
      this.waiting.add(track);
    }
    if (!this.blocked || !track) this.alarm.ring();
  }

  private ignores({ path, file, mtime }: Sighting): boolean {
    const { ignoreOlder = Number.POSITIVE_INFINITY } = this.options;
    const isState = [path, file].some((name) => name.replace(/\.(?:prev|tmp|lock|damaged)$/, '') === this.state?.path);
    return isState || Date.now() - mtime > ignoreOlder;
  }

  private explainSilence(): void {
    const { fruitful, problems } = this.tracker.survey!;
    const barren = this.finder.patterns.filter((pattern) => !fruitful.has(pattern) && !problems.has(pattern));
    if (this.options.once && this.ledger.tracks.size === 0 && (fruitful.size === 0 || problems.size > 0)) {
      throw new Trouble(
        barren.length > 0 ? `no file matches ${barren.join(' or ')}. Check the path.` : 'no file could be read',
      );
    }
    for (const pattern of barren)
      this.report.warn(`no file matches ${pattern}${this.options.once ? '' : ' yet; waiting for one'}`);
  }

  private fail(error: unknown): void {
    this.failure ??= error;
    this.alarm.ring();
  }
}

/** Leaves out tracks whose earlier generation is not caught up, and all archives but one, which bounds memory. */
function oldestGenerations(tracks: Track[]): Track[] {
  const busy = new Set<string>();
  return tracks.filter((track) => {
    const family = unrotated(track.home);
    const free = !busy.has(family) && !(track.unmeasured && busy.has('archive'));
    if (track.read < track.due || track.unmeasured) busy.add(family);
    if (track.unmeasured) busy.add('archive');
    return free;
  });
}
