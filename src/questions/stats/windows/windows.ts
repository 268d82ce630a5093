import type { Report } from '../../../base/report.ts';
import { detached, plural } from '../../../base/text.ts';
import { DURATION_UNITS, formatDuration, type Period } from '../../../base/units.ts';
import type { Zone } from '../../../base/zone.ts';
import type { End, Hold, Tick } from '../../../delivery/contracts.ts';
import type { Event } from '../../../reading/event.ts';
import { startOfPeriod } from '../../../reading/time/instants.ts';
import { offsetOf, streamOf } from '../../../records/id.ts';
import { type Grouper, Groups } from '../groups.ts';
import { EventClock } from './event-clock.ts';
import { Extent, WindowHolds } from './holds.ts';

export interface WindowOptions {
  window: Period;
  zone: Zone;
  /** False if the input is known to end. No window then closes before it does. */
  live: boolean;
  lateness: number | undefined;
  /** The time of day. */
  now(): number;
}

interface Window {
  readonly start: number;
  readonly end: number;
  readonly groups: Groups;
  readonly extent: Extent | undefined;
  /** How many records it has, as long as each looks like a late one for a window that an earlier run closed. */
  echoes: number;
}

const QUARTER_HOUR = 900_000;
const MANY_REPEATED = 100;
const MAX_STREAMS = 100_000;

export const lengthOf = ({ amount, unit }: Period): number => amount * DURATION_UNITS[unit];

/** The start of the period after the one that begins at `start`. */
export function nextPeriod(start: number, period: Period, zone: Zone): number {
  const length = lengthOf(period);
  // Days, months and years vary in length, so step on until the calendar says that it is over.
  const step = length > QUARTER_HOUR ? Math.max(QUARTER_HOUR, length / 8) : length;
  for (let probe = start + length; ; probe += step) {
    const next = startOfPeriod(probe, period, zone);
    if (next > start) return next;
  }
}

/** Groups records by the window of their own time, and gives each window's rows once it is over, oldest first. */
export class Windows {
  private readonly open = new Map<number, Window>();
  private readonly clock: EventClock;
  private readonly held = new WindowHolds();
  private closedUntil = Number.NEGATIVE_INFINITY;
  private recent = { time: Number.NaN, start: 0 };
  /** For each stream, its last time, and its first if it was joined in the middle, as after a restart. */
  private readonly streams = new Map<string | undefined, { joined: number; last: number }>();
  /** Whether anything has asked for the holds, which it does only behind a source that saves its position. */
  private asked = false;
  private late = 0;
  private latest = 0;

  constructor(
    private readonly options: WindowOptions,
    private readonly grouper: Grouper,
    private readonly report: Report,
  ) {
    this.clock = new EventClock(lengthOf(options.window), options.lateness);
  }

  /** Call before each batch. */
  wind(): void {
    this.clock.wall = this.options.now();
  }

  /** False if the record is too late. */
  add(time: number, fields: Event): boolean {
    const { clock, recent, options } = this;
    if (time !== recent.time) {
      recent.time = time;
      recent.start = startOfPeriod(time, options.window, options.zone);
    }
    if (options.live) clock.see(time);
    if (recent.start < this.closedUntil) {
      this.refuse(1, time);
      return false;
    }
    const window = this.open.get(recent.start) ?? this.begin(recent.start);
    if (window.extent) {
      const id = fields.text('@id');
      this.held.add(window.extent, id);
      const echo = window.end <= this.follow(id, time).joined && window.end + clock.lateness <= clock.front;
      window.echoes += echo ? 1 : Number.NaN;
    }
    this.grouper.add(window.groups, fields);
    return true;
  }

  tick({ now, busy }: Tick): string[] {
    if (!this.options.live) return [];
    this.wind();
    const isOver = this.clock.judge(now);
    if (!isOver) return [];
    let awaited = Number.POSITIVE_INFINITY;
    for (const [stream, { last }] of this.streams) if (last < awaited && busy(stream)) awaited = last;
    const closing = this.close(({ start, end }) => !isOver(start, end) || end > awaited);
    if (this.held.repeated > MANY_REPEATED && this.asked)
      this.report.warnOnce(
        `over ${MANY_REPEATED} windows in a row overlap in the log, so a restart would give them all again`,
      );
    return closing.flatMap((window) => {
      if (!(window.echoes > 0)) return this.rows(window);
      this.refuse(window.echoes, window.start);
      return [];
    });
  }

  end({ keeps }: End): string[] {
    const closing = this.close(({ extent }) => [...extent!.streams.keys()].some((stream) => keeps(stream)));
    // What is not held will not be read again.
    const strays = this.ordered().filter(({ extent }) => !extent);
    if (this.late > 0) {
      const advice = `Try --lateness ${formatDuration(Math.ceil(this.latest / 1000) * 1000)}, or give the log as a FILE.`;
      this.report.warn(
        `left out ${plural(this.late, 'record')} that came too late for ${this.late === 1 ? 'its' : 'their'} window. ${advice}`,
      );
    }
    return [...closing, ...strays].flatMap((window) => this.rows(window));
  }

  holds(): Hold[] {
    this.asked = true;
    return this.held.holds();
  }

  /** The last rows of the windows that are still open. */
  preview(most: number): string[] {
    return this.ordered()
      .slice(-most)
      .flatMap((window) => this.rows(window, most))
      .slice(-most);
  }

  private begin(start: number): Window {
    const { window: period, zone, live } = this.options;
    const stray = live && this.clock.isFuture(start);
    if (stray)
      this.report.warnOnce(
        'future',
        `a record is dated in the future, around ${iso(start)}; such windows come out at the end`,
      );
    const extent = live && !stray ? new Extent() : undefined;
    const window = { start, end: nextPeriod(start, period, zone), groups: new Groups(), extent, echoes: 0 };
    if (extent) this.held.opened(extent, start);
    this.open.set(start, window);
    return window;
  }

  private follow(id: string | undefined, time: number): { joined: number } {
    const name = id && streamOf(id);
    let stream = this.streams.get(name);
    if (!stream) {
      if (this.streams.size >= MAX_STREAMS) this.streams.clear();
      stream = { joined: offsetOf(id ?? '') > 0 ? time : Number.NEGATIVE_INFINITY, last: time };
      this.streams.set(name && detached(name), stream);
    }
    stream.last = time;
    return stream;
  }

  private refuse(count: number, time: number): void {
    this.late += count;
    this.latest = Math.max(this.latest, this.clock.front - time, this.clock.lateness + 1000);
    this.report.alert(
      'late',
      `a record of ${iso(time)} came too late for its window, and is left out, as any others will be. See --lateness.`,
    );
  }

  private ordered(): Window[] {
    return [...this.open.values()].sort((a, b) => a.start - b.start);
  }

  /** Closes the oldest windows, up to the first that must wait. */
  private close(waits: (window: Window) => boolean): Window[] {
    const windows = this.ordered().filter(({ extent }) => extent);
    const first = windows.findIndex(waits);
    const closing = first < 0 ? windows : windows.slice(0, first);
    const last = closing.at(-1);
    if (!last) return [];
    for (const { start, groups } of closing) {
      this.open.delete(start);
      this.grouper.release(groups);
    }
    this.closedUntil = last.end;
    this.held.release(
      closing.map(({ extent }) => extent!),
      last.start,
    );
    return closing;
  }

  private rows({ start, groups }: Window, most?: number): string[] {
    return this.grouper.rows(groups, `"time":"${iso(start)}",`, most);
  }
}

const iso = (time: number) => new Date(time).toISOString();
