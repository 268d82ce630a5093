import { setTimeout as sleep } from 'node:timers/promises';
import { Alarm } from '../../../base/alarm.ts';
import { reason } from '../../../base/errors.ts';
import { formatSize, KiB, MiB } from '../../../base/units.ts';
import type { Outage } from '../../../delivery/sinks/outage.ts';
import type { Cluster } from '../cluster.ts';
import { describeErrorCode } from '../internals.ts';
import type { Load, Parcel, PartitionQueue } from './partition-queue.ts';
import { batchSizeOf, encodeBatch } from './record-batch.ts';
import type { Topics } from './topics.ts';

/** Bytes written and not yet acknowledged. It bounds memory, and what a kill can repeat. */
const MAX_UNACKNOWLEDGED = 4 * MiB;
/** Records wait this long for company, unless there are this many bytes of them. */
const LINGER = { ms: 5, bytes: 768 * KiB };

const TOO_LARGE = [10, 18];
/** The broker finds fault with a record, as when one has no key for a compacted topic. */
const INVALID_RECORD = 87;
/** A topic being created, or a leader that has moved. */
const ROUTINE = [3, 5, 6, 74, 75];

export interface ProducerOptions {
  /** -1 for all replicas. */
  acks: number;
  compress: boolean;
  /** Takes a record that the broker refuses for good. */
  setAside(record: Buffer, why: string): void;
}

/** Sends what waits in queues to their leaders, one request at a time to each, until every record is stored. */
export class Producer {
  private readonly waiting = new Set<PartitionQueue>();
  private readonly failing = new Set<PartitionQueue>();
  private readonly busyBrokers = new Set<number>();
  private readonly rooms: Buffer[] = [];
  /** Oldest first, from the first that is not delivered. */
  private readonly parcels: Parcel[] = [];
  private held = 0;
  private lingering = 0;
  private timer: NodeJS.Timeout | undefined;
  private failure: unknown;
  private readonly changed = new Alarm();

  constructor(
    private readonly cluster: Cluster,
    private readonly topics: Topics,
    private readonly outage: Outage,
    private readonly options: ProducerOptions,
    private readonly closed: AbortSignal,
  ) {}

  /** Takes the loads of one parcel. Resolves when there is room for more. */
  async post(parcel: Parcel, loads: [PartitionQueue, Load][]): Promise<void> {
    for (const [queue, load] of loads) {
      queue.add(load);
      parcel.left += load.to - load.from;
      this.waiting.add(queue);
    }
    if (parcel.left === 0) return;
    this.parcels.push(parcel);
    this.held += parcel.size;
    this.lingering += parcel.size;
    this.dispatchSoon();
    await this.until(() => this.held < MAX_UNACKNOWLEDGED);
  }

  /** Resolves when all posted so far is stored or set aside. */
  flush(): Promise<void> {
    const last = this.parcels.at(-1);
    return this.until(() => !last || (last.left === 0 && !this.parcels.includes(last)));
  }

  private async until(done: () => boolean): Promise<void> {
    await this.changed.until(() => this.failure !== undefined || done());
    if (this.failure) throw this.failure;
  }

  private dispatchSoon(): void {
    if (this.lingering >= LINGER.bytes) this.dispatch();
    else this.timer ??= setTimeout(() => this.dispatch(), LINGER.ms);
  }

