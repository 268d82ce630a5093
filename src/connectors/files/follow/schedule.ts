/** Milliseconds between scans, and how many times a scan's own cost must pass between two. */
const PACE = {
  watched: { least: 1000, most: 20_000, idleRatio: 600 },
  polled: { least: 200, most: 5000, idleRatio: 30 },
  hurried: { least: 10, ratio: 4 },
};

/** Says when to scan next. The more files there are, the less often, so that an idle `tail` costs next to nothing. */
export class ScanSchedule {
  /** Whether something is known to have changed since the last scan began. */
  hurried = false;
  private dueAt = 0;
  private endedAt = 0;
  private cost = 0;

  async time<Result>(scan: () => Promise<Result>, watched: boolean): Promise<Result> {
    const startedAt = performance.now();
    this.hurried = false;
    const result = await scan();
    this.endedAt = performance.now();
    // A scan that had to inflate an archive says little about the next.
    this.cost = Math.min(this.endedAt - startedAt, 250);
    const { least, most, idleRatio } = watched ? PACE.watched : PACE.polled;
    this.dueAt = this.endedAt + Math.min(most, Math.max(least, this.cost * idleRatio));
    if (this.hurried) this.within(0);
    return result;
  }

  hurry(): void {
    this.hurried = true;
    this.within(0);
  }

  /** Brings the next scan to within this long of the last, as far as its cost allows. */
  within(ms: number): void {
    this.dueAt = Math.min(this.dueAt, this.endedAt + Math.max(ms, PACE.hurried.least, this.cost * PACE.hurried.ratio));
  }

  /** Milliseconds until the next scan. */
  wait(): number {
    return this.dueAt - performance.now();
  }
}
