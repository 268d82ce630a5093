import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Alarm } from '../../base/alarm.ts';
import { Trouble } from '../../base/errors.ts';
import type { Report } from '../../base/report.ts';
import { DeadLetters } from './dead-letters.ts';
import { Outage, waitAfter } from './outage.ts';
import { type Entry, type Parcel, Queue } from './queue.ts';
import type { Answer, Retry, Sender } from './sender.ts';

export interface DriverOptions {
  /** The command, which names the default dead-letter file. */
  command: string;
  deadLetter?: string | undefined;
  retryFor?: number | undefined;
}

/**
 * Delivers items through a sender. It is the one place that retries, backs off, halves a request and sets a record
 * aside. A sink turns records into items, posts them here, and passes `flush`, `bound` and `close` on.
 */
export class SinkDriver<Item, Destination = void> {
  private readonly queues = new Map<Destination, Queue<Item, Destination>>();
  /** The queues that have something to send and no request under way, and those whose last request failed. */
  private readonly ready = new Set<Queue<Item, Destination>>();
  private readonly failing = new Set<Queue<Item, Destination>>();
  /** Oldest first, from the first that is not delivered. */
  private readonly parcels: Parcel[] = [];
  private readonly outage: Outage;
  private readonly dead: DeadLetters;
  private readonly closing = new AbortController();
  private readonly changed = new Alarm();
  private posted = 0;
  private undelivered = 0;
  private lingering = 0;
  private underWay = 0;
  private timer: NodeJS.Timeout | undefined;
  private failure: unknown;

  constructor(
    private readonly sender: Sender<Item, Destination>,
    { command, deadLetter, retryFor }: DriverOptions,
    report: Report,
  ) {
    // Each destination that waits listens to it.
    setMaxListeners(0, this.closing.signal);
    this.outage = new Outage(report, retryFor);
    this.dead = new DeadLetters(deadLetter, command, report);
  }

  /** Takes the items of one batch of `size` bytes, by destination. Resolves when there is room for more. */
  async post(groups: Iterable<readonly [Destination, readonly Item[]]>, size: number): Promise<void> {
    const parcel = { left: 0, size };
    for (const [destination, items] of groups) {
      if (items.length === 0) continue;
      const queue = this.queues.get(destination) ?? new Queue(destination, this.sender);
      this.queues.set(destination, queue);
      for (const item of items) queue.add({ item, parcel });
      parcel.left += items.length;
      if (!queue.busy) this.ready.add(queue);
    }
    if (parcel.left > 0) {
      this.parcels.push(parcel);
      this.posted++;
      this.undelivered += size;
      this.lingering += size;
      this.dispatchSoon();
    }
    await this.until(() => this.undelivered < this.sender.limits.undelivered);
  }

  /** For a record that cannot even become an item. */
  setAside(record: Buffer, why: string): void {
    this.dead.add(record, why);
  }

  /** Resolves when all posted so far is delivered, or is durable in the dead-letter file. */
  async flush(): Promise<void> {
    const { posted } = this;
    await this.until(() => this.posted - this.parcels.length >= posted);
    await this.dead.sync();
  }

  /** The input is known to end, so retrying should too. */
  bound(): void {
    this.outage.bound();
  }

  /** Repeats work that carries no records, such as looking a topic up, for as long as it answers with a `Retry`. */
  async persist(attempt: () => Promise<Retry | undefined>): Promise<void> {
    for (let failures = 0; ; failures++) {
      const retry = await attempt();
      if (!retry) break;
      await this.waitOut(retry, failures);
    }
    if (this.failing.size === 0) this.outage.succeeded();
  }

  /** Says that an outage has begun, without waiting for its end. */
  mention(why: string): void {
    this.outage.failed(why);
  }

  async close(): Promise<void> {
    clearTimeout(this.timer);
    this.closing.abort();
    await Promise.all([this.sender.close?.(), this.dead.close()]);
  }

  private async until(done: () => boolean): Promise<void> {
    await this.changed.until(() => this.failure !== undefined || done());
    if (this.failure !== undefined) throw this.failure;
  }

