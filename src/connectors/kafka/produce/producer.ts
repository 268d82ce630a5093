import { setImmediate as breathe } from 'node:timers/promises';
import { reason } from '../../../base/errors.ts';
import { formatSize, KiB, MiB } from '../../../base/units.ts';
import { type Answer, DELIVERED, type Sender } from '../../../delivery/sinks/sender.ts';
import type { Records } from '../../../records/kernels/kafka-records.ts';
import type { Cluster } from '../cluster.ts';
import { describeErrorCode } from '../internals.ts';
import type { Packer } from '../packers.ts';
import { Denials } from './denials.ts';
import { batchSizeOf, encodeBatch, sizeOf } from './record-batch.ts';
import { NOT_AUTHORIZED, type Partition, type Topics } from './topics.ts';

const TOO_LARGE = [10, 18];
/** The broker finds fault with a record, as when one has no key for a compacted topic. */
const INVALID_RECORD = 87;
/** A topic being created, or a leader that has moved. */
const ROUTINE = [3, 5, 6, 74, 75];

export interface ProducerOptions {
  /** -1 for all replicas. */
  acks: number;
  packer: Packer | undefined;
  /** A fixed topic is waited for however long it is denied, since it holds up no other. */
  topic: { readonly fixed?: string | undefined };
}

/**
 * The bytes that may be on their way, which is what a kill can repeat. Only distant brokers get more than the least:
 * enough for this rate at their quickest answer. A broker that is merely busy would be no faster for it.
 */
const IN_FLIGHT = { least: 768 * KiB, most: 4 * MiB, bytesPerMs: 50 * KiB };
/** The first answers are slow at any distance. */
const ANSWERS_TO_JUDGE = 50;

/** Neighbouring records for one partition. */
export interface Load extends Records {
  /** A record as it came in, for the dead-letter file. */
  original(record: number): Buffer;
}

/** One partition's part of a request. */
interface Share {
  partition: Partition;
  loads: Load[];
  answer(answer: Answer): void;
}

/** Sends batches to their partitions' leaders. Those for one broker share a request, and it has one at a time. */
export class Producer implements Sender<Load, Partition> {
  readonly limits = {
    // Under the broker's default limit for a batch.
    bytes: 1_000_000,
    undelivered: IN_FLIGHT.least,
    linger: { ms: 5, bytes: IN_FLIGHT.least / 2 },
  };
  /** For each broker that is being served, what waits for its next request. */
  private readonly waiting = new Map<number, Share[]>();
  private quickestMs = Number.POSITIVE_INFINITY;
  private answers = 0;
  private readonly rooms: Buffer[] = [];
  private readonly denials = new Denials();

  constructor(
    private readonly cluster: Cluster,
    private readonly topics: Topics,
    private readonly options: ProducerOptions,
  ) {}

  sizeOf = sizeOf;
  recordOf = (load: Load) => load.original(load.from);
  close = () => this.cluster.close();
  // If no broker answers, the next try fails too and says so.
  beforeRetry = () => this.topics.refresh().catch(() => {});

  cut(load: Load, bytes: number): [Load, Load?] {
    let [to, most] = [load.from + 1, load.to];
    while (to < most) {
      const middle = (to + most + 1) >> 1;
      if (sizeOf({ ...load, to: middle }) <= bytes) to = middle;
      else most = middle - 1;
    }
    return to === load.to
      ? [load]
      : [
          { ...load, to },
          { ...load, from: to },
        ];
  }

  send(loads: Load[], wanted: Partition): Promise<Answer> {
    const denial = this.denial(wanted);
    if (denial) return Promise.resolve(denial);
    const partition = this.topics.standIn(wanted);
    const { leader } = partition;
    return new Promise((answer, fail) => {
      const waiting = this.waiting.get(leader);
      if (waiting) waiting.push({ partition, loads, answer });
      else {
        this.waiting.set(leader, [{ partition, loads, answer }]);
        // The other partitions of this turn get to join first.
        queueMicrotask(() => this.serve(leader).catch(fail));
      }
    });
  }

