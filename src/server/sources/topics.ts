import { Kafka, logLevel } from 'kafkajs';
import type { Report } from '../../base/report.ts';
import { KafkaSource, type KafkaSourceOptions } from '../../connectors/kafka/consume/source.ts';
import { mendKafkajs } from '../../connectors/kafka/internals.ts';
import { type ConnectionChoices, kafkaSettings } from '../../connectors/kafka/settings.ts';

const LAG_TIMEOUT_MS = 2000;

export function topicReader(
  choices: ConnectionChoices,
  options: Pick<KafkaSourceOptions, 'topics' | 'group' | 'once' | 'from'>,
  report: Report,
) {
  return new KafkaSource({ ...options, settings: kafkaSettings(choices), raw: false, sessionTimeout: 10_000 }, report);
}

/** How many records of a topic a group has not committed. */
export async function topicLag(choices: ConnectionChoices, topic: string, groupId: string): Promise<number> {
  mendKafkajs();
  const quick = { connectionTimeout: LAG_TIMEOUT_MS, requestTimeout: LAG_TIMEOUT_MS, retry: { retries: 0 } };
  const admin = new Kafka({ ...kafkaSettings(choices), ...quick, logLevel: logLevel.NOTHING }).admin(quick);
  try {
    await admin.connect();
    const ends = await admin.fetchTopicOffsets(topic);
    const [committed] = await admin.fetchOffsets({ groupId, topics: [topic] });
    const offsets = new Map(committed?.partitions.map(({ partition, offset }) => [partition, Number(offset)]));
    return ends.reduce(
      (sum, { partition, low, high }) => sum + Number(high) - Math.max(Number(low), offsets.get(partition) ?? 0),
      0,
    );
  } finally {
    await admin.disconnect();
  }
}
