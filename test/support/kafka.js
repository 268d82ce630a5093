// Reads and administers Kafka with clients that are not ours.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { Kafka, logLevel } from 'kafkajs';
import { vi } from 'vitest';
import { program } from '../../scripts/services/toolbox.js';

export const kcat = () => program('kcat', { conda: 'kafkacat', debian: 'kcat' });

/** Every message of a topic, with its `partition`, `key`, `headers` and `payload`. librdkafka checks each CRC. */
export async function consume(address, topic) {
  const args = ['-C', '-b', address, '-t', topic, '-e', '-q', '-X', 'check.crcs=true', '-X', 'fetch.wait.max.ms=10'];
  const { stdout } = await promisify(execFile)(kcat(), [...args, '-f', '%p\x1f%K\x1f%k\x1f%h\x1f%s\x1e'], {
    maxBuffer: 2 ** 29,
  });
  return stdout
    .split('\x1e')
    .slice(0, -1)
    .map((message) => message.split('\x1f'))
    .map(([partition, keySize, key, headers, payload]) => ({
      partition: Number(partition),
      key: keySize === '-1' ? null : key,
      headers,
      payload,
    }));
}

export async function withAdmin(address, work) {
  const admin = new Kafka({ brokers: address.split(','), logLevel: logLevel.NOTHING }).admin();
  await admin.connect();
  return work(admin).finally(() => admin.disconnect());
}

export function createTopic(address, topic, numPartitions, settings = {}) {
  const configEntries = Object.entries(settings).map(([name, value]) => ({ name, value: String(value) }));
  return withAdmin(address, (admin) =>
    admin.createTopics({ topics: [{ topic, numPartitions, configEntries }], waitForLeaders: false }),
  );
}

/**
 * Makes a topic if it is not there, and waits until each partition's leader answers. A broker names a leader before
 * that, and kcat and Flume let a second batch pass a first that is refused, which puts their messages out of order.
 */
export function readyTopic(address, topic, numPartitions) {
  const served = async () => {
    await createTopic(address, topic, numPartitions);
    await withAdmin(address, (admin) => admin.fetchTopicOffsets(topic));
  };
  return vi.waitFor(served, { timeout: 60_000, interval: 100 });
}
