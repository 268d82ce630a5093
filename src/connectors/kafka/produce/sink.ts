import { Trouble } from '../../../base/errors.ts';
import type { Report } from '../../../base/report.ts';
import { detached, excerpt } from '../../../base/text.ts';
import type { Zone } from '../../../base/zone.ts';
import type { Sink } from '../../../delivery/contracts.ts';
import { DeadLetters } from '../../../delivery/sinks/dead-letters.ts';
import { Outage } from '../../../delivery/sinks/outage.ts';
import type { Template } from '../../../language/template.ts';
import type { Batch } from '../../../records/batch.ts';
import { partitionOf } from '../../../records/kernels/checksums.ts';
import { fieldValues, type Values } from '../../../records/kernels/field-values.ts';
import { LogRecord } from '../../../records/record.ts';
import { Cluster } from '../cluster.ts';
import { isTopicName, type KafkaSettings, TOPIC_RULE } from '../settings.ts';
import type { Load, Parcel, PartitionQueue } from './partition-queue.ts';
import { Producer } from './producer.ts';
import { encodeBody } from './record-batch.ts';
import { type Topic, Topics } from './topics.ts';

export interface KafkaSinkOptions {
  settings: KafkaSettings;
  topic: Template;
  key?: Template | undefined;
  value?: Template | undefined;
  headers: (readonly [name: string, value: Template])[];
  zone: Zone;
  acks: number;
  compress: boolean;
  deadLetter?: string | undefined;
  retryFor?: number | undefined;
}

/** Decides each record's topic, partition and content, and hands it to the producer. */
export class KafkaSink implements Sink {
  readonly remote = true;
  readonly bound: () => void;
  private readonly closing = new AbortController();
  private readonly cluster: Cluster;
  private readonly topics: Topics;
  private readonly producer: Producer;
  private readonly dead: DeadLetters;
  private readonly fixedTopic: string | undefined;

  private constructor(
    private readonly options: KafkaSinkOptions,
    report: Report,
  ) {
    const outage = new Outage(report, options.retryFor);
    const { signal } = this.closing;
    this.bound = outage.bound;
    this.fixedTopic = options.topic.fixed;
    this.dead = new DeadLetters(options.deadLetter, 'to-kafka', report);
    this.cluster = new Cluster(options.settings);
    this.topics = new Topics(this.cluster, outage, signal);
    const setAside = (record: Buffer, why: string) => this.dead.add(record, why);
    this.producer = new Producer(this.cluster, this.topics, outage, { ...options, setAside }, signal);
  }

  /** Checks a fixed topic and the login first. A broker that is only absent is named, and waited for later. */
  static async open(options: KafkaSinkOptions, report: Report): Promise<KafkaSink> {
    const sink = new KafkaSink(options, report);
    const name = sink.fixedTopic;
    if (name !== undefined && !isTopicName(name)) throw new Trouble(`--topic '${name}': ${TOPIC_RULE}`);
    try {
      if (name !== undefined) usable(await sink.topics.find(name, false));
    } catch (error) {
      await sink.close();
      throw error;
    }
    return sink;
  }

  async write(batch: Batch): Promise<void> {
    const { key, headers } = this.options;
    const parcel = { left: 0, size: batch.bytes.length };
    const topic = this.fixedTopic === undefined ? undefined : usable(await this.topics.find(this.fixedTopic));
    const values = topic && !key && headers.length === 0 && this.bareValues(batch);
    await this.producer.post(
      parcel,
      values ? dealt(batch, values, topic, parcel) : await this.addressed(batch, topic, parcel),
    );
  }

  async flush(): Promise<void> {
    await this.producer.flush();
    await this.dead.sync();
  }

  async close(): Promise<void> {
    this.closing.abort();
    this.cluster.close();
    await this.dead.close();
  }

