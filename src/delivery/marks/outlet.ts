import type { Report } from '../../base/report.ts';
import type { Batch } from '../../records/batch.ts';
import type { Ending, Sink } from '../contracts.ts';
import type { Mark } from './mark.ts';
import type { Receiver } from './stage-chain.ts';

export interface OutletEvents {
  confirm(mark: Mark): void;
  fail(error: unknown): void;
}

/** Feeds a sink in order, and confirms each mark once the sink has made all before it durable. */
export class Outlet implements Receiver {
  private queue: Promise<void> = Promise.resolve();
  private queued = 0;
  private unflushed = false;
  private newestMark: Mark | undefined;
  /** The flushes under way, which confirm in order, and the one that waits for its turn. */
  private flushes: Promise<void> = Promise.resolve();
  private flushing = 0;
  private nextFlush: { mark: Mark | undefined } | undefined;

  constructor(
    private readonly sink: Sink,
    private readonly events: OutletEvents,
    private readonly report: Report,
  ) {}

  /** Whether the sink has yet to take something. */
  get blocked(): boolean {
    return this.queued > 0;
  }

  /** Resolves when the sink has taken all so far, and rejects once it has failed. */
  ready(): Promise<void> {
    return this.queue;
  }

  /** Resolves when all so far is flushed and confirmed. */
  async drained(): Promise<void> {
    await this.queue;
    while (this.flushing > 0) await this.flushes;
    await this.queue;
  }

  write(batch: Batch): void {
    if (this.report.verbose) this.report.count('out', batch.count);
    this.unflushed = true;
    this.enqueue(() => this.sink.write(batch));
  }

  mark(mark: Mark): void {
    const { sink } = this;
    if (mark.bounded && !this.newestMark?.bounded) sink.bound?.();
    this.newestMark = mark;
    if (sink.forward) this.enqueue(() => sink.forward?.(mark, this.events.confirm));
    if (mark.last) this.end(mark.last);
    else if (!sink.forward) this.enqueue(() => this.flush(mark));
  }

  tick(): void {
    if (this.unflushed) this.enqueue(() => this.flush(undefined));
    this.unflushed = false;
  }

  end(ending: Ending): void {
    const { sink } = this;
    sink.bound?.();
    this.enqueue(async () => {
      await sink.end?.(ending);
      this.flush(sink.forward ? undefined : this.newestMark);
    });
  }

  /** Flushing beside the queue keeps a slow acknowledgement from holding up the writes behind it. */
  private flush(mark: Mark | undefined): void {
    if (this.flushing >= (this.sink.eagerFlushes ?? 1)) {
      this.nextFlush = { mark };
      return;
    }
    this.flushing++;
    const flushed = (async () => this.sink.flush(mark !== undefined))();
    this.flushes = Promise.all([this.flushes, flushed]).then(() => {
      if (mark) this.events.confirm(mark);
      const { nextFlush } = this;
      this.nextFlush = undefined;
      this.flushing--;
      if (nextFlush) this.flush(nextFlush.mark);
    });
    this.flushes.catch((error) => {
      this.enqueue(() => Promise.reject(error));
      this.events.fail(error);
    });
  }

  private enqueue(step: () => Promise<void> | void): void {
    this.queued++;
    this.queue = this.queue.then(step).then(() => {
      this.queued--;
    });
    this.queue.catch(this.events.fail);
  }
}
