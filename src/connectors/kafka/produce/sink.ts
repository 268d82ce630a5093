import { Trouble } from '../../../base/errors.ts';
import type { Report } from '../../../base/report.ts';
import { detached, excerpt } from '../../../base/text.ts';
import type { Zone } from '../../../base/zone.ts';
import { DrivenSink } from '../../../delivery/sinks/driven-sink.ts';
import type { Template } from '../../../language/template.ts';
import { Event } from '../../../reading/event.ts';
import type { Batch } from '../../../records/batch.ts';
import { partitionOf } from '../../../records/kernels/checksums.ts';
import { fieldValues, type Values } from '../../../records/kernels/field-values.ts';
import { encodeBody } from '../../../records/kernels/kafka-records.ts';
import { Cluster } from '../cluster.ts';
import type { Packer } from '../packers.ts';
import { isTopicName, type KafkaSettings, TOPIC_RULE } from '../settings.ts';
import { type Load, Producer } from './producer.ts';
import { type Partition, type Topic, Topics } from './topics.ts';

export interface KafkaSinkOptions {
  settings: KafkaSettings;
  topic: Template;
  key?: Template | undefined;
  value?: Template | undefined;
  headers: (readonly [name: string, value: Template])[];
  zone: Zone;
  acks: number;
  packer: Packer | undefined;
  deadLetter?: string | undefined;
  retryFor?: number | undefined;
}

/** Decides each record's topic, partition and content, and hands it to the producer. */
export class KafkaSink extends DrivenSink<Load, Partition> {
  private readonly topics: Topics;
  private readonly fixedTopic: string | undefined;
  private readonly event: Event;

  private constructor(
    private readonly options: KafkaSinkOptions,
    report: Report,
  ) {
    const cluster = new Cluster(options.settings);
    const topics = new Topics(cluster);
    super(new Producer(cluster, topics, options), { ...options, command: 'to-kafka' }, report);
    this.topics = topics;
    this.fixedTopic = options.topic.fixed;
    this.event = new Event({ zone: options.zone }, report);
  }

  /** Checks a fixed topic and the login first. A broker that is only absent is named, and waited for later. */
  static async open(options: KafkaSinkOptions, report: Report): Promise<KafkaSink> {
    const name = options.topic.fixed;
    if (name !== undefined && !isTopicName(name)) throw new Trouble(`--topic '${name}': ${TOPIC_RULE}`);
    const sink = new KafkaSink(options, report);
    if (name === undefined) return sink;
    try {
      const retry = await sink.topics.lookUp(name, true);
      if (retry) sink.driver.mention(retry.why);
      else usable(sink.topics.get(name));
    } catch (error) {
      await sink.close();
      throw error;
    }
    return sink;
  }

  async write(batch: Batch): Promise<void> {
    const { key, headers } = this.options;
    const topic = this.fixedTopic === undefined ? undefined : usable(await this.find(this.fixedTopic));
    const values = topic && !key && headers.length === 0 && this.bareValues(batch);
    await this.driver.post(
      values ? dealt(batch, values, topic) : await this.addressed(batch, topic),
      batch.bytes.length,
    );
  }

  /** The topic, or why it cannot be written to. It waits out an outage. */
  private async find(name: string): Promise<Topic | string> {
    const known = this.topics.get(name);
    if (known !== undefined) return known;
    await this.driver.persist(() => this.topics.lookUp(detached(name)));
    return this.find(name);
  }

  private bareValues(batch: Batch): Values | undefined {
    const { value } = this.options;
    if (!value) return batch;
    const [field] = value.fields;
    return field === 'message' && value.source === '{message}' ? fieldValues(batch, field) : undefined;
  }

  /** The plain path, record by record. */
  private async addressed(batch: Batch, fixed: Topic | undefined): Promise<[Partition, Load[]][]> {
    const { zone, key, value, headers } = this.options;
    const byPartition = new Map<Partition, { bodies: Buffer[]; ends: number[]; numbers: number[] }>();
    const bytes = (text: string | undefined) => (text === undefined ? undefined : Buffer.from(text));
    for (const record = this.event.open(batch); record.next(); ) {
      const topic = fixed ?? (await this.topicOf(record));
      const content = value ? bytes(value.render(record, zone)) : batch.line(record.number);
      if (typeof topic === 'string' || !content) {
        this.driver.setAside(
          batch.line(record.number),
          typeof topic === 'string' ? topic : value!.explain(record, zone),
        );
        continue;
      }
      const keyBytes = bytes(key?.render(record, zone) || undefined);
      const present = headers.flatMap(([name, template]) => {
        const text = bytes(template.render(record, zone));
        return text ? [[Buffer.from(name), text] as const] : [];
      });
      const partition = keyBytes
        ? topic.partitions[partitionOf(keyBytes, topic.partitions.length)]!
        : nextPartition(topic);
      const group =
        byPartition.get(partition) ?? byPartition.set(partition, { bodies: [], ends: [], numbers: [] }).get(partition)!;
      const body = encodeBody(keyBytes, content, present);
      group.bodies.push(body);
      group.ends.push((group.ends.at(-1) ?? 0) + body.length);
      group.numbers.push(record.number);
    }
    return [...byPartition].map(([partition, { bodies, ends, numbers }]) => [
      partition,
      [
        {
          bytes: Buffer.concat(bodies),
          ends: new Int32Array(ends),
          bare: false,
          from: 0,
          to: ends.length,
          original: (at) => batch.line(numbers[at]!),
        },
      ],
    ]);
  }

  /** A record's topic, or why it has none. */
  private async topicOf(record: Event): Promise<Topic | string> {
    const { topic, zone } = this.options;
    const name = topic.render(record, zone);
    if (name === undefined) return topic.explain(record, zone);
    return isTopicName(name) ? this.find(name) : `${excerpt(name)} is no topic: ${TOPIC_RULE}`;
  }
}

function usable(topic: Topic | string | undefined): Topic | undefined {
  if (typeof topic === 'string') throw new Trouble(`${topic}. Check --topic, or ask for it to be set up.`);
  return topic;
}

/** Partitions take turns, but one with no leader is passed over while another has one. */
function nextPartition(topic: Topic): Partition {
  const { partitions } = topic;
  for (let tries = 0; ; tries++) {
    topic.cursor = (topic.cursor + 1) % partitions.length;
    const partition = partitions[topic.cursor]!;
    if (partition.leader >= 0 || tries === partitions.length) return partition;
  }
}

/** The fast path: cuts a batch into a run for each partition. The odd records go round, so counts stay even. */
function dealt(batch: Batch, { bytes, ends, count }: Values, topic: Topic): [Partition, Load[]][] {
  const ways = topic.partitions.filter(({ leader }) => leader >= 0).length || topic.partitions.length;
  const original = (record: number) => batch.line(record);
  const loads: [Partition, Load[]][] = [];
  let resumeAt = topic.cursor;
  for (let way = 0, from = 0; from < count; way++) {
    const odd = way < count % ways;
    const to = from + Math.floor(count / ways) + (odd ? 1 : 0);
    loads.push([nextPartition(topic), [{ bytes, ends, bare: true, from, to, original }]]);
    if (odd) resumeAt = topic.cursor;
    from = to;
  }
  topic.cursor = resumeAt;
  return loads;
}