  private dispatchSoon(): void {
    const { linger } = this.sender.limits;
    if (!linger || this.lingering >= linger.bytes) this.dispatch();
    else if (this.ready.size > 0) this.timer ??= setTimeout(() => this.dispatch(), linger.ms);
  }

  private dispatch(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const { atOnce = Number.POSITIVE_INFINITY } = this.sender.limits;
    for (const queue of this.ready) {
      if (this.underWay >= atOnce || this.failure !== undefined || this.closing.signal.aborted) return;
      this.ready.delete(queue);
      this.lingering = 0;
      this.serve(queue).catch((error) => {
        this.failure ??= error;
        this.changed.ring();
      });
    }
  }

  private async serve(queue: Queue<Item, Destination>): Promise<void> {
    queue.busy = true;
    this.underWay++;
    const request = queue.take();
    const items = request.map(({ item }) => item);
    const retry = this.conclude(queue, request, await this.sender.send(items, queue.destination));
    this.underWay--;
    if (retry) this.failing.add(queue);
    else if (this.failing.delete(queue)) queue.failures = 0;
    if (this.failing.size === 0) this.outage.succeeded();
    while (this.parcels[0]?.left === 0) this.undelivered -= this.parcels.shift()!.size;
    this.changed.ring();
    if (retry) {
      this.dispatchSoon();
      if (!retry.elsewhere) await this.waitOut(retry, queue.failures++);
      await this.sender.beforeRetry?.();
    }
    queue.busy = false;
    if (!queue.isEmpty) this.ready.add(queue);
    else if (queue.isIdle) this.queues.delete(queue.destination);
    // Destinations that were answered together get to be sent together again.
    await undefined;
    this.dispatchSoon();
  }

  /** Acts on what the sender said. Returns the reason to wait, if there is one. */
  private conclude(
    queue: Queue<Item, Destination>,
    request: Entry<Item>[],
    said: Answer | Answer[],
  ): Retry | undefined {
    const { sender } = this;
    if (!Array.isArray(said) && said.kind === 'denied') {
      for (const entry of request) this.setAsideWhole(entry, said.why);
      return undefined;
    }
    if (!Array.isArray(said) && said.kind !== 'delivered' && said.kind !== 'fatal') {
      const divisible = request.length > 1 || sender.cut?.(request[0]!.item, 0)[1] !== undefined;
      if (divisible && (said.kind !== 'retry' || said.smaller)) queue.halve(request, said.kind !== 'rejected');
      if (divisible || said.kind === 'retry') {
        queue.putBack(request);
        return said.kind === 'retry' ? said : undefined;
      }
    }
    let retry: Retry | undefined;
    const again = request.filter(({ item, parcel }, at) => {
      const answer = Array.isArray(said) ? said[at]! : said;
      if (answer.kind === 'fatal') throw new Trouble(answer.why);
      if (answer.kind === 'retry') retry = answer;
      else parcel.left--;
      if (answer.kind === 'rejected' || answer.kind === 'too large') this.setAside(sender.recordOf!(item), answer.why);
      return answer.kind === 'retry';
    });
    queue.putBack(again);
    if (!retry) queue.grow();
    else if (again.length < request.length && this.failing.size <= 1) {
      // The destination is slow and not down, since it took some.
      queue.failures = 0;
      this.outage.succeeded();
    }
    return retry;
  }

  /** An item can be a run of records. */
  private setAsideWhole({ item, parcel }: Entry<Item>, why: string): void {
    for (let rest: Item | undefined = item; rest !== undefined; ) {
      const parts: [Item, Item?] = this.sender.cut?.(rest, 0) ?? [rest];
      this.setAside(this.sender.recordOf!(parts[0]), why);
      rest = parts[1];
    }
    parcel.left--;
  }

  private waitOut({ why, routine }: Retry, failures: number): Promise<void> {
    this.closing.signal.throwIfAborted();
    this.outage.failed(why, routine);
    return sleep(waitAfter(failures), undefined, { signal: this.closing.signal });
  }
}
