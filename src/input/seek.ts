// Finds the part of a file that holds a range of time, by bisection.
import { unheard } from '../base/report.ts';
import { DURATION_UNITS, KiB, MiB } from '../base/units.ts';
import { Event } from '../reading/event.ts';
import { nextEventStart } from '../reading/events/detect.ts';
import type { TimeRange } from '../reading/time/instants.ts';
import type { TimeOptions } from '../reading/time/time-reader.ts';
import { LineReader } from '../records/line-reader.ts';
import type { InputBytes } from './input-bytes.ts';

const { m: MINUTE, h: HOUR, d: DAY } = DURATION_UNITS;
/** A smaller file is read whole. */
const LEAST_SIZE = 4 * MiB;
/** How far a log may step back in time and lose nothing. */
const SLACK = 2 * MINUTE;
/** Bisection stops at this many bytes, and reading starts as many before its answer. */
const MARGIN = 128 * KiB;
const SAMPLE_POINTS = 32;
const TIMES_IN_A_SAMPLE = 15;

export interface Span {
  start: number;
  end: number;
}

export class TimeSeeker {
  private readonly quiet = unheard();
  private readonly cursor: Event;
  private readonly since: number;
  private readonly until: number;

  constructor(
    private readonly input: InputBytes,
    private readonly label: Buffer | undefined,
    range: TimeRange,
    options: TimeOptions,
  ) {
    const { zone } = options;
    // Near a change of clocks a time read alone may be an hour off, and the repeated hour must be read from its start.
    const slack = (edge: number) =>
      Number.isFinite(edge) && zone.offsetAt(edge - 2 * HOUR) !== zone.offsetAt(edge + 2 * HOUR)
        ? 2 * HOUR + SLACK
        : SLACK;
    this.since = range.since - slack(range.since);
    this.until = range.until + slack(range.until);
    this.cursor = new Event(options, this.quiet);
  }

  /** Of a plain file. Undefined if it is small, or its times are missing or out of order. */
  span(): Span | undefined {
    const { size } = this.input;
    if (size < LEAST_SIZE) return undefined;
    const samples = [];
    for (let point = 0; point <= SAMPLE_POINTS; point++) {
      const offset = Math.floor(((size - 8 * KiB) * point) / SAMPLE_POINTS);
      const time = this.timeAt(offset);
      if (time !== undefined) samples.push({ offset, time });
    }
    let latest = Number.NEGATIVE_INFINITY;
    for (const { time } of samples) {
      if (time < latest - SLACK) return undefined;
      latest = Math.max(latest, time);
    }
    if (samples.length < SAMPLE_POINTS / 2) return undefined;
    const start = this.bisect(samples, this.since).start - MARGIN;
    const end = this.bisect(samples, this.until).end + MARGIN;
    return {
      start: start <= 0 ? 0 : this.aligned(start),
      end: end >= size ? Number.POSITIVE_INFINITY : this.aligned(end),
    };
  }

  /** Whether an archive that opens with these bytes was closed before the range, or starts after it. */
  excludes(head: Buffer): boolean {
    const first = this.timeIn(head);
    const closed = this.input.modified + DAY;
    return first !== undefined && (first > this.until || (first < closed && closed < this.since));
  }

  /** A short span in which the log passes a time. */
  private bisect(samples: { offset: number; time: number }[], wanted: number): Span {
    let end = samples.find(({ time }) => time >= wanted)?.offset ?? this.input.size;
    let start = samples.findLast(({ offset }) => offset < end)?.offset ?? 0;
    while (end - start > MARGIN) {
      const middle = Math.floor((start + end) / 2);
      const time = this.timeAt(middle);
      if (time === undefined) break;
      if (time < wanted) start = middle;
      else end = middle;
    }
    return { start, end };
  }

  private timeAt(offset: number): number | undefined {
    for (const size of [4 * KiB, MARGIN]) {
      const bytes = this.input.at(offset, size);
      const time = this.timeIn(bytes.subarray(bytes.indexOf('\n') + 1));
      if (time !== undefined) return time;
    }
    return undefined;
  }

  /** The middle one of the first few times, so that a stray date does not count. */
  private timeIn(lines: Buffer): number | undefined {
    const times: number[] = [];
    for (const { batch } of new LineReader({ name: '', report: this.quiet, label: this.label }).push(lines)) {
      for (
        const event = this.cursor.open(batch.from({ modified: this.input.modified }));
        times.length < TIMES_IN_A_SAMPLE && event.next();
      ) {
        const time = event.time();
        if (time !== undefined) times.push(time);
      }
    }
    return times.length < 3 ? undefined : times.sort((a, b) => a - b)[times.length >> 1];
  }

  /** The start of the first event after an offset, or else of the first line. */
  private aligned(offset: number): number {
    for (let from = offset; ; from += MARGIN) {
      const text = this.input.at(from, MARGIN).toString('latin1');
      const line = text.indexOf('\n') + 1;
      if (line > 0 || text === '') return from + (nextEventStart(text, line) ?? line);
    }
  }
}
