import type { Report } from '../base/report.ts';
import { detached, plural } from '../base/text.ts';
import { DURATION_UNITS } from '../base/units.ts';
import { Zone } from '../base/zone.ts';
import { Selector } from '../language/filter/selector.ts';
import type { Expression } from '../language/filter/syntax.ts';
import { isoMillis } from '../reading/time/time-reader.ts';
import { ZoneWatch } from '../reading/time/zone-watch.ts';
import { groupOf } from '../reading/value/group.ts';
import type { Batch } from '../records/batch.ts';
import { type ChoiceOptions, ChosenEvents } from './chosen-events.ts';
import type { Gatherer } from './gathering.ts';
import { DiskSorter } from './sort/disk-sorter.ts';

export interface SessionOptions extends ChoiceOptions {
  by: readonly string[];
  start: Expression | undefined;
  end: Expression | undefined;
  /** A longer silence than this ends a session. It may be infinite. */
  gap: number;
  maxMemory: number;
}

interface Session {
  /** The JSON of each `by` field as it was written, a line each. */
  values: string;
  first: number;
  last: number;
  count: number;
}

const FIGURES = ['time', 'duration_ms', 'count', 'complete'];
/** In a live pipe, how many sessions can be open at once. */
export const MAX_OPEN = 500_000;
/** A pipe is taken to be live once it pauses, or has reached the present, or has gone on for long. */
const LIVE = { pause: 2000, present: DURATION_UNITS.m, patience: 5 * DURATION_UNITS.m };
/** A live session waits this much longer than the gap, for stragglers. */
const LATENESS = 2000;
const [STARTS, ENDS] = [1, 2];

/** The keys of a row. */
export const sessionColumns = (by: readonly string[]): string[] => [
  ...by.map((field) => (FIGURES.includes(field) ? `_${field}` : field)),
  ...FIGURES,
];

/**
 * Gives a row for each run of records. The records are sorted by group and time first, so their order does not matter
 * and only one session is open at a time. In a live pipe that is done bit by bit, and open sessions are carried over.
 */
export class Sessions implements Gatherer {
  private readonly chosen: ChosenEvents;
  private readonly edges: (Selector | undefined)[];
  private readonly zones: ZoneWatch;
  private readonly columns: string[];
  private readonly open = new Map<string, Session>();
  private steps: DiskSorter;
  private rows: DiskSorter;
  /** The latest time in the log, and the time of day at which it was read. */
  private front = { time: Number.NEGATIVE_INFINITY, heard: 0 };
  private clock = { pushed: 0, drained: Date.now() };
  /** How many sessions could have gone on when the input ended. */
  private cutShort = 0;
  private readonly leftOut = { timeless: 0, groupless: 0, outside: 0 };

  constructor(
    private readonly options: SessionOptions,
    private readonly report: Report,
  ) {
    const parsing = { zone: Zone.local, ...options.parsing };
    this.chosen = new ChosenEvents(options, options.by, report);
    this.edges = [options.start, options.end].map(
      (expression) => expression && new Selector({ ...parsing, expression, asked: true }, report),
    );
    this.zones = new ZoneWatch(report);
    this.columns = sessionColumns(options.by).map((name) => JSON.stringify(name));
    this.steps = this.newSorter();
    this.rows = this.newSorter();
  }

  push(batch: Batch): void {
    const { leftOut, front } = this;
    const { by } = this.options;
    const [starts, ends] = this.edges;
    const [wall, none] = [Date.now(), by.map(() => 'null').join('\n')];
    let looked = false;
    this.clock.pushed = wall;
    this.chosen.each(batch, (event) => {
      const [time, key] = [event.time(), groupOf(event, by)];
      if (time !== undefined && time > front.time && time < wall + DURATION_UNITS.d)
        Object.assign(front, { time, heard: wall });
      if (key === none || time === undefined) {
        leftOut[key === none ? 'groupless' : 'timeless']++;
        return false;
      }
      const values = by.map((field) => event.json(field) ?? 'null').join('\n');
      const role = (starts?.holdsFor(event) ? STARTS : 0) + (ends?.holdsFor(event) ? ENDS : 0);
      this.steps.add([detached(key), time], values === key ? String(role) : role + JSON.stringify(values));
      if (!looked) this.zones.look(event);
      looked = true;
      return true;
    });
  }

