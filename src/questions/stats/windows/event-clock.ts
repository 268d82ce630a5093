import { DURATION_UNITS } from '../../../base/units.ts';

const { m: MINUTE, d: DAY } = DURATION_UNITS;
/** How many records in a row must agree before a leap in time is believed. */
const WITNESSES = 5;
/** The pace of the input is judged over this long. */
const PACE_MS = 1000;
/** Input is a replay if it has more records than this in `PACE_MS`, and their time outruns the clock. */
const TRICKLE = 100;
const LEAST_LATENESS = 5000;

/**
 * Tells how far event time has surely come in an input that may be live. It says nothing while the input is a
 * replay or runs newest first, since any window may then still gain records.
 */
export class EventClock {
  /** The newest time that is believed. */
  front = Number.NEGATIVE_INFINITY;
  lateness: number;
  /** The time of day. Set it for each batch and tick. */
  wall = 0;
  private doubted = 0;
  private previous = Number.NaN;
  private rises = 0;
  private falls = 0;
  private records = 0;
  /** Of the times since the pace was last judged. */
  private sum = 0;
  private pace = { at: Number.NaN, records: 0, mean: Number.NaN, calm: false };
  private silence = { since: Number.NaN, records: 0 };

  /** With no lateness given, it starts from the window's length and grows with the disorder seen, up to a minute. */
  constructor(
    private readonly length: number,
    private readonly givenLateness: number | undefined,
  ) {
    this.lateness = givenLateness ?? Math.min(MINUTE, Math.max(LEAST_LATENESS, length));
  }

  /** No zone puts a clock this far ahead. */
  isFuture(time: number): boolean {
    return time > this.wall + DAY;
  }

  see(time: number): void {
    if (this.isFuture(time)) return;
    if (time > this.previous) this.rises++;
    else if (time < this.previous) this.falls++;
    this.previous = time;
    const lead = time - this.front;
    const leaps = Math.abs(lead) > DAY + 2 * this.length || (lead > MINUTE + this.length && time > this.wall + MINUTE);
    if (leaps && Number.isFinite(lead) && ++this.doubted < WITNESSES) return;
    this.doubted = 0;
    this.records++;
    this.sum += time;
    if (leaps || lead > 0) this.front = time;
    else if (-lead > this.lateness && -lead <= MINUTE && this.givenLateness === undefined) this.lateness = -lead;
  }

  /** Whether a window is over, or undefined while that cannot be said of any. `now` is a tick's. */
  judge(now: number): ((start: number, end: number) => boolean) | undefined {
    const { records, pace, front, lateness, wall } = this;
    if (this.silence.records !== records) this.silence = { since: now, records };
    if (Number.isNaN(pace.at)) pace.at = now;
    if (now - pace.at >= PACE_MS) {
      const mean = this.sum / (records - pace.records);
      const advance = mean - pace.mean;
      const calm = records - pace.records <= TRICKLE || Math.abs(advance) <= 3 * (now - pace.at) + 2 * PACE_MS;
      this.pace = { at: now, records, mean, calm };
      this.sum = 0;
    } else if (records - pace.records > TRICKLE) return undefined;
    if (!this.pace.calm || this.falls > 1 + 4 * this.rises) return undefined;
    const silent = now - this.silence.since;
    // A log whose last line is old need not be waited on for a whole window.
    const outlived = silent >= Math.max(lateness, LEAST_LATENESS);
    return (start, end) => end + lateness <= front + silent || (outlived && start <= front && end + lateness <= wall);
  }
}
