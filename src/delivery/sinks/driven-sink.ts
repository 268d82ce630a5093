import type { Report } from '../../base/report.ts';
import type { Batch } from '../../records/batch.ts';
import type { Sink } from '../contracts.ts';
import { type DriverOptions, SinkDriver } from './driver.ts';
import type { Sender } from './sender.ts';

const FLUSHES_AT_ONCE = 64;

/** A sink that delivers through the driver. It has only to turn a batch into items, and post them. */
export abstract class DrivenSink<Item, Destination = void> implements Sink {
  readonly remote: boolean = true;
  protected readonly driver: SinkDriver<Item, Destination>;

  constructor(sender: Sender<Item, Destination>, options: DriverOptions, report: Report) {
    this.driver = new SinkDriver(sender, options, report);
  }

  /** The driver's flush only waits. A sink with a flush of its own must say for itself what that can bear. */
  get eagerFlushes(): number | undefined {
    return this.flush === DrivenSink.prototype.flush ? FLUSHES_AT_ONCE : undefined;
  }

  abstract write(batch: Batch): Promise<void>;

  flush(): Promise<void> {
    return this.driver.flush();
  }

  bound(): void {
    this.driver.bound();
  }

  close(): Promise<void> {
    return this.driver.close();
  }
}
