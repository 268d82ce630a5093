import { Alarm } from '../../../base/alarm.ts';
import { reason, Trouble } from '../../../base/errors.ts';
import type { Report } from '../../../base/report.ts';
import { plural } from '../../../base/text.ts';
import { MiB } from '../../../base/units.ts';
import type { Emit, Source } from '../../../delivery/contracts.ts';
import { filesOfState } from '../../../delivery/state-file.ts';
import { look } from '../../../input/finding/disk-file.ts';
import { Finder, type Wanted } from '../../../input/finding/finder.ts';
import { unrotated } from '../../../input/finding/rotated-names.ts';
import type { ReaderOptions } from '../chunk-reader.ts';
import { isBufferOrStore } from '../own-files.ts';
import { type Generation, hasNews, isReadable } from './generation.ts';
import { GenerationReader } from './reader.ts';
import type { SeenFile } from './rotation/folder-scan.ts';
import { Follower, TIMING, type Timing } from './rotation/follower.ts';
import { ScanSchedule } from './schedule.ts';
import { readFlumePositions } from './state/flume-positions.ts';
import { KnownFiles } from './state/known-files.ts';
import { type Position, Positions } from './state/positions.ts';
import { SavedState } from './state/saved-state.ts';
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
  const file = options.state === undefined ? undefined : new SavedState(options.state, report);
  const loaded = await file?.open();
  const knownFiles = new KnownFiles(options, loaded?.data);
  const resumes = loaded?.data || loaded?.damaged;
  return new Tail(
    finder,
    knownFiles,
    file,
    resumes ? { ...options, lastLines: undefined, flumePositions: undefined } : options,
    report,
  );
}

/** Reads files in turns. It goes on scanning while its output is blocked, so that no rotation passes unseen. */
class Tail implements Source<Position> {
  readonly bounded: boolean;
  readonly progress: Positions | undefined;
  private readonly follower: Follower;
  private readonly reader: GenerationReader;
  private readonly watch: FolderWatch;
  private readonly schedule = new ScanSchedule();
  private readonly alarm = new Alarm();
  /** The generations that may have something to read, and those whose turn it is in this round. */
  private readonly waiting = new Set<Generation>();
  private round: Generation[] = [];
  /** Null for a wanted file that has no generation yet. */
  private byPath = new Map<string, Generation | null>();
  /** Under `--once`, generations that were still being written to when time was up. */
  private readonly restless = new Set<Generation>();
  private blocked = false;
  private failure: unknown;
  private running: Promise<void> | undefined;
  private readonly stateFiles: Set<string>;

  constructor(
    private readonly finder: Finder,
    private readonly knownFiles: KnownFiles,
    private readonly state: SavedState | undefined,
    private readonly options: TailOptions,
    private readonly report: Report,
  ) {
    const { lastLines, flumePositions } = options;
    const flumeHadRead = flumePositions === undefined ? undefined : readFlumePositions(flumePositions, report);
    this.bounded = options.once;
    this.progress = state && new Positions(state, (generation) => this.isBehind(generation));
    this.reader = new GenerationReader(knownFiles, options, report);
    this.stateFiles = new Set(state && filesOfState(state.file.path));
    this.watch = new FolderWatch((path) => this.heard(path), this.stateFiles, report);
    const output = look('/dev/stdout')?.key;
    this.follower = new Follower(
      finder,
      knownFiles,
      {
        ...options,
        follows: !options.once,
        ignores: (file) => file.key === output || this.ignores(file),
        startOf: async (file) =>
          (await flumeHadRead?.(file)) ??
          (lastLines === undefined || this.follower.folderScan ? 0 : this.reader.startOfLast(lastLines, file.content)),
      },
      report,
    );
  }

  run(emit: Emit, stop: AbortSignal): Promise<void> {
    this.running = this.follow(emit, stop);
    return this.running;
  }

