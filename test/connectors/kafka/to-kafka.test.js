import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { afterAll, beforeAll, describe } from 'vitest';
import { start } from '../../../scripts/services/kafka.js';
import { freePorts } from '../../../scripts/services/toolbox.js';
import { consume, createTopic, kcat, withAdmin } from '../../support/kafka.js';
import { numbered, ROOT, sleep, test } from '../../support/sandbox.js';

let kafka;
let send;
beforeAll(async () => {
  kcat();
  kafka = await start({ secure: true });
  send = `logkit to-kafka --brokers ${kafka.address}`;
});
afterAll(() => kafka?.stop());

const messages = async (topic) =>
  (await consume(kafka.address, topic)).map(({ payload }) => JSON.parse(payload).message);
const perPartition = (all) =>
  Object.values(
    all.reduce((counts, { partition }) => Object.assign(counts, { [partition]: (counts[partition] ?? 0) + 1 }), {}),
  );

describe.concurrent('to-kafka', () => {
  test('does the main job: every event once and whole, evenly spread', async ({ box, expect }) => {
    await box.sh(`node ${ROOT}/bench/make-logs.mjs app logs --events 40000`);
    box.env.LOGKIT_BROKERS = kafka.address;
    const job = box.start(`logkit tail 'logs/*/app.log' | logkit merge-lines --pattern '^\\d' | logkit to-kafka`);
    await expect
      .poll(async () => (await consume(kafka.address, 'logs').catch(() => [])).length, { interval: 1000 })
      .toBe(40_000);
    expect(job.stderr).toBe('logkit to-kafka: the source has no --state, so a restart will send everything again\n');
    const events = (await box.sh('cat logs/*/app.log')).stdout.trimEnd().split(/\n(?=\d)/);
    expect((await messages('logs')).sort()).toEqual(events.sort());
    expect(perPartition(await consume(kafka.address, 'logs'))).toEqual([10_000, 10_000, 10_000, 10_000]);
  });

  test('spreads records that come one at a time, with a null key', async ({ box, expect }) => {
    await box.sh(`for n in $(seq 12); do echo $n; sleep 0.1; done | ${send} --topic slow --key '{absent}'`);
    const all = await consume(kafka.address, 'slow');
    expect([perPartition(all), all[0].key]).toEqual([[3, 3, 3, 3], null]);
  });

  test("puts a key where Java's client does, in order", async ({ box, expect }) => {
    await createTopic(kafka.address, 'keyed', 7);
    const keys = Array.from({ length: 3000 }, (_, n) => `${'账é'.repeat(n % 3)}${'k'.repeat(n % 5)}${n % 97}`);
    await box.sh(
      `${send} --topic keyed --key '{k}' --value '{n}'`,
      keys.map((k, n) => JSON.stringify({ k, n })),
    );
    await box.sh(
      `${kcat()} -P -b ${kafka.address} -t keyed -K: -X partitioner=murmur2`,
      [...new Set(keys)].map((key) => `${key}:peer`),
    );
    const all = await consume(kafka.address, 'keyed');
    const theirs = new Map(
      all.filter(({ payload }) => payload === 'peer').map(({ key, partition }) => [key, partition]),
    );
    const ours = all.filter(({ payload }) => payload !== 'peer');
    expect(ours.map(({ partition }) => partition)).toEqual(ours.map(({ key }) => theirs.get(key)));
    const order = ours.filter(({ partition }) => partition === 0).map(({ payload }) => Number(payload));
    expect([ours.length, order]).toEqual([3000, order.toSorted((a, b) => a - b)]);
  });

  test('fills templates, compresses, and sets aside what has no topic', async ({ box, expect }) => {
    const records = [
      '{"app":"a","message":"你好","level":"WARN"}',
      '{"message":"no app"}',
      '{"app":"x y","message":"bad"}',
      '{"app":"b","topic":"t.a","message":""}',
    ];
    const job = await box.sh(
      `${send} --topic 't.{app}' --value '{message}' --header 'l={level}' --header v=1 --compression gzip --dead-letter dead`,
      records,
    );
    expect(job.status).toBe(1);
    expect(await consume(kafka.address, 't.a')).toMatchObject([{ payload: '你好', headers: 'l=WARN,v=1' }]);
    expect(await consume(kafka.address, 't.b')).toMatchObject([{ payload: '', headers: 'v=1' }]);
    expect(box.messages('dead')).toEqual(['no app', 'bad']);
  });

  test('sets an oversized record aside, delivers its neighbours, and replays it later', async ({ box, expect }) => {
    const large = 'x'.repeat(2_000_000);
    box.write('a.log', ['before', large, 'after']);
    const job = await box.sh(`logkit tail --once --state s a.log | ${send} --topic limited`);
    expect(job).toMatchObject({ status: 1, stderr: expect.stringContaining('MESSAGE_TOO_LARGE') });
    expect((await messages('limited')).sort()).toEqual(['after', 'before']);
    await createTopic(kafka.address, 'roomy', 1, { 'max.message.bytes': 3_000_000 });
    await box.sh(`${send} --topic roomy .state/logkit/to-kafka.dead.ndjson`);
    expect((await consume(kafka.address, 'roomy')).map(({ payload }) => Object.keys(JSON.parse(payload)))).toEqual([
      ['message', 'file', '@id'],
    ]);
  });

  test('halves batches that are too large for a topic', async ({ box, expect }) => {
    await createTopic(kafka.address, 'narrow', 1, { 'max.message.bytes': 3000 });
    expect(await box.sh(`${send} --topic narrow`, numbered(1, 5000))).toMatchObject({ status: 0, stderr: '' });
    expect(await messages('narrow')).toEqual(numbered(1, 5000));
  });

  test('sets aside only the records that a compacted topic refuses', async ({ box, expect }) => {
    await createTopic(kafka.address, 'compacted', 1, { 'cleanup.policy': 'compact' });
    await box.sh(`${send} --topic compacted --key '{k}' --dead-letter dead`, [
      '{"k":1,"message":"a"}',
      'keyless',
      '{"k":2,"message":"b"}',
    ]);
    expect([await messages('compacted'), box.messages('dead')]).toEqual([['a', 'b'], ['keyless']]);
  });

  test.for(['0', '1'])('delivers with --acks %s', async (acks, { box, expect }) => {
    await box.sh(`${send} --topic acks${acks}`, ['the topic is ready']);
    await box.sh(`${send} --topic acks${acks} --acks ${acks}`, ['one']);
    await expect.poll(() => messages(`acks${acks}`)).toContain('one');
  });

  test.for(['plain', 'scram-sha-256', 'scram-sha-512'])(
    'logs in over TLS with %s',
    async (mechanism, { box, expect }) => {
      const { address, ca, user, password } = kafka.secure;
      const login = `logkit to-kafka --brokers ${address} --topic ${mechanism} --sasl ${mechanism} --sasl-user ${user}`;
      box.write('secret', [password]);
      expect(await box.sh(`${login} --tls-ca ${ca} --sasl-password-file secret`, ['one'])).toMatchObject({
        status: 0,
        stderr: '',
      });
      expect(await messages(mechanism)).toEqual(['one']);
      expect(await box.sh(`LOGKIT_SASL_PASSWORD=wrong ${login} --tls-ca ${ca}`)).toMatchObject({
        status: 2,
        stderr: expect.stringContaining('password'),
      });
      expect(await box.sh(`${login} --tls --sasl-password-file secret`)).toMatchObject({
        status: 2,
        stderr: expect.stringContaining('--tls-ca'),
      });
    },
  );

  test('names a broker that is absent or silent, and saves nothing', async ({ box, expect }) => {
    const silent = createServer((socket) => socket.on('error', () => {})).listen(0, '127.0.0.1');
    await once(silent, 'listening');
    box.write('a.log', ['one']);
    for (const port of [...(await freePorts(1)), silent.address().port]) {
      const job = await box.sh(
        `logkit tail --once --state s a.log | logkit to-kafka --brokers 127.0.0.1:${port} --retry-for 1s`,
      );
      expect(job).toMatchObject({
        status: 2,
        stderr: expect.stringContaining(`cannot reach Kafka at 127.0.0.1:${port}`),
      });
      expect(box.read('s')).toContain('"saved":0');
    }
    silent.close();
  });

  test('gets past connections that are reset as they open', async ({ box, expect }) => {
    let resets = 3;
    const proxy = createServer((socket) => {
      if (resets-- > 0) return socket.resetAndDestroy();
      const onward = connect(Number(kafka.address.split(':')[1]), '127.0.0.1');
      socket
        .on('error', () => onward.destroy())
        .pipe(onward)
        .on('error', () => socket.destroy())
        .pipe(socket);
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    const job = await box.sh(`logkit to-kafka --topic reset --brokers 127.0.0.1:${proxy.address().port}`, ['one']);
    proxy.close();
    expect([job.status, await messages('reset')]).toEqual([0, ['one']]);
  });

  test('goes on when its topic is deleted and made again', async ({ box, expect }) => {
    await createTopic(kafka.address, 'reborn', 8);
    const job = box.start(`${send} --topic reborn`);
    job.stdin.write('one\n');
    await expect.poll(() => messages('reborn').catch(() => [])).toEqual(['one']);
    await withAdmin(kafka.address, (admin) => admin.deleteTopics({ topics: ['reborn'] }));
    await sleep(500);
    job.stdin.end(`${numbered(1, 16).join('\n')}\n`);
    expect((await job.ended).status).toBe(0);
    expect((await messages('reborn')).sort()).toEqual(numbered(1, 16).sort());
  });
});

test('an outage, with a rotation and a kill in it, loses nothing', async ({ box, expect }) => {
  const pipeline = `logkit tail --state s a.log | ${send} --topic outage`;
  box.write('a.log', ['line 1']);
  let job = box.start(pipeline);
  await expect.poll(() => box.read('s')).toContain('"saved":7');
  await kafka.nodes[0].stop('SIGTERM');
  box.append('a.log', numbered(2, 1000));
  await expect.poll(() => job.stderr).toContain(kafka.address);
  await job.kill();
  await box.sh('mv a.log a.log.1; gzip a.log.1');
  box.write('a.log', numbered(1001, 2000));
  job = box.start(pipeline);
  await kafka.nodes[0].start();
  await expect.poll(() => job.stderr, { timeout: 60_000 }).toContain('delivering again');
  await expect
    .poll(async () => (await messages('outage').catch(() => [])).sort(), { interval: 500 })
    .toEqual(numbered(1, 2000).sort());
});
