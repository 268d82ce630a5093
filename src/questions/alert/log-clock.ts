import { DURATION_UNITS } from '../../base/units.ts';

const { m: MINUTE, d: DAY } = DURATION_UNITS;
/** How many records must agree before a leap in time is believed. */
const WITNESSES = 5;

export interface SavedClock {
  /** The log's time at its newest record, and the time of day when that was read. */
  front: number;
  heard: number;
  /** The time of day at the end of the last run. */
  ran: number;
}

/** The time as a log tells it: that of its newest record, running on with the time of day while the log is silent. */
export class LogClock {
  /** Undefined until there is a record, or a silence to measure. */
  private settled: Pick<SavedClock, 'front' | 'heard'> | undefined;
  private readonly ran: number | undefined;
  /** Of the records since the clock was last settled. */
  private recent = { count: 0, oldest: Number.POSITIVE_INFINITY, newest: Number.NEGATIVE_INFINITY, heard: 0 };
  private doubted = 0;

  constructor(
    private readonly window: number,
    saved?: SavedClock,
  ) {
    this.settled = saved && { front: saved.front, heard: saved.heard };
    this.ran = saved?.ran;
  }

  /** How much of the log's time the records cover that have come since it was last settled. */
  get span(): number {
    return Math.max(0, this.recent.newest - this.recent.oldest);
  }

  /** False for a stray time that is ahead of both the log and the time of day. */
  believes(time: number, wall: number): boolean {
    const front = Math.max(this.settled?.front ?? Number.NEGATIVE_INFINITY, this.recent.newest);
    const leaps = time > wall + MINUTE && time > front + Math.max(MINUTE, this.window) && Number.isFinite(front);
    this.doubted = leaps ? this.doubted + 1 : 0;
    return !leaps || this.doubted >= WITNESSES;
  }

  /** The time to give a record that has none. */
  guess(wall: number): number {
    const { recent } = this;
    return recent.count > 0 && wall - recent.heard < 1000 ? recent.newest : this.at(wall);
  }

  see(time: number, wall: number): void {
    const { recent } = this;
    recent.count++;
    recent.heard = wall;
    if (time < recent.oldest) recent.oldest = time;
    if (time > recent.newest) recent.newest = time;
  }

  /**
   * Takes the recent records into account. If they lie before `earliest`, and are no mere stragglers, the log's time
   * has gone back, as when it catches up after a stall: the time of the oldest is then returned.
   */
  settle(wall: number, earliest: number): number | undefined {
    const { count, oldest, newest, heard } = this.recent;
    this.recent = { count: 0, oldest: Number.POSITIVE_INFINITY, newest: Number.NEGATIVE_INFINITY, heard: 0 };
    const front = this.settled?.front ?? Number.NEGATIVE_INFINITY;
    const goesBack = count > 0 && (oldest >= front ? oldest < earliest : newest < earliest && count >= WITNESSES);
    if (goesBack || newest > front) this.settled = { front: newest, heard };
    else if (count > 0 && newest === front)
      this.settled = { front, heard: Math.max(this.settled!.heard, heard - 1000) };
    this.settled ??= { front: Number.NEGATIVE_INFINITY, heard: wall };
    return goesBack ? oldest : undefined;
  }

  /** The time of its newest record. */
  get front(): number | undefined {
    return Number.isFinite(this.settled?.front) ? this.settled!.front : undefined;
  }

  /** Whether the log has had a record. */
  get hasBegun(): boolean {
    return Number.isFinite(this.settled?.front) || this.recent.count > 0;
  }

  at(wall: number): number {
    const { front = Number.NEGATIVE_INFINITY, heard = wall } = this.settled ?? {};
    return Number.isFinite(front) ? front + Math.max(0, wall - heard) : wall;
  }

  /**
   * Whether the log is being written now, by a clock like ours: its newest record is later than the last run, or with
   * no last run, is less than a day old.
   */
  isCurrent(wall: number): boolean {
    return (this.settled?.front ?? wall) >= (this.ran ?? wall - DAY);
  }

  /** Takes the log to have been read whole up to this time. */
  completeUntil(time: number, wall: number): void {
    if (this.settled && time > this.at(wall)) this.settled.heard = wall - (time - this.settled.front);
  }

  saved(wall: number): SavedClock | undefined {
    const { recent, settled } = this;
    if (recent.newest > (settled?.front ?? Number.NEGATIVE_INFINITY))
      return { front: recent.newest, heard: recent.heard, ran: wall };
    return settled && Number.isFinite(settled.front) ? { ...settled, ran: wall } : undefined;
  }
}
