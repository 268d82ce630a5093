import { expect, test } from 'vitest';
import { unheard } from '../../../src/base/report.ts';
import { Denials } from '../../../src/connectors/kafka/produce/denials.ts';
import { Producer } from '../../../src/connectors/kafka/produce/producer.ts';
import { Topics } from '../../../src/connectors/kafka/produce/topics.ts';
import { SinkDriver } from '../../../src/delivery/sinks/driver.ts';
import { Batch } from '../../../src/records/batch.ts';
import { numbered, test as withBox } from '../../support/sandbox.js';

test('a topic that has never taken a record is denied for good', () => expect(new Denials().denied('a', 0)).toBe(true));

test('rights that are taken away are waited for, until other topics are seen to go on', () => {
  const denials = new Denials();
  for (const topic of ['a', 'b']) denials.taken(topic, 0);
  expect([denials.denied('a', 1000), denials.denied('b', 1000), denials.denied('a', 600_000)]).toEqual([
    false,
    false,
    false,
  ]);
  denials.taken('b', 601_000);
  expect([denials.denied('a', 602_000), denials.denied('b', 602_000)]).toEqual([true, false]);
});

// test/slow/kafka-corners.test.js has the same on a broker with an authorizer.
withBox('every record of a denied topic is set aside, after one request', async ({ box, expect }) => {
  const asked = [];
  const codeOf = ({ topic }) => (asked.push(topic) && topic === 'shut' ? 29 : 0);
  const cluster = {
    describe: async (names) => names.map((topic) => ({ topic, partitionMetadata: [{ partitionId: 0, leader: 1 }] })),
    link: () => ({ address: 'broker', produce: async (batches) => batches.map(codeOf) }),
    close() {},
  };
  const topics = new Topics(cluster);
  const producer = new Producer(cluster, topics, { acks: -1, topic: {} });
  const driver = new SinkDriver(producer, { command: 'to-kafka', deadLetter: box.path('dead') }, unheard());
  const lines = numbered(1, 2000);
  const batch = Batch.of(lines.map((message) => JSON.stringify({ message })));
  const load = {
    bytes: batch.bytes,
    ends: batch.ends,
    bare: true,
    from: 0,
    to: 2000,
    original: (at) => batch.line(at),
  };
  for (const name of ['shut', 'open']) {
    await topics.lookUp(name);
    await driver.post([[topics.get(name).partitions[0], [load]]], batch.bytes.length);
  }
  await driver.flush();
  await driver.close();
  expect([asked.sort(), box.messages('dead')]).toEqual([['open', 'shut'], lines]);
});
