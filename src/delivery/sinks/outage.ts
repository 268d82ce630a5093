import { backOff } from '../../base/back-off.ts';
import { Trouble } from '../../base/errors.ts';
import type { Report } from '../../base/report.ts';
import { formatDuration } from '../../base/units.ts';

/** How long an outage may last, by default, once the input is known to end. */
const BOUNDED_LIMIT_MS = 30_000;
const REMIND_MS = 60_000;

export const waitAfter = (failures: number): number => backOff(failures, 50, 2000);

/** Says when a stall starts and ends, and gives up only when told to. */
export class Outage {
  private since: number | undefined;
  private said: number | undefined;
  private failures = 0;

  /** `limit` is `--retry-for`. */
  constructor(
    private readonly report: Report,
    private limit: number | undefined,
  ) {}

  readonly bound = (): void => {
    this.limit ??= BOUNDED_LIMIT_MS;
  };

  /**
   * Notes a failed try and returns the milliseconds to wait before the next, or throws if time is up.
   * A `routine` failure, such as a change of leader, is mentioned only if it lasts.
   */
  failed(problem: string, routine = false): number {
    const now = performance.now();
    this.since ??= now;
    this.report.count('retries');
    const lasted = now - this.since;
    if (lasted >= (this.limit ?? Number.POSITIVE_INFINITY)) {
      throw new Trouble(`${problem}. Gave up after ${formatDuration(lasted)}; --retry-for sets how long to try.`);
    }
    if (this.said === undefined ? !routine || lasted > 3000 : now - this.said > REMIND_MS) {
      this.report.warn(
        `${problem}. ${this.said === undefined ? 'Retrying' : `Still retrying after ${formatDuration(lasted)}`}.`,
      );
      this.said = now;
    }
    if (this.said !== undefined) this.report.outage = { message: problem, at: this.report.outage?.at ?? Date.now() };
    return waitAfter(this.failures++);
  }

  succeeded(): void {
    if (this.since !== undefined && this.said !== undefined) {
      this.report.warn(`delivering again after ${formatDuration(performance.now() - this.since)}`);
      this.report.outage = undefined;
    }
    this.since = this.said = undefined;
    this.failures = 0;
  }
}