  async close(): Promise<void> {
    // A pipeline that has failed does not wait for its source, which may be in the middle of a read.
    await this.running?.catch(() => {});
    this.watch.close();
    this.follower.openFiles.closeAll();
    await this.state?.close();
  }

  private async follow(emit: Emit, stop: AbortSignal): Promise<void> {
    stop.addEventListener('abort', this.alarm.ring);
    await this.scan();
    this.explainSilence();
    await this.state?.begin(this.knownFiles, (error) => this.fail(error));
    if (!this.options.once) return this.pump(emit, stop, () => false);

    const drain = async () => {
      for (const generation of this.knownFiles.generations) generation.due = generation.size;
      await this.pump(emit, stop, () => !this.follower.undecided);
    };
    await drain();
    if (!this.state) return;
    // The end of a file that was just written to may not be whole yet. A later stage that holds it gets longer.
    const scannedAt = Date.now();
    const newest = [...this.knownFiles.generations].reduce(
      (time, { saved, size, mtime }) => (saved < size ? Math.max(time, Math.min(mtime, scannedAt)) : time),
      0,
    );
    const { settle } = this.options.timing;
    await this.alarm.until(() => stop.aborted, newest + settle - Date.now());
    while (this.progress?.unsaved() && !stop.aborted && Date.now() <= newest + 2 * settle + 1)
      await this.alarm.wait(20);
    await this.scan();
    for (const generation of this.knownFiles.generations) if (hasNews(generation)) this.restless.add(generation);
    await drain();
    for (const generation of stop.aborted ? [] : this.knownFiles.generations) {
      if (!isReadable(generation) || this.restless.has(generation) || generation.read >= generation.size) continue;
      this.report.warn(
        `${generation.path} ends in half a line; its ${plural(generation.size - generation.read, 'byte')} are left for the next run (see --partial-wait)`,
      );
    }
  }

  /** Reads until stopped, or until there is nothing to read and `done` agrees. */
  private async pump(emit: Emit, stop: AbortSignal, done: () => boolean): Promise<void> {
    while (!stop.aborted) {
      if (this.failure) throw this.failure;
      if (this.schedule.wait() <= 0) await this.scan();
      const generation = this.blocked ? undefined : this.next();
      if (generation) await this.turn(generation, emit);
      else if (!this.blocked && done() && !this.schedule.hurried) return;
      else if (!stop.aborted && !this.failure) await this.alarm.wait(this.schedule.wait());
    }
  }

  private async scan(): Promise<void> {
    const { knownFiles, follower } = this;
    const count = knownFiles.generations.size;
    const first = !follower.folderScan;
    const folderScan = await this.schedule.time(() => follower.scan(), this.watch.complete);
    for (const [path, why] of folderScan.problems) this.report.flag(`cannot read ${path}: ${why}`);
    for (const [path, why] of folderScan.unsent) this.report.flag(`${path} is not sent: ${why}.`);
    this.byPath = new Map(
      [...folderScan.seenFiles.values()].flatMap(({ path, namesake }) => (namesake ? [] : [[path, null]])),
    );
    const now = Date.now();
    for (const generation of knownFiles.generations) {
      if (!isReadable(generation)) continue;
      this.byPath.set(generation.path, generation);
      if (generation.read < generation.size && this.isFinished(generation, now)) generation.drained = undefined;
      if (hasNews(generation)) this.waiting.add(generation);
      if (first || (knownFiles.generations.size !== count && !this.options.once)) generation.due = generation.size;
      if (generation.deleted || (generation.read < generation.size && !hasNews(generation))) this.schedule.within(1000);
    }
    if (follower.undecided) this.schedule.within(this.options.timing.doubt / 2);
    if (!this.options.once && this.watch.cover(folderScan.folders)) this.schedule.hurry();
    // Sizes are saved even while nothing is confirmed, so that a later loss can be measured.
    if (!first) this.state?.saveAll();
  }

