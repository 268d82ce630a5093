import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { program } from '../../scripts/services/toolbox.js';

export const kcat = () => program('kcat', { conda: 'kafkacat', debian: 'kcat' });

/** librdkafka's mock broker, which is quick enough not to be the limit. It keeps little, so count by offsets. */
export async function mockBroker() {
  const child = spawn(kcat(), ['-P', '-b', '127.0.0.1:1', '-t', 'unused', '-X', 'test.mock.num.brokers=1']);
  let address;
  for (let said = ''; !address; address = /replaced with (127\.0\.0\.1:\d+)/.exec(said)?.[1])
    said += (await once(child.stderr, 'data'))[0];
  child.stderr.resume();
  return { address, stop: () => child.kill('SIGKILL') };
}

/** The end offset of each of a topic's four partitions. */
export async function endOffsets(address, topic) {
  const partitions = [0, 1, 2, 3].flatMap((partition) => ['-t', `${topic}:${partition}:-1`]);
  const { stdout } = await promisify(execFile)(kcat(), ['-Q', '-b', address, ...partitions]).catch(() => ({
    stdout: '',
  }));
  return [...stdout.matchAll(/offset (\d+)/g)].map(([, offset]) => Number(offset));
}

export const stored = async (address, topic) =>
  (await endOffsets(address, topic)).reduce((sum, offset) => sum + offset, 0);

/** Waits until a topic has so many messages, looking more often as it gets near. */
export async function untilStored(address, topic, count) {
  const deadline = Date.now() + 600_000;
  for (let have = 0; have < count; have = await stored(address, topic)) {
    if (Date.now() > deadline) throw new Error(`${topic} has only ${have} of ${count} messages`);
    await sleep(have < 0.85 * count ? 400 : 30);
  }
}
