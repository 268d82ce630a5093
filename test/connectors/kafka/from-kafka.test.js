import { Kafka, logLevel, Partitioners } from 'kafkajs';
import { afterAll, beforeAll, describe } from 'vitest';
import { start } from '../../../scripts/services/kafka.js';
import { createTopic, kcat, readyTopic, withAdmin } from '../../support/kafka.js';
import { must, numbered, sleep, test } from '../../support/sandbox.js';

let kafka;
let read;
beforeAll(async () => {
  kcat();
  const single = { 'transaction.state.log.replication.factor': 1, 'transaction.state.log.min.isr': 1 };
  const quick = { 'group.min.session.timeout.ms': 1000, 'transaction.state.log.num.partitions': 1 };
  kafka = await start({ settings: { ...single, ...quick } });
  read = `logkit from-kafka --brokers ${kafka.address}`;
});
afterAll(() => kafka?.stop());

async function produce(box, topic, lines, more = '') {
  await readyTopic(kafka.address, topic, 4);
  await must(box, `${kcat()} -P -b ${kafka.address} -t ${topic} ${more}`, lines);
}

const committed = async (groupId) =>
  (await withAdmin(kafka.address, (admin) => admin.fetchOffsets({ groupId })))
    .flatMap(({ partitions }) => partitions)
    .reduce((sum, { offset }) => sum + Math.max(0, Number(offset)), 0);
const members = async (group) =>
  (await withAdmin(kafka.address, (admin) => admin.describeGroups([group]))).groups[0].members.map(
    ({ memberId }) => memberId,
  );
const long = (count) => numbered(1, count, 'x'.repeat(200));

