// Imported agents, run against Kafka and beside Flume itself.
import { cpSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { afterAll, beforeAll, describe } from 'vitest';
import { start as startFlume } from '../../../scripts/services/flume.js';
import { start as startKafka } from '../../../scripts/services/kafka.js';
import { freePorts } from '../../../scripts/services/toolbox.js';
import { consume, kcat, readyTopic } from '../../support/kafka.js';
import { must, numbered, parseLines, ROOT, test } from '../../support/sandbox.js';

let kafka;
beforeAll(async () => {
  kcat();
  kafka = await startKafka({ settings: { 'num.partitions': 1 } });
});
afterAll(() => kafka?.stop());

const SLOWLY = { interval: 500, timeout: 90_000 };
const sample = (name) => readFileSync(`${ROOT}/test/fixtures/flume/${name}`, 'utf8');
const all = (topic) => consume(kafka.address, topic).catch(() => []);
const bodies = async (topic) => (await all(topic)).map(({ payload }) => payload);

/** Imports a configuration whose folders and brokers are made ours, and starts its script. */
async function startImported(box, config, flags = '') {
  const moved = config
    .replace(/= \/(app|data|var)\b/g, `= ${box.folder}/$1`)
    .replace(' /data/logs', ` ${box.folder}/data/logs`);
  box.write('flume.conf', moved.replace(/127\.0\.0\.1:9092.*/g, kafka.address));
  await must(box, `logkit import-flume flume.conf ${flags} > agent.sh`);
  return box.start('exec bash agent.sh');
}

describe.concurrent('an imported agent', () => {
  test('follows dated folders and merges stack traces', async ({ box, expect }) => {
    const event = (name) => `AGENT_IP: ${name}\n\tat one\n\tat two`;
    const files = ['logs/pay.log', 'log/APP.log.20260101', 'log/20260101/app.log'];
    for (const file of [...files, 'logs/deep/no.log', 'log/APP.log.1'])
      box.write(`app/${file}`, [event(file), 'AGENT_IP: open']);
    const job = await startImported(box, sample('taildir.conf'));
    await expect.poll(async () => (await bodies('app-logs')).sort(), SLOWLY).toEqual(files.map(event).sort());
    process.kill(job.pid);
    expect(await job.ended).toMatchObject({ status: 0, stderr: expect.stringContaining('no position is taken over') });
  });

  test('empties a drop folder, with a key for each event', async ({ box, expect }) => {
    box.write('data/download/a.csv', numbered(1, 300));
    box.write('data/download/b.tmp', ['half']);
    await startImported(box, sample('spooldir.conf'));
    await expect.poll(() => readdirSync(box.path('data/download')), SLOWLY).toEqual(['a.csv.COMPLETED', 'b.tmp']);
    expect(await bodies('shopping')).toEqual(numbered(1, 300));
    expect(new Set((await all('shopping')).map(({ key }) => key)).size).toBe(300);
  });

  test('runs a module in the place of a Java class, into two channels', async ({ box, expect }) => {
    const [port] = await freePorts(1);
    box.start(`logkit from-avro --listen ${port} > collected`);
    box.write('data/logs/recommend-api.log', sample('recommend-api.log'));
    const module = `--map com.example.RecommendInterceptor=${ROOT}/examples/recommend-api.mjs`;
    await startImported(box, sample('interceptors.conf').replace('41414', port), module);
    const rows = [
      /^0079AEB028EA\|13ms\|\[325747850570, 325825180570\]\|[\d.:a-f]+\|\d{13}$/,
      /^5AB27B64\|1.2s\|\[\]\|/,
    ];
    const expected = rows.map((row) => expect.stringMatching(row));
    await expect.poll(() => box.read('data/archive/api.log').trimEnd().split('\n'), SLOWLY).toEqual(expected);
    await expect
      .poll(() => parseLines(box.read('collected')), SLOWLY)
      .toMatchObject(expected.map((message) => ({ message, logs: 'recommend' })));
  });

  test('copies a topic through a Kafka channel, with its keys, and not back into itself', async ({ box, expect }) => {
    await box.sh(`${kcat()} -P -b ${kafka.address} -t in -K=`, ['k={"a": 1}']);
    await startImported(
      box,
      `a.sources = s\na.channels = c\na.sinks = k
      a.sources.s.type = org.apache.flume.source.kafka.KafkaSource
      a.sources.s.kafka.bootstrap.servers = 127.0.0.1:9092
      a.sources.s.kafka.topics = in
      a.sources.s.kafka.consumer.group.id = copier
      a.sources.s.kafka.consumer.auto.offset.reset = earliest
      a.sources.s.channels = c
      a.channels.c.type = org.apache.flume.channel.kafka.KafkaChannel
      a.channels.c.kafka.bootstrap.servers = 127.0.0.1:9092
      a.channels.c.parseAsFlumeEvent = false
      a.sinks.k.type = org.apache.flume.sink.kafka.KafkaSink
      a.sinks.k.channel = c
      a.sinks.k.kafka.bootstrap.servers = 127.0.0.1:9092
      a.sinks.k.kafka.topic = out`,
    );
    await expect.poll(() => bodies('out'), SLOWLY).toEqual(['{"a": 1}']);
    expect([await all('flume-channel'), await bodies('in')]).toMatchObject([[{ key: 'k' }], ['{"a": 1}']]);
  });

  test('delivers what Flume delivers, and goes on where Flume stopped', { timeout: 240_000 }, async ({
    box,
    expect,
    onTestFinished,
  }) => {
    const config = (who, topics = who) => String.raw`
      a.sources = follow drop
      a.channels = c1 c2
      a.sinks = k1 k2
      a.sources.follow.type = TAILDIR
      a.sources.follow.channels = c1
      a.sources.follow.positionFile = ${box.path(who)}/position.json
      a.sources.follow.filegroups = g
      a.sources.follow.filegroups.g = ${box.path(who)}/logs/app.*\\.log.*
      a.sources.follow.headers.g.system = pay
      a.sources.follow.interceptors = quiet mask user
      a.sources.follow.interceptors.quiet.type = regex_filter
      a.sources.follow.interceptors.quiet.regex = (?i).*\\bdebug\\b.*
      a.sources.follow.interceptors.quiet.excludeEvents = true
      a.sources.follow.interceptors.mask.type = search_replace
      a.sources.follow.interceptors.mask.searchPattern = \\Qcard=\\E\\p{Digit}{12}(\\d{4})
      a.sources.follow.interceptors.mask.replaceString = '\\$$1'
      a.sources.follow.interceptors.user.type = regex_extractor
      a.sources.follow.interceptors.user.regex = user=(\\w+)
      a.sources.follow.interceptors.user.serializers = s
      a.sources.follow.interceptors.user.serializers.s.name = key
      a.sources.drop.type = spooldir
      a.sources.drop.channels = c2
      a.sources.drop.spoolDir = ${box.path(who)}/drop
      a.sources.drop.ignorePattern = ^.*\\.part$|^skip.*$
      a.sources.drop.basenameHeader = true
      a.sources.drop.basenameHeaderKey = key
      ${['%{system}', 'drop']
        .map(
          (topic, at) => `
      a.channels.c${at + 1}.type = memory
      a.channels.c${at + 1}.capacity = 10000
      a.sinks.k${at + 1}.type = org.apache.flume.sink.kafka.KafkaSink
      a.sinks.k${at + 1}.channel = c${at + 1}
      a.sinks.k${at + 1}.kafka.bootstrap.servers = ${kafka.address}
      a.sinks.k${at + 1}.kafka.topic = ${topics}-${topic}`,
        )
        .join('')}`;
    const lines = [
      'DEBUG x',
      'user=007 card=4111111111111111 paid',
      '',
      '{"json": 1.0}',
      '转账 "a"\t\\',
      'dos\r',
      ...numbered(1, 500),
    ];
    for (const name of ['logs/app.log', 'drop/a.txt', 'drop/b.part', 'drop/skip.txt'])
      box.write(`flume/${name}`, lines);
    cpSync(box.path('flume'), box.path('ours'), { recursive: true });
    for (const topic of ['flume-pay', 'flume-drop']) await readyTopic(kafka.address, topic, 1);
    const [flume, ours] = await Promise.all([
      startFlume({ config: config('flume') }),
      startImported(box, config('ours')),
    ]);
    onTestFinished(() => flume.stop());
    for (const [topic, count] of [
      ['pay', 505],
      ['drop', 506],
    ]) {
      for (const who of ['flume', 'ours']) await expect.poll(() => all(`${who}-${topic}`), SLOWLY).toHaveLength(count);
      // Flume's spooldir source keeps the CR of a CRLF, which its Taildir source and logkit take off.
      const theirs = await all(`flume-${topic}`);
      if (topic === 'drop') theirs.find(({ payload }) => payload === 'dos\r').payload = 'dos';
      expect(await all(`ours-${topic}`)).toEqual(theirs);
    }
    expect((await all('ours-pay'))[0]).toMatchObject({ key: '007', payload: "user=007 '$1111' paid" });

    await ours.kill();
    await flume.stop('SIGTERM');
    box.append('flume/logs/app.log', ['before the rotation']);
    renameSync(box.path('flume/logs/app.log'), box.path('flume/logs/app.log.1'));
    box.write('flume/logs/app.log', ['after it']);
    box.env.LOGKIT_FLUME_STATE = box.path('moved');
    await startImported(box, config('flume', 'moved'));
    await expect
      .poll(async () => (await bodies('moved-pay')).sort(), SLOWLY)
      .toEqual(['after it', 'before the rotation']);
  });
});
