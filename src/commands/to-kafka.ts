import { choice, defineCommand, nonEmpty, pair, repeated, value } from '../cli/declaration.ts';
import { deadLetterFlags, FILES, KIND_FLAGS, kafkaFlags, retryFlags, zoneFlags } from '../cli/flags/common.ts';
import { CODECS, loadPacker } from '../connectors/kafka/packers.ts';
import { KafkaSink } from '../connectors/kafka/produce/sink.ts';
import { kafkaSettings } from '../connectors/kafka/settings.ts';
import { fileSource } from '../input/file-arguments.ts';
import { Template } from '../language/template.ts';

const template = (text: string) => Template.parse(nonEmpty(text));

function header(text: string) {
  const [name, content] = pair(text);
  return [name, Template.parse(content)] as const;
}

export default defineCommand({
  name: 'to-kafka',
  kind: 'sink',
  summary: 'send records to Kafka',
  description: `
Sends each record as one Kafka message. Without a key, records spread evenly over the partitions. With one, they go
where Kafka's Java client would put them, and keep their order.

A record that lacks a field of --key or --header goes without it. One that lacks a field of --topic or --value, or
that the broker refuses for good, goes to the dead-letter file, which any sink takes as input.`,
  args: [FILES],
  flags: {
    topic: value('TEMPLATE', 'the topic', template, { default: 'logs', env: 'LOGKIT_TOPIC' }),
    key: value('TEMPLATE', "the key; '{file}' keeps each file in order", template),
    value: value('TEMPLATE', 'the value (default: the whole record)', template),
    header: repeated('NAME=TEMPLATE', 'a header', header),
    acks: choice(['all', '1', '0'], 'how many replicas must have a record; less than all can lose it', {
      default: 'all',
    }),
    compression: choice(CODECS, 'how to compress batches', { default: 'none' }),
    ...kafkaFlags,
    ...deadLetterFlags,
    ...retryFlags,
    ...zoneFlags,
    raw: KIND_FLAGS.sink.raw,
  },
  examples: [
    [
      'Ship whole events',
      "logkit tail --once --state app.state app.log | logkit merge-lines --pattern '^\\d' | logkit to-kafka",
    ],
    [
      'A topic for each service, in order for each user',
      "logkit to-kafka --topic 'logs.{service|other}' --key '{user}' app.json",
    ],
  ],
  sections: {
    Limits: `
About 1 MiB of records wait for the broker, or up to 4 MiB for a distant one; past that it stops reading. A batch that is too large is halved until it
fits. Templates can name up to 10,000 topics.`,
    Delivery: `
At least once: a record is confirmed when the broker has acknowledged it. An outage is named at once and retried
without end, or for 30 seconds if the input is known to end; --retry-for changes both. A refused login or certificate,
or a fixed topic that cannot be had, ends the command at its start.

Where --topic is a template, the records of a topic that may not be written to are set aside, and the topic is tried
again a minute later. If it has taken records before, it is first waited for: 20 seconds, or for as long as no other
topic takes any.`,
  },
  destination: ({ flags }) => flags.topic.source,
  check: ({ flags }) => void kafkaSettings(flags),
  async build({ args, flags, report }) {
    const acks = flags.acks === 'all' ? -1 : Number(flags.acks);
    const options = {
      ...flags,
      settings: kafkaSettings(flags),
      headers: flags.header,
      zone: flags.tz,
      acks,
      packer: await loadPacker(flags.compression),
    };
    return { source: fileSource(args, { raw: flags.raw, report }), sink: await KafkaSink.open(options, report) };
  },
});
