import { setTimeout as sleep } from 'node:timers/promises';
import { reason, Trouble } from '../../../base/errors.ts';
import type { Outage } from '../../../delivery/sinks/outage.ts';
import type { Cluster } from '../cluster.ts';
import { describeErrorCode, Refused, type TopicMetadata } from '../internals.ts';
import { PartitionQueue } from './partition-queue.ts';

const UNKNOWN_TOPIC = 3;
const INVALID_TOPIC = 17;
const NOT_AUTHORIZED = 29;
/** A topic that the broker creates on demand is unknown for a moment. */
const CREATION_MS = 5000;
const REFUSAL_KEPT_MS = 60_000;
const METADATA_AGE_MS = 60_000;
export const MAX_TOPICS = 10_000;

export interface Topic {
  readonly name: string;
  /** One for each partition, in order. */
  readonly queues: PartitionQueue[];
  /** Which queue gets the next record that has no key. */
  cursor: number;
}

/** The topics written to, with the leader of each partition. */
export class Topics {
  private readonly known = new Map<string, Topic>();
  private readonly refused = new Map<string, { why: string; at: number }>();
  private refreshing: Promise<void> | undefined;
  private refreshedAt = performance.now();

  constructor(
    private readonly cluster: Cluster,
    private readonly outage: Outage,
    private readonly closed: AbortSignal,
  ) {}

  /** The topic, or why it cannot be written to. It waits out an outage, unless `patient` is false. */
  async find(name: string, patient = true): Promise<Topic | string | undefined> {
    if (performance.now() - this.refreshedAt > METADATA_AGE_MS) this.refresh().catch(() => {});
    const refusal = this.refused.get(name);
    if (refusal && performance.now() - refusal.at < REFUSAL_KEPT_MS) return refusal.why;
    if (!this.known.has(name) && this.known.size >= MAX_TOPICS) return `more than ${MAX_TOPICS} topics are in use`;
    for (let askedAt: number | undefined; !this.known.has(name); ) {
      let wait = 100;
      try {
        const [{ topicErrorCode: code }] = (await this.learn([name])) as [TopicMetadata];
        this.outage.succeeded();
        if (this.known.has(name)) break;
        askedAt ??= performance.now();
        const late = performance.now() - askedAt > CREATION_MS;
        if (code === INVALID_TOPIC || code === NOT_AUTHORIZED || (code === UNKNOWN_TOPIC && late))
          return this.refuse(name, code);
        if (late) throw new Error(`the topic ${name} is not ready (${describeErrorCode(code)})`);
      } catch (error) {
        if (!patient && error instanceof Refused) throw new Trouble(error.message);
        wait = this.outage.failed(reason(error));
        if (!patient) return undefined;
      }
      await sleep(wait, undefined, { signal: this.closed });
    }
    return this.known.get(name);
  }

  /** Learns the leaders again. Callers at the same time share one question. */
  refresh(): Promise<void> {
    this.refreshedAt = performance.now();
    this.refreshing ??= (async () => {
      if (this.known.size > 0) await this.learn([...this.known.keys()]);
    })().finally(() => {
      this.refreshing = undefined;
    });
    return this.refreshing;
  }

  private refuse(name: string, code: number): string {
    const why =
      code === UNKNOWN_TOPIC
        ? `the topic ${name} does not exist, and the broker does not create topics`
        : `the broker refuses the topic ${name} (${describeErrorCode(code)})`;
    if (this.refused.size >= MAX_TOPICS) this.refused.clear();
    this.refused.set(name, { why, at: performance.now() });
    return why;
  }

  private async learn(names: string[]): Promise<TopicMetadata[]> {
    const answers = await this.cluster.describe(names);
    for (const { topic: name, partitionMetadata: partitions } of answers) {
      if (partitions.length === 0) continue;
      const topic = this.known.get(name) ?? { name, queues: [], cursor: Math.floor(Math.random() * partitions.length) };
      this.known.set(name, topic);
      while (topic.queues.length < partitions.length) topic.queues.push(new PartitionQueue(name, topic.queues.length));
      // The topic was made again with fewer partitions. What waits for one that is gone goes to another.
      for (const queue of topic.queues.splice(partitions.length))
        queue.divertTo(topic.queues[queue.partition % partitions.length]!);
      for (const { partitionId, leader } of partitions) topic.queues[partitionId]!.leader = leader;
    }
    return answers;
  }
}
