import type { Report } from '../../base/report.ts';
import type { Batch } from '../../records/batch.ts';
import type { Pulse } from '../health/keeper.ts';
import type { Mark } from '../marks/mark.ts';
import type { Outlet } from '../marks/outlet.ts';
import type { Receiver } from '../marks/stage-chain.ts';

export const TICK_MS = 200;

/** A pipeline as its input sees it. */
export interface Flow {
  readonly head: Receiver;
  readonly outlet: Outlet;
  readonly report: Report;
  /** Whether marks leave this process, so that confirmations must come back over a socket. */
  readonly forwards: boolean;
  readonly remote: boolean;
  /** Whether the sink wants a mark after every batch. */
  readonly eager: boolean;
  /** Present if somebody follows the pipeline's health. */
  readonly pulse: Pulse | undefined;
  /** Fires at the first signal. */
  readonly stop: AbortSignal;
  /** Ends the pipeline at once. */
  fail(error: unknown): void;
}

/** The input of a pipeline: a source in this process, or standard input. */
export interface Feed {
  /** Resolves when everything is delivered and confirmed. */
  run(flow: Flow): Promise<void>;
  confirm(mark: Mark): void;
  /** True if a later command has stopped it. */
  readonly stopped?: boolean;
  /** Lets go. Given what the pipeline failed with, it returns what to report, since it may know better. */
  close(error: unknown): Promise<unknown>;
}

/** How much slower than real time the clock runs while input keeps coming. */
const BUSY_RATE = 1 / 60;

/**
 * Passes batches into a flow that has no marks, and ticks it. Its clock counts time spent waiting for input in
 * full, time spent working a little, and time spent blocked by the sink not at all.
 */
export class UnmarkedInput {
  private now = 0;
  private since = performance.now();
  private rate = 1;
  private readonly timer: NodeJS.Timeout;

  constructor(private readonly flow: Flow) {
    this.timer = setInterval(() => {
      this.runAt(this.rate);
      try {
        if (!flow.outlet.blocked) flow.head.tick(this.now);
      } catch (error) {
        flow.fail(error);
      }
    }, TICK_MS);
  }

  async write(batch: Batch): Promise<void> {
    const { flow } = this;
    this.runAt(BUSY_RATE);
    if (flow.report.verbose) flow.report.count('in', batch.count);
    if (flow.pulse) flow.pulse.read += batch.count;
    if (!batch.isEmpty) flow.head.write(batch);
    this.runAt(0);
    await flow.outlet.ready();
    this.runAt(1);
  }

  close(): void {
    clearInterval(this.timer);
  }

  private runAt(rate: number): void {
    const time = performance.now();
    this.now += (time - this.since) * this.rate;
    this.since = time;
    this.rate = rate;
  }
}
