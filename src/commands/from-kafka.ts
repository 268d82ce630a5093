import { Trouble } from '../base/errors.ts';
import { parseDuration, within } from '../base/units.ts';
import { choice, defineCommand, list, nonEmpty, toggle, value } from '../cli/declaration.ts';
import { kafkaFlags, retryFlags, stateFlags, zoneFlags } from '../cli/flags/common.ts';
import { isTopicName, kafkaSettings, TOPIC_RULE } from '../connectors/kafka/settings.ts';
import { parseTime } from '../reading/time/typed-time.ts';

function topic(name: string): string {
  if (!isTopicName(name)) throw new Trouble(TOPIC_RULE);
  return name;
}

export default defineCommand({
  name: 'from-kafka',
  kind: 'source',
  summary: 'read records from Kafka',
  description: `
Writes a record for each message. A value that is a JSON object goes on byte for byte; any other becomes the message
of a record. A record that has no @id gains one, TOPIC-PARTITION:OFFSET, and one that has an @id keeps it, so a sink
that de-duplicates drops the repeats of the producer and of this command alike.

With --group, it shares the partitions with the group's other members, starts where the group left off, and commits
what is confirmed. --from and --since then apply only to partitions for which nothing is committed. Without --group it
is a look that commits nothing. It reads gzip, snappy, lz4 and zstd, and leaves out aborted transactions.`,
  flags: {
    topic: list('NAME,...', 'the topics', topic, { default: 'logs', env: 'LOGKIT_TOPIC' }),
    group: value('NAME', 'the consumer group', nonEmpty),
    from: choice(['beginning', 'end'], 'where to start (default: beginning; end when following on a terminal)'),
    since: value(
      'TIME',
      "start at the messages that Kafka stamped from this time on: 15m, '2026-01-01 10:00'",
      nonEmpty,
    ),
    once: toggle('read what is there, and end'),
    raw: toggle('take every value as text, even one that is a JSON object'),
    metadata: value('KEY', 'add a field with the topic, partition, offset, timestamp, key and headers', nonEmpty),
    tombstones: toggle('for a message with no value, write a record with "@tombstone":true and its key'),
    sessionTimeout: value(
      'DURATION',
      'how long the group waits for a member that has died',
      within(parseDuration, '3s', '30m'),
      { default: '10s' },
    ),
    noConfirm: stateFlags.noConfirm,
    ...kafkaFlags,
    ...retryFlags,
    ...zoneFlags,
  },
  examples: [
    ['Look at the last quarter of an hour', 'logkit from-kafka --topic logs --since 15m --once | logkit filter ERROR'],
    ['Archive a topic', 'logkit from-kafka --topic logs --group archive | logkit to-file archive.ndjson'],
  ],
  sections: {
    Limits: `
It fetches up to 4 MiB from a broker at a time. A compressed batch may hold up to 256 MiB. Bytes that are not UTF-8
become U+FFFD, and messages with no value are left out without --tombstones; both are reported. A look joins a group of its own, named
logkit-look- and some digits. A group cannot be shared with Java's clients while they run, but can be taken over.`,
    Delivery: `
With --group, at least once: an offset is committed only when the last command of the pipeline has confirmed all
before it. While the pipeline is blocked it stops fetching and stays in the group. Messages that Kafka deleted before
they were read are reported, and make the exit status 1.`,
  },
  check: ({ flags }) => void kafkaSettings(flags),
  async build({ flags, report, terminal }) {
    if (flags.topic.length === 0) throw new Trouble('--topic is empty. Is a shell variable unset?');
    if (flags.from && flags.since) throw new Trouble('--from and --since both say where to start. Give one of them.');
    const usual = terminal && !flags.once && !flags.group ? 'end' : 'beginning';
    const from = flags.since ? parseTime(flags.since, flags.tz) : (flags.from ?? usual);
    const [settings, topics] = [kafkaSettings(flags), [...new Set(flags.topic)]];
    const { KafkaSource } = await import('../connectors/kafka/consume/source.ts');
    return { source: new KafkaSource({ ...flags, settings, topics, from }, report) };
  },
});