  private bareValues(batch: Batch): Values | undefined {
    const { value } = this.options;
    if (!value) return batch;
    const [field] = value.fields;
    return field !== undefined && value.source === `{${field}}` ? fieldValues(batch, field) : undefined;
  }

  /** The plain path, record by record. */
  private async addressed(batch: Batch, fixed: Topic | undefined, parcel: Parcel): Promise<[PartitionQueue, Load][]> {
    const { zone, key, value, headers } = this.options;
    const byQueue = new Map<PartitionQueue, { bodies: Buffer[]; ends: number[]; numbers: number[] }>();
    const bytes = (text: string | undefined) => (text === undefined ? undefined : Buffer.from(text));
    for (const record = new LogRecord(batch); record.next(); ) {
      const topic = fixed ?? (await this.topicOf(record));
      const content = value ? bytes(value.render(record, zone)) : batch.line(record.number);
      if (typeof topic === 'string' || !content) {
        this.dead.add(batch.line(record.number), typeof topic === 'string' ? topic : value!.explain(record, zone));
        continue;
      }
      const keyBytes = bytes(key?.render(record, zone) || undefined);
      const present = headers.flatMap(([name, template]) => {
        const text = bytes(template.render(record, zone));
        return text ? [[Buffer.from(name), text] as const] : [];
      });
      const queue = keyBytes ? topic.queues[partitionOf(keyBytes, topic.queues.length)]! : nextPartition(topic);
      const group = byQueue.get(queue) ?? byQueue.set(queue, { bodies: [], ends: [], numbers: [] }).get(queue)!;
      const body = encodeBody(keyBytes, content, present);
      group.bodies.push(body);
      group.ends.push((group.ends.at(-1) ?? 0) + body.length);
      group.numbers.push(record.number);
    }
    return [...byQueue].map(([queue, { bodies, ends, numbers }]) => [
      queue,
      {
        parcel,
        bytes: Buffer.concat(bodies),
        ends,
        bare: false,
        from: 0,
        to: ends.length,
        original: (at) => batch.line(numbers[at]!),
      },
    ]);
  }

  /** A record's topic, or why it has none. */
  private async topicOf(record: LogRecord): Promise<Topic | string> {
    const { topic, zone } = this.options;
    const name = topic.render(record, zone);
    if (name === undefined) return topic.explain(record, zone);
    return isTopicName(name)
      ? (await this.topics.find(detached(name)))!
      : `${excerpt(name)} is no topic: ${TOPIC_RULE}`;
  }
}

function usable(topic: Topic | string | undefined): Topic | undefined {
  if (typeof topic === 'string') throw new Trouble(`${topic}. Check --topic, or ask for it to be set up.`);
  return topic;
}

/** Partitions take turns, but one with no leader is passed over while another has one. */
function nextPartition(topic: Topic): PartitionQueue {
  const { queues } = topic;
  for (let tries = 0; ; tries++) {
    topic.cursor = (topic.cursor + 1) % queues.length;
    const queue = queues[topic.cursor]!;
    if (queue.leader >= 0 || tries === queues.length) return queue;
  }
}

/** The fast path: cuts a batch into a run for each partition. The odd records go round, so counts stay even. */
function dealt(batch: Batch, { bytes, ends, count }: Values, topic: Topic, parcel: Parcel): [PartitionQueue, Load][] {
  const ways = topic.queues.filter(({ leader }) => leader >= 0).length || topic.queues.length;
  const original = (record: number) => batch.line(record);
  const loads: [PartitionQueue, Load][] = [];
  let resumeAt = topic.cursor;
  for (let way = 0, from = 0; from < count; way++) {
    const odd = way < count % ways;
    const to = from + Math.floor(count / ways) + (odd ? 1 : 0);
    loads.push([nextPartition(topic), { parcel, bytes, ends, bare: true, from, to, original }]);
    if (odd) resumeAt = topic.cursor;
    from = to;
  }
  topic.cursor = resumeAt;
  return loads;
}
