import { Trouble } from '../../base/errors.ts';
import type { Report } from '../../base/report.ts';
import { plural } from '../../base/text.ts';
import { formatDuration } from '../../base/units.ts';
import { Zone } from '../../base/zone.ts';
import type { Stage } from '../../delivery/contracts.ts';
import { spelledOut } from '../../language/filter/reading-back.ts';
import { Selector } from '../../language/filter/selector.ts';
import type { Event } from '../../reading/event.ts';
import { groupOf } from '../../reading/value/group.ts';
import { Batch } from '../../records/batch.ts';
import { Draft } from '../../records/draft.ts';
import { textOf } from '../../records/fields.ts';
import { type ChoiceOptions, ChosenEvents } from '../chosen-events.ts';
import { CountWatch, type SavedCounts } from './counts.ts';
import { LogClock, type SavedClock } from './log-clock.ts';
import { PatternWatch, type SavedPatterns } from './new-patterns.ts';
import { type Reached, Repeats } from './repeats.ts';
import { type AlertRule, type Change, STEPS } from './rule.ts';

/** All that an alert must remember from one run to the next, as plain JSON. */
export interface SavedAlert {
  /** What was counted. The limits can change without spoiling the counts, and this cannot. */
  counted: string;
  clock: SavedClock | undefined;
  /** Records of this step and before can no longer count. */
  closed: number | null;
  reached: Reached;
  watch: SavedCounts | SavedPatterns;
}

export interface AlertOptions extends AlertRule, ChoiceOptions {
  /** What `saved()` gave at the end of the run before. Records that it has counted may come again, and are passed over. */
  saved?: SavedAlert | undefined;
  /** False if `saved()` will not be used, which spares the work of telling repeats. */
  remembers?: boolean | undefined;
  /** How long a window waits for stragglers before it is judged to have few records. */
  lateness?: number | undefined;
  /** If given, the input is known to be whole up to this time, and `end` judges that far. */
  until?: number | undefined;
  /** The time of day. */
  now?: (() => number) | undefined;
}

const DEFAULT_LATENESS = 5000;
/** Input that covers much time quickly is a replay, whose files may come in any order. It is judged at a pause, or this often. */
const REPLAY = { pause: 1000, patience: 30_000, span: 5000 };

/** Gives a record each time that an alert starts or stops firing. It does no I/O. */
export class AlertStage implements Stage {
  private readonly chosen: ChosenEvents;
  private readonly question: Selector | undefined;
  private readonly watch: CountWatch | PatternWatch;
  private readonly clock: LogClock;
  private readonly repeats: Repeats | undefined;
  private readonly now: () => number;
  private readonly by: readonly string[];
  private closed: number;
  /** The earliest step of the records since the last judgement, and how many of them came too late for their windows. */
  private recent = { first: Number.POSITIVE_INFINITY, late: 0 };
  private pushedAt = 0;
  private judged: { at: number; last?: number };

  constructor(
    private readonly options: AlertOptions,
    private readonly report: Report,
  ) {
    const { expression, window, saved, by = [] } = options;
    if (saved && saved.counted !== countedBy(options))
      throw new Trouble(`the state is of another alert: ${saved.counted}. Give each alert its own --state.`);
    this.by = by;
    this.now = options.now ?? Date.now;
    this.chosen = new ChosenEvents(options, by, report);
    this.question =
      expression && new Selector({ zone: options.zone ?? Zone.local, ...options.parsing, expression }, report);
    this.watch = options.newPatterns
      ? new PatternWatch(window, report, saved?.watch as SavedPatterns)
      : new CountWatch(options, report, saved?.watch as SavedCounts);
    this.clock = new LogClock(window, saved?.clock);
    this.repeats = options.remembers === false ? undefined : new Repeats(saved?.reached);
    this.closed = saved?.closed ?? Number.NEGATIVE_INFINITY;
    this.judged = { at: this.now() };
  }

  /** Only counts. The changes come from `tick` and `end`. */
  push(batch: Batch): Batch {
    const wall = this.now();
    this.pushedAt = wall;
    this.chosen.each(batch, (event) => this.take(event, this.question?.holdsFor(event) ?? true, wall));
    return Batch.empty;
  }

  /** Call it a few times a second while the input is live, whether or not records come. */
  tick(): Batch {
    const wall = this.now();
    const replays = this.clock.span > REPLAY.span + wall - this.judged.at && wall - this.pushedAt < REPLAY.pause;
    return replays && wall - this.judged.at < REPLAY.patience ? Batch.empty : this.judgeNow();
  }

  /** Judges what has come, of an input that may have more. */
  judgeNow(): Batch {
    const wall = this.now();
    this.settle(wall);
    return this.judge(wall, Math.min(DEFAULT_LATENESS, this.options.window));
  }

