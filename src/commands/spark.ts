import { accessSync, constants } from 'node:fs';
import { reason, Trouble } from '../base/errors.ts';
import { toNumber } from '../base/number.ts';
import { parseCount, parseDuration, parsePeriod, within } from '../base/units.ts';
import { Zone } from '../base/zone.ts';
import { choice, defineCommand, list, nonEmpty, pair, repeated, toggle, value } from '../cli/declaration.ts';
import { KIND_FLAGS, kafkaFlags, zoneFlags } from '../cli/flags/common.ts';
import { isTopicName, TOPIC_RULE } from '../connectors/kafka/names.ts';
import { print } from '../delivery/standard-output.ts';
import { sourceName } from '../store/store.ts';

function topic(text: string): string {
  if (!isTopicName(text)) throw new Trouble(TOPIC_RULE);
  return text;
}

function readable(path: string): string {
  try {
    accessSync(path, constants.R_OK);
    return path;
  } catch (error) {
    throw new Trouble(`cannot read it: ${reason(error)}`);
  }
}

function zoneName(text: string): string {
  Zone.named(text);
  return text;
}

const percent = within((text) => toNumber(text.replace(/^p/i, '')) ?? -1, '0', '100');
const count = within(parseCount, '1', '1000000000');

export default defineCommand({
  name: 'spark',
  kind: 'operation',
  summary: 'run a Spark job that stores a Kafka topic in HBase, and sums it up',
  description: `
Submits logkit's Structured Streaming job. It reads Kafka in micro-batches, and its executors write the records that
pass --where to HBase, where logkit query and logkit serve find them. With --window it also keeps the figures of
logkit stats for each window of event time, which logkit query --stats reads.

It uses the spark-submit in SPARK_HOME, or else on PATH, and has Spark fetch the Kafka connector of its own version,
unless --jars has one. It needs Spark 4, and Python 3.10 or later on every machine, with no further packages.

The job reads fields as they are, so put logkit parse before to-kafka. A message that is not a JSON object is stored
as text. An event with no time is stored under its message's time, and is in no window.`,
  args: [{ name: '<ACTION>', help: 'submit', choices: ['submit'] }],
  flags: {
    master: value('URL', 'where to run: yarn, spark://HOST:PORT, k8s://…', nonEmpty, { default: 'local[*]' }),
    deployMode: choice(['client', 'cluster'], 'where the driver runs'),
    conf: repeated('NAME=VALUE', 'a setting for Spark', pair),
    jars: list('FILE,...', 'jars for Spark, such as the Kafka connector where it cannot be fetched', nonEmpty),
    dryRun: toggle('print the spark-submit command, and do not run it'),
    brokers: kafkaFlags.brokers,
    topic: list('NAME,...', 'the topics', topic, { default: 'logs', env: 'LOGKIT_TOPIC' }),
    kafkaConfig: value('FILE', "properties for Kafka's Java client, such as those of TLS and SASL", readable),
    from: choice(['beginning', 'end'], 'where a new checkpoint starts', { default: 'beginning' }),
    once: toggle('end after the messages that are there now'),
    interval: value('DURATION', 'how often a micro-batch starts', parseDuration, { default: '1s' }),
    maxBatch: value('N', 'the most messages in a micro-batch', count, { default: '500000' }),
    acceptDataLoss: toggle('go on if Kafka has deleted messages that the job has not read'),
    checkpoint: value('DIR', 'a folder or URL for its progress (for local: in $XDG_STATE_HOME/logkit/spark)', nonEmpty),
    store: value('URL', "hbase://HOST:PORT, HBase's REST gateway", nonEmpty, { env: 'LOGKIT_STORE' }),
    source: value('NAME', 'the source to store the events in', sourceName, { default: 'default' }),
    retain: value('DURATION', 'let HBase drop events and windows older than this', parseDuration),
    where: value('EXPR', 'store and count only the records that match this filter', nonEmpty),
    window: value('DURATION', 'keep figures for each window of this length', parsePeriod),
    by: list('FIELD,...', 'group each window by these fields', nonEmpty),
    of: list('FIELD,...', 'sum up these numeric fields', nonEmpty),
    percentiles: list('P,...', 'which percentiles to keep', percent, { default: '50,90,95,99' }),
    top: value('N', 'show only the N largest groups of each window', count),
    lateness: value(
      'DURATION',
      'how far behind the newest event another can be and still count in its window',
      within(parseDuration, '2s', '1y'),
      { default: '10m' },
    ),
    tz: value('ZONE', zoneFlags.tz.help, zoneName, { default: 'local' }),
    ...KIND_FLAGS.operation,
  },
  examples: [
    [
      'See what would be run, to store a topic and keep its latency by minute',
      "logkit spark submit --dry-run --store hbase://localhost:8080 --source payments --where 'level>=INFO' --window 1m --by status --of latency_ms --top 10",
    ],
    [
      'The same for a cluster',
      'logkit spark submit --dry-run --master yarn --checkpoint hdfs:///logkit/payments --conf spark.executor.instances=8 --store hbase://localhost:8080 --source payments',
    ],
  ],
  sections: {
    Limits: `
Regular expressions with a lookbehind, a back reference, a Unicode property, or (?i) with letters beyond ASCII are
refused, as are windows of months or years and those that a change of the clocks would stretch. A percentile is exact
up to 10,000 values a group, and beyond that off by at most 0.005% in rank. Spark remembers each event's key for
--lateness. A record over 10 MB is stored as a note of its place in Kafka. A group whose values have over 100,000
characters is counted as "(other)".`,
    Delivery: `
Each event with an @id and a time is stored and counted once, however often it is sent or the job is killed. Events
later than --lateness, or ahead of their arrival by over half of it, are stored but are in no window, and the job says
how many there were. An outage of HBase is waited out. Run one job for each source and checkpoint.`,
  },
  async run({ args, flags, report }, stop) {
    const { store } = flags;
    if (args[0] !== 'submit')
      throw new Trouble('the one action is submit: logkit spark submit --store hbase://HOST:PORT');
    if (!store?.startsWith('hbase')) throw new Trouble('the job stores in HBase. Give --store hbase://HOST:PORT.');
    if (flags.brokers.length === 0 || flags.topic.length === 0 || flags.percentiles.length === 0)
      throw new Trouble('--brokers, --topic and --percentiles cannot be empty. Is a shell variable unset?');
    const { planOf } = await import('../store/spark/plan.ts');
    const { commandLine, runSubmit, submitCommand } = await import('../store/spark/submit.ts');
    const command = await submitCommand(planOf({ ...flags, store }), flags);
    await (flags.dryRun ? print(`${commandLine(command)}\n`) : runSubmit(command, stop));
    if (stop.aborted && flags.deployMode === 'cluster')
      report.warn(
        'the job goes on in the cluster. End it there, as with yarn application -kill, before you submit it again.',
      );
  },
});