  due(): Iterable<Batch> {
    const { front, clock } = this;
    const wall = Date.now();
    const isLive =
      wall - clock.pushed >= LIVE.pause || wall - front.time < LIVE.present || wall - clock.drained >= LIVE.patience;
    if (!isLive || wall - clock.drained < 1000) return [];
    clock.drained = wall;
    return this.drain(front.time + (wall - front.heard) - LATENESS, false);
  }

  rest(): Iterable<Batch> {
    const { leftOut, report, options } = this;
    const rows = this.drain(this.front.time, true);
    for (const each of [this.chosen, ...this.edges]) each?.finish();
    if (leftOut.timeless > 0)
      report.warn(`left out ${plural(leftOut.timeless, 'record')} with no time. Try --time-format or --layout.`);
    if (leftOut.groupless > 0)
      report.warn(`left out ${plural(leftOut.groupless, 'record')} with no ${options.by.join(' or ')}`);
    if (leftOut.outside > 0) report.warn(`left out ${plural(leftOut.outside, 'record')} with no --start before`);
    return rows;
  }

  whyUnfinished(): string | undefined {
    if (this.cutShort === 0) return undefined;
    const open = `the input ended in the middle of ${plural(this.cutShort, 'session')}`;
    return `${open}, which a next run would cut in two, so no position is saved. Leave out --state, and give --since.`;
  }

  close(): void {
    this.steps.close();
    this.rows.close();
  }

  private newSorter(): DiskSorter {
    return new DiskSorter(this.options.maxMemory / 2);
  }

  /** The rows of the sessions that are over by `now`, or with `all` of every session, in order of their starts. */
  private drain(now: number, all: boolean): Iterable<Batch> {
    const { open, options, steps } = this;
    const isOver = (session: Session) => now - session.last > options.gap;
    const putAside = (key: string, session: Session) => {
      if (!all && !isOver(session) && open.size < MAX_OPEN) return void open.set(detached(key), session);
      if (!all && !isOver(session))
        this.report.alert(
          `over ${plural(MAX_OPEN, 'session')} are open; further ones are cut short. Give a shorter --gap.`,
        );
      if (all && !isOver(session) && Date.now() - session.last <= options.gap) this.cutShort++;
      this.finish(session, isOver(session) && !options.end);
    };
    this.steps = this.newSorter();
    let [key, session]: [string, Session | undefined] = ['', undefined];
    for (const { ranks, line } of steps.sorted()) {
      if (ranks[0] !== key) {
        if (session) putAside(key, session);
        key = ranks[0] as string;
        session = open.get(key);
        open.delete(key);
      }
      session = this.step(
        session,
        ranks[1] as number,
        Number(line[0]),
        line.length > 1 ? JSON.parse(line.slice(1)) : key,
      );
    }
    if (session) putAside(key, session);
    for (const [each, waiting] of open) {
      if (!all && !isOver(waiting)) continue;
      open.delete(each);
      putAside(each, waiting);
    }
    const { rows } = this;
    this.rows = this.newSorter();
    return rows.batches();
  }

  /** Takes a group's next record, and gives the session that is open after it. */
  private step(open: Session | undefined, time: number, role: number, values: string): Session | undefined {
    const { gap, start, end } = this.options;
    let session = open;
    if (session && (role & STARTS || time - session.last > gap)) {
      this.finish(session, !end);
      session = undefined;
    }
    if (!session && start && !(role & STARTS)) {
      this.leftOut.outside++;
      return undefined;
    }
    session ??= { values, first: time, last: time, count: 0 };
    session.first = Math.min(session.first, time);
    session.last = Math.max(session.last, time);
    session.count++;
    if (!(role & ENDS)) return session;
    this.finish(session, true);
    return undefined;
  }

  private finish({ values, first, last, count }: Session, complete: boolean): void {
    const cells = [...values.split('\n'), `"${isoMillis(first)}"`, last - first, count, complete];
    const row = `{${this.columns.map((name, at) => `${name}:${cells[at]}`).join()}}`;
    this.rows.add([first], Buffer.from(row).toString('latin1'));
  }
}