  /** Judges all that has come, and the silence since. */
  end(): Batch {
    const { clock, options, watch } = this;
    const wall = this.now();
    this.question?.finish();
    this.chosen.finish();
    // A first run that finds no record has seen a whole window of silence.
    if (!clock.hasBegun && !options.saved) this.watchFrom(this.stepOf((options.until ?? wall) - options.window) - 1);
    this.settle(wall);
    if (options.until !== undefined || clock.isCurrent(wall)) clock.completeUntil(options.until ?? wall, wall);
    else if (options.below && !options.saved && clock.hasBegun)
      this.report.warn(
        `the log ends ${formatDuration(wall - clock.at(wall))} ago, so it is taken as a replay, and the silence since then is not judged`,
      );
    const isLive = clock.hasBegun && options.until === undefined && clock.isCurrent(wall);
    const changes = this.judge(wall, isLive ? Math.min(DEFAULT_LATENESS, options.window) : 0);
    if (watch instanceof PatternWatch) watch.stopLearning();
    return changes;
  }

  saved(): SavedAlert {
    return {
      counted: countedBy(this.options),
      clock: this.clock.saved(this.now()),
      closed: Number.isFinite(this.closed) ? this.closed : null,
      reached: (this.repeats ?? new Repeats()).reached(),
      watch: this.watch.saved(),
    };
  }

  private stepOf(time: number): number {
    return Math.floor((time * STEPS) / this.options.window);
  }

  private take(event: Event, matches: boolean, wall: number): boolean {
    const { clock, watch, recent } = this;
    const logged = event.time();
    const own = logged !== undefined && clock.believes(logged, wall) ? logged : undefined;
    if (logged === undefined) this.report.warnOnce('some records have no time, and count as of when they are read');
    if (this.repeats?.isRepeat(event, own)) return false;
    const time = own ?? clock.guess(wall);
    const step = this.stepOf(time);
    clock.see(time, wall);
    if (step < recent.first) recent.first = step;
    if (!matches && !(watch instanceof CountWatch && watch.needsTotals)) return true;
    if (watch instanceof PatternWatch) watch.add(event, step);
    else {
      if (step <= this.closed) recent.late++;
      watch.add(groupOf(event, this.by), step, matches);
    }
    return true;
  }

  /** With no groups, the one count is watched from the start, so that a silence with no match before it is noticed. */
  private watchFrom(step: number): void {
    if (this.watch instanceof CountWatch && this.by.length === 0) this.watch.open('', step);
  }

  private settle(wall: number): void {
    const { first, late } = this.recent;
    const wentBackTo = this.clock.settle(wall, ((this.closed + 1) * this.options.window) / STEPS);
    if (wentBackTo !== undefined) {
      this.watch.rewind(this.stepOf(wentBackTo));
      this.closed = this.stepOf(wentBackTo) - 1;
    } else if (late > 0) {
      this.report.count('too late', late);
      this.report.alert(
        'late',
        `left out ${plural(late, 'record')} that came over a window late, as any others will be. Raise --lateness, or give each log its own alert.`,
      );
    }
    if (first > this.closed) this.watchFrom(Math.min(first, this.stepOf(this.clock.at(wall))));
  }

  private judge(wall: number, usualLateness: number): Batch {
    const time = this.clock.at(wall);
    const last = this.stepOf(time - (this.options.lateness ?? usualLateness)) - 1;
    const idle = last === this.judged.last && !Number.isFinite(this.recent.first);
    this.judged = { at: wall, last };
    this.recent = { first: Number.POSITIVE_INFINITY, late: 0 };
    if (idle) return Batch.empty;
    const changes = this.watch.judge(last, this.stepOf(time)).sort((a, b) => a.time - b.time);
    this.closed = Math.max(this.closed, last + 1 - STEPS);
    return Batch.of(changes.map((change) => this.recordOf(change, time)));
  }

  private recordOf({ time, firing, group, figures, finding }: Change, latest: number): string {
    const { name, window } = this.options;
    const alert = firing ? 'firing' : 'resolved';
    const values = group.split('\n');
    const where = this.by.map((field, at) => `${field}=${textOf(values[at]) ?? 'null'}`).join(' ');
    const message = `${[name, alert, where && `for ${where}`].filter(Boolean).join(' ')}: ${finding}`;
    const opening = { time: new Date(time <= latest ? time : (this.clock.front ?? latest)), alert, name };
    const draft = Draft.of(JSON.stringify({ ...opening, ...figures, window: formatDuration(window), message }));
    for (const [at, field] of this.by.entries()) draft.offer(field, values[at]!);
    return draft.toString();
  }
}

function countedBy({ expression, window, by = [], newPatterns, above, below }: AlertRule): string {
  const what = newPatterns ? 'new patterns' : above?.isShare || below?.isShare ? 'the share of records' : 'records';
  const parts = [what, expression && `with ${spelledOut(expression)}`, by.length > 0 && `by ${by.join()}`];
  return [...parts, `in ${formatDuration(window)}`].filter(Boolean).join(' ');
}
