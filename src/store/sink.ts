import { randomBytes } from 'node:crypto';
import type { Report } from '../base/report.ts';
import { excerpt } from '../base/text.ts';
import { MiB } from '../base/units.ts';
import type { Ending, Sink } from '../delivery/contracts.ts';
import type { ParseOptions } from '../reading/formats/line-parser.ts';
import type { Batch } from '../records/batch.ts';
import { EventTimes } from './event-times.ts';
import { ownTime } from './row.ts';
import type { NewRows, Store } from './store.ts';

/** So much is appended without waiting for a flush. While that goes on, as much again is taken in. */
const APPEND_BYTES = 4 * MiB;
const RETAIN_EVERY_MS = 300_000;

export interface StoreSinkOptions extends ParseOptions {
  source: string;
  /** Milliseconds. */
  retain?: number | undefined;
}

const randomOrigin = () => randomBytes(8).toString('hex');

/** Gives each record its time and appends it to one source. It closes the store when it is closed. */
export class StoreSink implements Sink {
  readonly remote: boolean;
  private readonly times: EventTimes;
  private origin = randomOrigin();
  private ordinal = 0;
  private pending: NewRows[] = [];
  private pendingBytes = 0;
  /** Appends and retention, one at a time. A failure stays in the chain. */
  private queue: Promise<void> = Promise.resolve();
  private queued = 0;
  private readonly timer = setInterval(() => this.retain(), RETAIN_EVERY_MS).unref();
  private complete = false;

  constructor(
    private readonly store: Store,
    private readonly options: StoreSinkOptions,
    private readonly report: Report,
  ) {
    this.remote = store.remote;
    this.times = new EventTimes(options, report);
    this.retain();
  }

  /** Starts to count the records that have no `@id` afresh, under a name that a later run can give them too. */
  begin(origin = randomOrigin()): void {
    [this.origin, this.ordinal] = [origin, 0];
  }

  async write(batch: Batch): Promise<void> {
    this.pending.push({ batch, times: this.timesOf(batch), origin: this.origin, first: this.ordinal });
    this.ordinal += batch.count;
    this.pendingBytes += batch.bytes.length;
    if (this.pendingBytes < APPEND_BYTES) return;
    const earlier = this.queue;
    this.append();
    await earlier;
  }

  flush(): Promise<void> {
    this.append();
    return this.queue;
  }

  bound(): void {
    this.store.bound?.();
  }

  end(ending: Ending): void {
    this.complete = ending === 'complete';
    this.append();
    this.retain();
  }

  /** After a complete input, compaction gets to finish. Everything is confirmed by then. */
  async close(): Promise<void> {
    clearInterval(this.timer);
    try {
      if (this.complete && this.queued === 0) await this.store.settle?.();
    } finally {
      await this.store.close();
    }
  }

  private timesOf(batch: Batch): Float64Array {
    const { report } = this;
    const times = this.times.of(batch);
    const now = Date.now();
    const oldest = now - (this.options.retain ?? now);
    let [timeless, expired] = [0, 0];
    for (let number = 0; number < times.length; number++) {
      const time = ownTime(times[number]);
      times[number] = time ?? now;
      if (time !== undefined && time < oldest) expired++;
      if (time !== undefined || timeless++ > 0) continue;
      report.warnOnce(
        'timeless',
        'records with no time of their own are stored under the time they arrive, so a replay would repeat them. ' +
          `The first: ${excerpt(this.times.textOf(number))}`,
      );
    }
    if (expired > 0) report.warnOnce('some events are already older than --retain, and will be deleted');
    report.count('with no time', timeless);
    report.count('past retention', expired);
    return times;
  }

  private append(): void {
    const rows = this.pending;
    [this.pending, this.pendingBytes] = [[], 0];
    if (rows.length > 0) this.inTurn(() => this.store.append(this.options.source, rows));
  }

  private retain(): void {
    const { source, retain } = this.options;
    if (retain !== undefined) this.inTurn(() => this.store.retain(source, retain));
  }

  private inTurn(step: () => Promise<void>): void {
    this.queued++;
    this.queue = this.queue.then(step).then(() => {
      this.queued--;
    });
    this.queue.catch(() => {});
  }
}
