// Corners of Kafka's log and rights, on a broker that compacts at once and has an authorizer.
import kafkajs from 'kafkajs';
import { afterAll, beforeAll, describe } from 'vitest';
import { start } from '../../scripts/services/kafka.js';
import { consume, createTopic, kcat, readyTopic, withAdmin } from '../support/kafka.js';
import { must, parseLines, test } from '../support/sandbox.js';

const { AclOperationTypes, AclPermissionTypes, AclResourceTypes, ResourcePatternTypes } = kafkajs;

let kafka;
beforeAll(async () => {
  const settings = {
    'transaction.state.log.replication.factor': 1,
    'transaction.state.log.min.isr': 1,
    'transaction.state.log.num.partitions': 1,
    'log.cleaner.backoff.ms': 200,
    'authorizer.class.name': 'org.apache.kafka.metadata.authorizer.StandardAuthorizer',
    'allow.everyone.if.no.acl.found': true,
  };
  kafka = await start({ settings });
});
afterAll(() => kafka?.stop());

const read = (topic) => `timeout -s KILL 25 logkit from-kafka --brokers ${kafka.address} --topic ${topic} --once`;

async function producer({ onTestFinished }, options) {
  const client = new kafkajs.Kafka({
    brokers: [kafka.address],
    logLevel: kafkajs.logLevel.NOTHING,
    retry: { retries: 10 },
  });
  const made = client.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner, ...options });
  await made.connect();
  onTestFinished(() => made.disconnect());
  return made;
}

describe.concurrent('Kafka', () => {
  test('aborted transactions are left out when they overlap, whatever their keys', async ({
    box,
    expect,
    onTestFinished,
  }) => {
    const topic = 'overlap';
    await readyTopic(kafka.address, topic, 1);
    const begin = async (transactionalId) =>
      (await producer({ onTestFinished }, { transactionalId, maxInFlightRequests: 1, idempotent: true })).transaction();
    const [outer, inner, good] = [await begin('outer'), await begin('inner'), await begin('good')];
    await outer.send({ topic, messages: [{ value: 'outer 1' }] });
    await inner.send({ topic, messages: [{ key: Buffer.alloc(4), value: 'inner 1' }, { value: 'inner 2' }] });
    await good.send({ topic, messages: [{ key: Buffer.alloc(4), value: 'kept' }] });
    await inner.abort();
    await outer.send({ topic, messages: [{ value: 'outer 2' }] });
    await good.commit();
    await outer.abort();
    await expect.poll(async () => (await consume(kafka.address, topic)).length).toBe(1);
    const { status, messages } = await box.sh(read(topic));
    expect([status, messages]).toEqual([0, ['kept']]);
  });

  test('reading moves past a batch that compaction has emptied', async ({ box, expect, onTestFinished }) => {
    const topic = 'compacted';
    const compaction = { 'cleanup.policy': 'compact', 'segment.ms': 100, 'min.cleanable.dirty.ratio': 0 };
    await createTopic(kafka.address, topic, 1, compaction);
    await readyTopic(kafka.address, topic, 1);
    const [first, second] = [
      await producer({ onTestFinished }, { idempotent: true }),
      await producer({ onTestFinished }),
    ];
    await first.send({ topic, messages: [{ key: 'k', value: 'old' }] });
    // The next batch is too large to come in one fetch with the empty one.
    const large = 'x'.repeat(2 ** 20 - 100);
    await second.send({ topic, messages: [{ key: 'k', value: large }] });
    const oldest = async () => {
      await second.send({ topic, messages: [{ key: 'roll', value: 'last' }] });
      return (await consume(kafka.address, topic))[0].payload.length;
    };
    await expect.poll(oldest, { interval: 500 }).toBe(large.length);
    const { status, messages } = await box.sh(read(topic));
    expect([status, messages[0]?.length, messages.at(-1)]).toEqual([0, large.length, 'last']);
  });

  test('a batch of 150,000 records is read', async ({ box, expect }) => {
    await readyTopic(kafka.address, 'large', 1);
    const limits = [
      'batch.num.messages=150000',
      'queue.buffering.max.messages=200000',
      'batch.size=9000000',
      'message.max.bytes=9000000',
      'linger.ms=5000',
    ];
    const flags = limits.map((limit) => `-X ${limit}`).join(' ');
    await must(box, `${kcat()} -P -b ${kafka.address} -t large -z gzip ${flags}`, 'a\n'.repeat(150_000));
    expect(await box.sh(`${read('large')} | wc -l`)).toMatchObject({ status: 0, stdout: '150000\n' });
  });

  test('a topic that may be seen and not written to does not hold up the others', async ({ box, expect }) => {
    for (const topic of ['to-open', 'to-shut']) await readyTopic(kafka.address, topic, 1);
    const acl = [AclOperationTypes.DESCRIBE, AclOperationTypes.READ].map((operation) => ({
      resourceType: AclResourceTypes.TOPIC,
      resourceName: 'to-shut',
      resourcePatternType: ResourcePatternTypes.LITERAL,
      principal: 'User:ANONYMOUS',
      host: '*',
      operation,
      permissionType: AclPermissionTypes.ALLOW,
    }));
    await withAdmin(kafka.address, (admin) => admin.createAcls({ acl }));
    const lines = Array.from({ length: 3000 }, (_, n) =>
      JSON.stringify({ to: n % 3 ? 'open' : 'shut', n, pad: 'x'.repeat(3000) }),
    );
    const job = await box.sh(
      `logkit to-kafka --brokers ${kafka.address} --topic 'to-{to}' --dead-letter dead --retry-for 10s`,
      lines,
    );
    expect(job).toMatchObject({ status: 1, stderr: expect.stringContaining('TOPIC_AUTHORIZATION_FAILED') });
    expect([(await consume(kafka.address, 'to-open')).length, parseLines(box.read('dead')).length]).toEqual([
      2000, 1000,
    ]);
  });
});