  private async serve(leader: number): Promise<void> {
    const topicOf = (share: Share) => share.partition.topic;
    for (const waiting = this.waiting.get(leader)!; waiting.length > 0; ) {
      const shares = new Map<Partition, Share>();
      for (const share of waiting.splice(0)) {
        if (shares.has(share.partition)) waiting.push(share);
        else shares.set(share.partition, share);
      }
      const request = [...shares.values()].sort((a, b) =>
        topicOf(a) < topicOf(b) ? -1 : Number(topicOf(a) > topicOf(b)),
      );
      const sentAt = performance.now();
      const answers = await this.produce(leader, request);
      if (answers[0]?.kind === 'delivered') this.noteAnswerTime(performance.now() - sentAt);
      for (const [at, { answer }] of request.entries()) answer(answers[at]!);
      if (waiting.length > 0) await breathe();
    }
    this.waiting.delete(leader);
  }

  private noteAnswerTime(ms: number): void {
    const { least, most, bytesPerMs } = IN_FLIGHT;
    this.quickestMs = Math.min(this.quickestMs, ms);
    if (++this.answers >= ANSWERS_TO_JUDGE)
      this.limits.undelivered = Math.min(most, Math.max(least, this.quickestMs * bytesPerMs));
  }

  private async produce(leader: number, request: Share[]): Promise<Answer[]> {
    const link = this.cluster.link(leader);
    if (!link) {
      return request.map(({ partition: { topic, number } }) => ({
        kind: 'retry',
        why: `partition ${number} of ${topic} has no leader`,
        routine: leader < 0,
      }));
    }
    const size = request.reduce((sum, { loads }) => sum + batchSizeOf(loads), 0);
    const spare = this.rooms.pop();
    const room = spare && spare.length >= size ? spare : Buffer.allocUnsafeSlow(Math.ceil(size * 1.5));
    let at = 0;
    const batches = await Promise.all(
      request.map(async ({ partition: { topic, number }, loads }) => {
        const out = room.subarray(at, at + batchSizeOf(loads));
        at += out.length;
        return { topic, partition: number, bytes: await encodeBatch(loads, out, this.options.packer) };
      }),
    );
    try {
      const codes = await link.produce(batches, this.options.acks);
      this.rooms.push(room);
      if (this.options.topic.fixed === undefined) this.noteRights(request, codes);
      return request.map(
        (share, index) =>
          (codes[index] === NOT_AUTHORIZED && this.denial(share.partition)) ||
          answerTo(share, codes[index]!, link.address),
      );
    } catch (error) {
      return request.map(() => ({
        kind: 'retry',
        why: `cannot reach the Kafka broker ${link.address} (${reason(error)})`,
      }));
    }
  }

  private denial({ topic }: Partition): Answer | undefined {
    const why = this.topics.refusalOf(topic);
    return why === undefined ? undefined : { kind: 'denied', why };
  }

  private noteRights(request: Share[], codes: number[]): void {
    const now = performance.now();
    for (const [at, { partition }] of request.entries()) {
      if (codes[at] === 0) this.denials.taken(partition.topic, now);
      else if (codes[at] === NOT_AUTHORIZED && this.denials.denied(partition.topic, now))
        this.topics.refuse(partition.topic, NOT_AUTHORIZED);
    }
  }
}

function answerTo({ partition: { topic, number }, loads: [first] }: Share, code: number, broker: string): Answer {
  if (code === 0) return DELIVERED;
  const error = describeErrorCode(code);
  if (code === INVALID_RECORD)
    return { kind: 'rejected', why: `${topic} refused it (${error}): a compacted topic needs --key` };
  if (!TOO_LARGE.includes(code))
    return {
      kind: 'retry',
      why: `${broker} does not take ${topic}, partition ${number} (${error})`,
      routine: ROUTINE.includes(code),
    };
  const size = formatSize(first!.original(first!.from).length);
  return {
    kind: 'too large',
    why: `${topic} refused it (${error}): its ${size} are over the topic's max.message.bytes`,
  };
}