  private dispatch(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.failure || this.closed.aborted) return;
    const byLeader = new Map<number, PartitionQueue[]>();
    for (const queue of this.waiting) {
      if (queue.busy) continue;
      if (queue.settle() !== queue) this.waiting.add(queue.settle());
      if (queue.isEmpty) {
        this.waiting.delete(queue);
        this.failing.delete(queue);
      } else if (!this.busyBrokers.has(queue.leader)) {
        byLeader.set(queue.leader, [...(byLeader.get(queue.leader) ?? []), queue]);
      }
    }
    if (byLeader.size > 0) this.lingering = 0;
    for (const [leader, queues] of byLeader) {
      this.serve(leader, queues).catch((error) => {
        this.failure ??= error;
        this.changed.ring();
      });
    }
  }

  private async serve(leader: number, queues: PartitionQueue[]): Promise<void> {
    queues.sort((a, b) => (a.topic < b.topic ? -1 : Number(a.topic > b.topic)));
    for (const queue of queues) queue.busy = true;
    this.busyBrokers.add(leader);
    const taken = queues.map((queue) => queue.take());
    const outcome = await this.send(leader, queues, taken);
    this.busyBrokers.delete(leader);

    let problem = typeof outcome === 'string' ? { text: outcome, routine: leader < 0 } : undefined;
    for (const [index, queue] of queues.entries()) {
      const code = typeof outcome === 'string' ? undefined : outcome[index]!;
      if (code !== undefined && this.conclude(queue, taken[index]!, code)) {
        queue.busy = false;
        this.failing.delete(queue);
        continue;
      }
      queue.putBack(taken[index]!);
      this.failing.add(queue);
      const where = `${this.cluster.link(leader)?.address} does not take ${queue.topic}, partition ${queue.partition}`;
      problem ??= { text: `${where} (${describeErrorCode(code!)})`, routine: ROUTINE.includes(code!) };
    }
    const failed = queues.filter((queue) => queue.busy);
    if (this.failing.size === 0) this.outage.succeeded();
    while (this.parcels[0]?.left === 0) this.held -= this.parcels.shift()!.size;
    this.changed.ring();
    this.dispatchSoon();
    if (!problem) return;

    await sleep(this.outage.failed(problem.text, problem.routine), undefined, { signal: this.closed });
    // If no broker answers, the next try fails too and says so.
    await this.topics.refresh().catch(() => {});
    for (const queue of failed) queue.busy = false;
    this.dispatch();
  }

  /** The broker's code for each queue, or why there is no answer. */
  private async send(leader: number, queues: PartitionQueue[], taken: Load[][]): Promise<number[] | string> {
    const link = this.cluster.link(leader);
    if (!link) return `partition ${queues[0]!.partition} of ${queues[0]!.topic} has no leader`;
    const size = taken.reduce((sum, loads) => sum + batchSizeOf(loads), 0);
    const spare = this.rooms.pop();
    const room = spare && spare.length >= size ? spare : Buffer.allocUnsafeSlow(Math.ceil(size * 1.5));
    let at = 0;
    const batches = await Promise.all(
      queues.map(async ({ topic, partition }, index) => {
        const out = room.subarray(at, at + batchSizeOf(taken[index]!));
        at += out.length;
        return { topic, partition, bytes: await encodeBatch(taken[index]!, out, this.options.compress) };
      }),
    );
    try {
      const codes = await link.produce(batches, this.options.acks);
      this.rooms.push(room);
      return codes;
    } catch (error) {
      return `cannot reach the Kafka broker ${link.address} (${reason(error)})`;
    }
  }

  /** Acts on the broker's answer. False if the batch must wait and be tried again as it is. */
  private conclude(queue: PartitionQueue, loads: Load[], code: number): boolean {
    const tooLarge = TOO_LARGE.includes(code);
    if (code !== 0 && !tooLarge && code !== INVALID_RECORD) return false;
    const first = loads[0]!;
    if (code !== 0 && (loads.length > 1 || first.to - first.from > 1)) {
      queue.shrink(batchSizeOf(loads) - batchSizeOf([]), tooLarge);
      queue.putBack(loads);
      return true;
    }
    if (code === 0) queue.grow();
    else {
      const record = first.original(first.from);
      const why = tooLarge
        ? `its ${formatSize(record.length)} are over the topic's max.message.bytes`
        : 'a compacted topic needs --key';
      this.options.setAside(record, `${queue.topic} refused it (${describeErrorCode(code)}): ${why}`);
    }
    for (const { parcel, from, to } of loads) parcel.left -= to - from;
    return true;
  }
}
