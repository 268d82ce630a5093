// Flume's Kafka source, sink and channel, by their present names and those of Flume 1.6.
import { Trouble } from '../../base/errors.ts';
import { isTopicName, MECHANISMS, parseBroker, TOPIC_RULE } from '../../connectors/kafka/names.ts';
import { CODECS } from '../../connectors/kafka/packers.ts';
import type { Component } from './config.ts';
import { type Flow, templateOf } from './flow.ts';
import { option, type Step, stateFile, step } from './shell.ts';

const PRODUCER_TUNING = `linger.ms batch.size buffer.memory max.request.size retries retry.backoff.ms request.timeout.ms
  delivery.timeout.ms max.block.ms max.in.flight.requests.per.connection client.id`;
const CONSUMER_TUNING = `max.poll.records max.poll.interval.ms fetch.max.bytes fetch.min.bytes max.partition.fetch.bytes
  heartbeat.interval.ms request.timeout.ms session.timeout.ms timeout.ms enable.auto.commit client.id`;
/** Settings of the producer of Kafka 0.8, which the present one does not read. */
const OLD_PRODUCER =
  /^(kafka\.(producer\.)?)?((key\.)?serializer\.class|producer\.type|request\.required\.acks|metadata\.broker\.list|custom\.[\w.]+)$/;
const ONLY_BODIES = "Messages in Flume's own format are neither read nor written; use the bare body, or Avro RPC.";

