import { Alarm } from '../../base/alarm.ts';

/** The queue of a sink that makes one request at a time. What gathers during one delivery is the next. */
export class Courier<Item> {
  private waiting: Item[] = [];
  private waitingBytes = 0;
  private posted = 0;
  private delivered = 0;
  private busy = false;
  private failure: unknown;
  private readonly changed = new Alarm();

  /** `deliver` does its own retrying. If it throws, so does every later call. */
  constructor(
    private readonly room: number,
    private readonly deliver: (items: Item[]) => Promise<void>,
  ) {}

  /** Resolves when less than `room` bytes are waiting. */
  post(items: readonly Item[], bytes: number): Promise<void> {
    for (const item of items) this.waiting.push(item);
    this.posted += items.length;
    if (items.length > 0) this.waitingBytes += bytes;
    if (!this.busy) void this.work();
    return this.until(() => this.waitingBytes < this.room);
  }

  /** Resolves when all that was posted before is delivered. */
  flush(): Promise<void> {
    const { posted } = this;
    return this.until(() => this.delivered >= posted);
  }

  private async until(done: () => boolean): Promise<void> {
    await this.changed.until(() => this.failure !== undefined || done());
    if (this.failure !== undefined) throw this.failure;
  }

  private async work(): Promise<void> {
    this.busy = true;
    try {
      while (this.waiting.length > 0) {
        const items = this.waiting;
        [this.waiting, this.waitingBytes] = [[], 0];
        await this.deliver(items);
        this.delivered += items.length;
        this.changed.ring();
      }
      this.busy = false;
    } catch (error) {
      this.failure = error;
      this.changed.ring();
    }
  }
}

/** Where a request that starts at `from` ends: it has one item at least, and otherwise keeps within both limits. */
export function requestEnd(items: readonly { length: number }[], from: number, count: number, bytes: number): number {
  let end = from + 1;
  for (let size = items[from]!.length; end < items.length && end - from < count; end++) {
    size += items[end]!.length;
    if (size > bytes) break;
  }
  return end;
}