describe.concurrent('from-kafka', () => {
  test('gives JSON on byte for byte, wraps text, and gives an @id to what has none', async ({ box, expect }) => {
    const values = ['{"n":1e-5, "@id":"a:1"}', '{"big":1234567890123456789}', '{}', '转账\nat x', '{\n "a": 1\n}\n'];
    await produce(box, 'forms', [...values, '{"a":"x\ny"}', '[1]'].join('|'), "-p 0 -D '|'");
    await produce(box, 'forms', 'gone:\n', '-p 0 -K: -Z');
    const { stdout, stderr, status } = await box.sh(`${read} --topic forms --once`);
    expect(stdout.trimEnd().split('\n')).toEqual([
      '{"n":1e-5, "@id":"a:1"}',
      '{"big":1234567890123456789,"@id":"forms-0:1"}',
      '{"@id":"forms-0:2"}',
      '{"message":"转账\\nat x","@id":"forms-0:3"}',
      '{"a": 1,"@id":"forms-0:4"}',
      '{"message":"{\\"a\\":\\"x\\ny\\"}","@id":"forms-0:5"}',
      '{"message":"[1]","@id":"forms-0:6"}',
    ]);
    expect([stderr, status]).toEqual([expect.stringContaining('--tombstones'), 0]);
    const { records } = await box.sh(`${read} --topic forms --once --tombstones`);
    expect(records.at(-1)).toEqual({ '@tombstone': true, key: 'gone', '@id': 'forms-0:7' });
  });

  test('gives the key and headers when asked', async ({ box, expect }) => {
    await produce(box, 'meta', ['k={"a":1}'], '-p 1 -K= -H trace=7');
    const { records } = await box.sh(`${read} --topic meta --once --raw --metadata kafka`);
    expect(records).toMatchObject([
      { message: '{"a":1}', kafka: { topic: 'meta', partition: 1, offset: 0, key: 'k', headers: { trace: '7' } } },
    ]);
  });

  test('reads every codec', async ({ box, expect }) => {
    const codecs = ['gzip', 'snappy', 'lz4', 'zstd'];
    const lines = codecs.map((codec) => numbered(1, 8000, `${codec} 转账 of some length`));
    for (const [at, codec] of codecs.entries()) await produce(box, 'packed', lines[at], `-p 0 -z ${codec}`);
    const job = await box.sh(`${read} --topic packed --once`);
    expect([job.stderr, job.messages]).toEqual(['', lines.flat()]);
  });

  test('reads each codec as Java frames it, which the broker does for a topic that names one', async ({
    box,
    expect,
  }) => {
    const codecs = ['snappy', 'lz4', 'zstd'];
    for (const codec of codecs) {
      await createTopic(kafka.address, codec, 1, { 'compression.type': codec });
      await produce(box, codec, long(3000));
    }
    const job = await box.sh(`${read} --topic ${codecs} --once`);
    expect([job.stderr, job.messages.sort()]).toEqual(['', codecs.flatMap(() => long(3000)).sort()]);
  });

  test('goes on where its group left off, and a look commits nothing', async ({ box, expect }) => {
    await produce(box, 'turns', numbered(1, 50), '-p 0');
    const take = `${read} --topic turns --group turns --once | logkit to-file out`;
    expect(await box.sh(take)).toMatchObject({ status: 0, stderr: '' });
    await produce(box, 'turns', numbered(51, 60), '-p 0');
    expect((await box.sh(`${read} --topic turns --once`)).messages).toHaveLength(60);
    expect(await committed('turns')).toBe(50);
    await box.sh(take);
    expect(box.messages('out')).toEqual(numbered(1, 60));
  });

  test('starts at a time, or at the end, which the group then remembers', async ({ box, expect }) => {
    await produce(box, 'late', ['old']);
    await box.sh(`${read} --topic late --group late --from end --once > out`);
    const since = new Date().toISOString();
    await produce(box, 'late', ['new']);
    await box.sh(`${read} --topic late --group late --from end --once >> out`);
    expect(box.messages('out')).toEqual(['new']);
    expect((await box.sh(`${read} --topic late --since ${since} --once`)).messages).toEqual(['new']);
  });

  test('stays in its group while blocked, and loses nothing when killed then', async ({ box, expect }) => {
    await produce(box, 'stall', long(30_000));
    const source = `${read} --topic stall --group stall --session-timeout 4s`;
    const job = box.start(`${source} | sleep 600`);
    await expect.poll(() => members('stall').catch(() => []), { interval: 500 }).toHaveLength(1);
    const before = await members('stall');
    await sleep(8000);
    expect([await members('stall'), await committed('stall')]).toEqual([before, 0]);
    await job.kill();
    await box.sh(`${source} --once | (sleep 8; logkit to-file out)`);
    expect(box.messages('out').sort()).toEqual(long(30_000).sort());
  });

  test('shares a topic with a member that joins, and takes over when it leaves', async ({ box, expect }) => {
    await createTopic(kafka.address, 'shared', 4);
    const member = (name) => box.start(`${read} --topic shared --group shared --verbose | logkit to-file ${name}`);
    const send = (from, to) => box.sh(`logkit to-kafka --brokers ${kafka.address} --topic shared`, numbered(from, to));
    const [first, second] = [member('a'), member('b')];
    for (const job of [first, second]) await expect.poll(() => job.stderr).toMatch(/reading shared-\d, shared-\d\n$/);
    await send(1, 400);
    await expect.poll(() => committed('shared'), { interval: 500 }).toBe(400);
    await second.kill('SIGTERM');
    await send(401, 800);
    await expect.poll(() => box.messages('a').length).toBe(600);
    expect([...box.messages('a'), ...box.messages('b')].sort()).toEqual(numbered(1, 800).sort());
  });

  test('leaves out aborted transactions, and ends after their markers', async ({ box, expect }) => {
    await createTopic(kafka.address, 'deals', 1);
    const producer = new Kafka({ brokers: [kafka.address], logLevel: logLevel.NOTHING }).producer({
      transactionalId: 'deals',
      createPartitioner: Partitioners.DefaultPartitioner,
      retry: { retries: 30, maxRetryTime: 1000 },
    });
    await producer.connect();
    for (const ending of ['commit', 'abort']) {
      const transaction = await producer.transaction();
      await transaction.send({ topic: 'deals', messages: [{ value: ending }] });
      await transaction[ending]();
    }
    await producer.disconnect();
    expect(await box.sh(`${read} --topic deals --once`)).toMatchObject({ messages: ['commit'], status: 0 });
  });

  test('says how much Kafka deleted before it was read', async ({ box, expect }) => {
    const take = `${read} --topic aged --group aged --once > out`;
    await produce(box, 'aged', numbered(1, 5), '-p 0');
    await box.sh(take);
    await produce(box, 'aged', numbered(6, 10), '-p 0');
    const partitions = [{ partition: 0, offset: '8' }];
    await withAdmin(kafka.address, async (admin) => {
      await admin.fetchTopicOffsets('aged');
      await admin.deleteTopicRecords({ topic: 'aged', partitions });
    });
    expect(await box.sh(take)).toMatchObject({ status: 1, stderr: expect.stringContaining('up to 3 messages') });
    expect(box.messages('out')).toEqual(numbered(9, 10));
  });

  test('names a topic that is not there, and does not create it', async ({ box, expect }) => {
    await createTopic(kafka.address, 'payments', 1);
    const job = await box.sh(`${read} --topic paymnts --once`);
    expect(job).toMatchObject({ status: 2, stderr: expect.stringContaining('no topic paymnts (it has payments') });
    expect(await withAdmin(kafka.address, (admin) => admin.listTopics())).not.toContain('paymnts');
  });
});

test('from-kafka waits out a restart of the broker, and repeats nothing', async ({ box, expect }) => {
  await produce(box, 'outage', numbered(1, 100), '-p 0');
  const job = box.start(`${read} --topic outage --group outage --session-timeout 4s | logkit to-file out`);
  await expect.poll(() => box.messages('out')).toHaveLength(100);
  await kafka.nodes[0].stop();
  await expect.poll(() => job.stderr).toContain('Retrying');
  await kafka.nodes[0].start();
  await produce(box, 'outage', numbered(101, 200), '-p 0');
  await expect.poll(() => committed('outage').catch(() => 0), { interval: 1000, timeout: 60_000 }).toBe(200);
  expect(box.messages('out')).toEqual(numbered(1, 200));
}, 180_000);
