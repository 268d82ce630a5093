import { setTimeout as sleep } from 'node:timers/promises';
import { reason, Trouble } from '../../../base/errors.ts';
import type { Retry } from '../../../delivery/sinks/sender.ts';
import type { Cluster } from '../cluster.ts';
import { describeErrorCode, Refused, type TopicMetadata } from '../internals.ts';

const UNKNOWN_TOPIC = 3;
const INVALID_TOPIC = 17;
export const NOT_AUTHORIZED = 29;
/** A topic that the broker creates on demand is unknown for a moment. */
const CREATION_MS = 5000;
const REFUSAL_KEPT_MS = 60_000;
const METADATA_AGE_MS = 60_000;
export const MAX_TOPICS = 10_000;

export interface Partition {
  readonly topic: string;
  readonly number: number;
  /** A broker's id, or -1. */
  leader: number;
}

export interface Topic {
  readonly name: string;
  readonly partitions: Partition[];
  /** Which partition gets the next record that has no key. */
  cursor: number;
}

/** The topics written to, with the leader of each partition. */
export class Topics {
  private readonly known = new Map<string, Topic>();
  private readonly refused = new Map<string, { why: string; at: number }>();
  private refreshing: Promise<void> | undefined;
  private refreshedAt = performance.now();

  constructor(private readonly cluster: Cluster) {}

  /** The topic, or why it cannot be written to. Undefined if it has to be looked up first. */
  get(name: string): Topic | string | undefined {
    if (performance.now() - this.refreshedAt > METADATA_AGE_MS) this.refresh().catch(() => {});
    const refusal = this.refusalOf(name);
    if (refusal) return refusal;
    return (
      this.known.get(name) ?? (this.known.size >= MAX_TOPICS ? `more than ${MAX_TOPICS} topics are in use` : undefined)
    );
  }

  /** Asks the brokers until `get` has an answer. A refused login is final at the `start`, and else an outage. */
  async lookUp(name: string, start = false): Promise<Retry | undefined> {
    try {
      for (const askedAt = performance.now(); ; await sleep(100)) {
        const [{ topicErrorCode: code }] = (await this.learn([name])) as [TopicMetadata];
        if (this.known.has(name)) return undefined;
        const late = performance.now() - askedAt > CREATION_MS;
        if (code === INVALID_TOPIC || code === NOT_AUTHORIZED || (code === UNKNOWN_TOPIC && late))
          return void this.refuse(name, code);
        if (late) return { kind: 'retry', why: `the topic ${name} is not ready (${describeErrorCode(code)})` };
      }
    } catch (error) {
      if (start && error instanceof Refused) throw new Trouble(error.message);
      return { kind: 'retry', why: reason(error) };
    }
  }

  /** The partition itself, or another if its topic was made again with fewer. */
  standIn({ topic, number }: Partition): Partition {
    const { partitions } = this.known.get(topic)!;
    return partitions[number % partitions.length]!;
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

  /** Why the topic was refused, if it lately was. */
  refusalOf(name: string): string | undefined {
    const refusal = this.refused.get(name);
    return refusal && performance.now() - refusal.at < REFUSAL_KEPT_MS ? refusal.why : undefined;
  }

  /** Has the topic's records set aside for a minute, after which it is tried again. */
  refuse(name: string, code: number): void {
    const why =
      code === UNKNOWN_TOPIC
        ? `the topic ${name} does not exist, and the broker does not create topics`
        : `the broker refuses the topic ${name} (${describeErrorCode(code)})`;
    if (this.refused.size >= MAX_TOPICS) this.refused.clear();
    this.refused.set(name, { why, at: performance.now() });
  }

  private async learn(names: string[]): Promise<TopicMetadata[]> {
    const answers = await this.cluster.describe(names);
    for (const { topic: name, partitionMetadata } of answers) {
      const count = partitionMetadata.length;
      if (count === 0) continue;
      const topic = this.known.get(name) ?? { name, partitions: [], cursor: Math.floor(Math.random() * count) };
      this.known.set(name, topic);
      const { partitions } = topic;
      while (partitions.length < count) partitions.push({ topic: name, number: partitions.length, leader: -1 });
      partitions.length = count;
      for (const { partitionId, leader } of partitionMetadata) partitions[partitionId]!.leader = leader;
    }
    return answers;
  }
}