  /** Following, each file gets a turn in each round. Reading once, each is read to its end before the next. */
  private next(): Generation | undefined {
    const { once } = this.options;
    const wants = (generation: Generation) =>
      hasNews(generation) && (!once || generation.read < generation.due || generation.unmeasured);
    for (let filled = false; ; filled = true) {
      for (let generation = this.round.at(-1); generation; generation = this.round.at(-1)) {
        if (!once || !wants(generation)) this.round.pop();
        if (wants(generation)) return generation;
      }
      if (filled) return undefined;
      for (const generation of this.waiting) if (!hasNews(generation)) this.waiting.delete(generation);
      const generations = [...this.waiting].filter(wants).sort((a, b) => a.id - b.id);
      this.round = (once ? generations : oldestGenerations(generations)).reverse();
    }
  }

  private async turn(generation: Generation, emit: Emit): Promise<void> {
    const reading = await this.read(generation);
    if (generation.doubtedAt) this.schedule.hurry();
    if (!reading) return;
    reading.take();
    this.progress?.advanced(generation);
    this.blocked = true;
    emit(reading.batch).then(
      () => {
        this.blocked = false;
        this.alarm.ring();
      },
      (error) => this.fail(error),
    );
  }

  private async read(generation: Generation) {
    try {
      const content = this.follower.openFiles.open(generation);
      if (content) return await this.reader.read(generation, content, () => this.isFinished(generation, Date.now()));
      generation.doubtedAt = Date.now();
    } catch (error) {
      this.report.alert(`cannot read ${generation.path}: ${reason(error)}`);
      this.follower.openFiles.close(generation);
      generation.paused = true;
    }
    return undefined;
  }

  /** Whether a last line with no end has waited long enough. */
  private isFinished(generation: Generation, now: number): boolean {
    const { once, partialWait, timing } = this.options;
    if (once && !this.state) return true;
    const rotated = generation.deleted || generation.path !== generation.home;
    return now - generation.changedAt >= (rotated ? Math.min(timing.quiet, partialWait) : partialWait);
  }

  private isBehind(generation: Generation): boolean {
    if (
      generation.read < generation.size ||
      generation.unmeasured ||
      generation.doubtedAt ||
      this.restless.has(generation)
    )
      return true;
    if (generation.goneAt) return false;
    const file = this.follower.openFiles.peek(generation)?.stat() ?? look(generation.path);
    return file?.stamp !== generation.stamp;
  }

  private heard(written: string | undefined): void {
    const generation = written === undefined ? null : this.byPath.get(written);
    if (generation === undefined) return;
    if (generation === null) this.schedule.hurry();
    else if (this.blocked && !this.follower.openFiles.peek(generation)) this.schedule.hurry();
    if (generation && !this.follower.openFiles.peek(generation)?.packed) {
      generation.drained = undefined;
      this.waiting.add(generation);
    }
    if (!this.blocked || !generation) this.alarm.ring();
  }

  private ignores({ path, file, mtime }: SeenFile): boolean {
    const { ignoreOlder = Number.POSITIVE_INFINITY } = this.options;
    const isOurs = this.stateFiles.has(path) || this.stateFiles.has(file) || isBufferOrStore(path);
    return isOurs || Date.now() - mtime > ignoreOlder;
  }

  private explainSilence(): void {
    const { fruitful, problems } = this.follower.folderScan!;
    const barren = this.finder.patterns.filter((pattern) => !fruitful.has(pattern) && !problems.has(pattern));
    if (this.options.once && this.knownFiles.generations.size === 0 && (fruitful.size === 0 || problems.size > 0)) {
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

/** Leaves out generations whose earlier generation is not caught up, and all archives but one, which bounds memory. */
function oldestGenerations(generations: Generation[]): Generation[] {
  const busy = new Set<string>();
  return generations.filter((generation) => {
    const family = unrotated(generation.home);
    const free = !busy.has(family) && !(generation.unmeasured && busy.has('archive'));
    if (generation.read < generation.due || generation.unmeasured) busy.add(family);
    if (generation.unmeasured) busy.add('archive');
    return free;
  });
}