function brokers(component: Component): string[] {
  const list = component.get('kafka.bootstrap.servers', 'brokerList');
  if (component.get('zookeeperConnect') && list) component.note('offsets that are still in ZooKeeper are not read');
  try {
    if (list === undefined) throw new Trouble('it is missing, and ZooKeeper is not asked');
    return option(
      'brokers',
      list
        .split(',')
        .map((each) => parseBroker(each.trim().replace(/^\w+:\/\//, '')))
        .join(','),
    );
  } catch (error) {
    if (!(error instanceof Trouble)) throw error;
    component.refuse(`kafka.bootstrap.servers: ${error.message}`);
    return [];
  }
}

/** `client` has the settings that go to Kafka's own client. No password reaches the script. */
function security(client: Component): string[] {
  const protocol = client.choose('security.protocol', 'plaintext', {
    plaintext: '',
    ssl: 'tls',
    sasl_plaintext: 'sasl',
    sasl_ssl: 'tls sasl',
  });
  const flags = protocol.includes('tls') ? ['--tls'] : [];
  const stores = (kind: string) =>
    client.get(...['location', 'password', 'type'].map((key) => `ssl.${kind}.${key}`), 'ssl.key.password');
  if (protocol.includes('tls'))
    flags.push(...pemFlags(client, !!stores('truststore'), !!client.get('ssl.keystore.location')));
  stores('keystore');
  return protocol.includes('sasl') ? [...flags, ...login(client)] : flags;
}

function login(client: Component): string[] {
  const mechanism = client.get('sasl.mechanism')?.toLowerCase() ?? 'gssapi';
  const jaas = client.get('sasl.jaas.config') ?? '';
  const given = (name: string) =>
    new RegExp(`\\b${name}\\s*=\\s*(?:"([^"]+)"|'([^']+)'|([^\\s;"']+))`).exec(jaas)?.slice(1).find(Boolean);
  if (!MECHANISMS.some((each) => each === mechanism)) {
    client.refuse(`SASL by ${mechanism} has no equivalent; ${MECHANISMS.join(' or ')} would have`);
    return [];
  }
  const sasl = option('sasl', mechanism);
  if (mechanism === 'gssapi') {
    const [keytab, service] = [given('keyTab'), client.get('sasl.kerberos.service.name') ?? given('serviceName')];
    client.needless(
      client
        .keys()
        .filter((key) => /^sasl\.kerberos\.(?!service)/.test(key))
        .join(' '),
    );
    if (!jaas) client.refuse("add --keytab and --sasl-user, from the KafkaClient entry of the agent's JAAS file");
    else if (!keytab) client.note('it uses the ticket that kinit keeps; with --keytab it would renew its own');
    return [
      ...sasl,
      ...option('sasl-user', given('principal')),
      ...option('keytab', keytab),
      ...option('kerberos-service', service !== 'kafka' && service),
    ];
  }
  const oauth = mechanism === 'oauthbearer';
  const user = given(oauth ? 'clientId' : 'username');
  const url = oauth && client.need('sasl.oauthbearer.token.endpoint.url');
  if (oauth) client.needless('sasl.login.callback.handler.class');
  client.refuse(`put the SASL password in LOGKIT_SASL_PASSWORD${user ? '' : ', and the user in LOGKIT_SASL_USER'}`);
  return [
    ...sasl,
    ...option('sasl-user', user),
    ...option('oauth-url', url),
    ...option('oauth-scope', oauth && given('scope')),
  ];
}

/** Java's stores cannot be read, so this names the PEM files to make of them. */
export function pemFlags(component: Component, trusts: boolean, proves: boolean): string[] {
  const files = [...(trusts ? ['ca'] : []), ...(proves ? ['cert', 'key'] : [])].map(
    (kind) => [kind, stateFile(component.name, kind, 'pem')] as const,
  );
  if (files.length > 0)
    component.refuse(
      `export Java's stores with keytool and openssl pkcs12, as ${files.map(([, file]) => file).join(', ')}`,
    );
  return files.map(([kind, file]) => `--tls-${kind} ${file}`);
}

function producer(component: Component, topic: string, keyed: boolean): Step {
  const client = component.part('kafka.producer');
  const acks = component.get('kafka.producer.acks', 'requiredAcks');
  const codec = client.get('compression.type')?.toLowerCase() ?? 'none';
  if (acks !== undefined && !/^(0|1|-1|all)$/.test(acks)) component.refuse(`acks = ${acks} is not 0, 1 or all`);
  if (acks === '0' || acks === '1')
    component.note(`acks ${acks} can lose events; without --acks, all replicas must have them`);
  if (!CODECS.some((each) => each === codec)) client.refuse(`compression.type is none of ${CODECS.join(', ')}`);
  if (client.flag('enable.idempotence', false))
    component.note(
      'enable.idempotence has no equivalent: a batch that is sent again after a lost answer is stored twice. Order is kept.',
    );
  component.ineffective(OLD_PRODUCER);
  client.needless(PRODUCER_TUNING);
  return step(
    'to-kafka',
    brokers(component),
    option('topic', topic),
    option('value', '{message}'),
    option('key', keyed && '{key}'),
    option('acks', (acks === '0' || acks === '1') && acks),
    option('compression', codec !== 'none' && codec),
    security(client),
  );
}

function consumer(component: Component, topics: string, usualStart: string, ...more: string[]): Step {
  const client = component.part('kafka.consumer');
  const names = topics.split(',').map((name) => name.trim());
  if (!names.every(isTopicName)) component.refuse(TOPIC_RULE);
  client.needless(CONSUMER_TUNING);
  component.needless(
    'batchSize batchDurationMillis backoffSleepIncrement maxBackoffSleep migrateZookeeperOffsets pollTimeout',
  );
  component.note("it goes on from the group's offsets, once every Flume agent in the group has stopped");
  return step(
    'from-kafka',
    brokers(component),
    option('topic', names.join(',')),
    option('group', component.get('kafka.consumer.group.id', 'groupId') ?? 'flume'),
    option('from', client.choose('auto.offset.reset', usualStart, { latest: 'end', earliest: 'beginning' })),
    '--raw',
    more,
    security(client),
  );
}

export function kafkaSource(source: Component, flow: Flow): Step[] {
  source.onlyUsual('useFlumeEventFormat', 'false', ONLY_BODIES);
  if (source.get('kafka.topics.regex'))
    source.refuse('kafka.topics.regex has no equivalent. List the topics in kafka.topics.');
  const topicKey = source.get('topicHeader') ?? 'topic';
  const named = source.flag('setTopicHeader', true) && /^[\w.-]+$/.test(topicKey);
  const copied = ['partition', 'offset', 'timestamp', 'key'];
  if (named)
    source.note(`the header ${topicKey} does not decide a Kafka sink's topic, which would send events round in a loop`);
  for (const name of copied) flow.headers.add(name);
  const sets = [...(named ? [`${topicKey}={kafka.topic}`] : []), ...copied.map((name) => `${name}={kafka.${name}}`)];
  return [
    consumer(source, source.need('kafka.topics', 'topic'), 'latest', '--metadata kafka'),
    step(
      'annotate',
      sets.flatMap((each) => option('set', each)),
      '--own-fields --drop kafka',
    ),
  ];
}

export function kafkaSink(sink: Component, flow: Flow): Step[] {
  const has = (name: string) => flow.foreign || flow.headers.has(name);
  const given = sink.get('kafka.topic', 'topic') ?? 'default-flume-topic';
  const topic = templateOf(sink, given) || 'MISSING';
  const chooser = sink.get('topicHeader') ?? 'topic';
  const chosen = sink.flag('allowTopicOverride', true) && has(chooser) && /^[\w.-]+$/.test(chooser);
  if (!given.includes('%') && !isTopicName(given)) sink.refuse(TOPIC_RULE);
  sink.onlyUsual('useFlumeEventFormat', 'false', ONLY_BODIES);
  sink.needless('flumeBatchSize batchSize kafka.flumeBatchSize');
  if (!chosen) return [producer(sink, topic, has('key'))];
  if (isTopicName(topic)) return [producer(sink, `{${chooser}|${topic}}`, has('key'))];
  return [
    step('annotate', '--preserve-existing --own-fields', option('set', `${chooser}=${topic}`)),
    producer(sink, `{${chooser}}`, has('key')),
  ];
}

function channelTopic(channel: Component): string {
  if (channel.flag('parseAsFlumeEvent', true)) channel.refuse(`parseAsFlumeEvent is not false. ${ONLY_BODIES}`);
  channel.needless('capacity transactionCapacity');
  const topic = channel.get('kafka.topic', 'topic') ?? 'flume-channel';
  if (!isTopicName(topic)) channel.refuse(TOPIC_RULE);
  return topic;
}

/** A Kafka channel is the end of its sources' pipelines, and the start of its sinks'. */
export const intoKafkaChannel = (channel: Component, flow: Flow): Step =>
  producer(channel, channelTopic(channel), flow.foreign || flow.headers.has('key'));

export const outOfKafkaChannel = (channel: Component): Step => consumer(channel, channelTopic(channel), 'earliest');
