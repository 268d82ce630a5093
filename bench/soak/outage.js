// Stops the only broker for minutes while the log goes on rotating, and watches memory.
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { start as startKafka } from '../../scripts/services/kafka.js';
import { stored } from '../support/brokers.js';
import { usageOf } from '../support/measure.js';
import { Audit } from './events.js';
import { shipping } from './kills.js';
import { readTopic, startPipeline, startWriter, until } from './world.js';

export default async function outage(folder, { minutes }) {
  const kafka = await startKafka();
  const writer = startWriter(folder, 10_000);
  await until('the log', () => existsSync(`${folder}/app.log`));
  const pipeline = await startPipeline(folder, shipping(kafka.address));
  await until('the first events', async () => (await stored(kafka.address, 'logs')) > 50_000);
  await kafka.nodes[0].stop('SIGKILL');
  for (let minute = 1; minute <= minutes; minute++) {
    await sleep(60_000);
    console.log(
      `MB in each stage after minute ${minute}: ${pipeline.pids.map((pid) => Math.round(usageOf(pid).now)).join(' ')}`,
    );
  }
  await kafka.nodes[0].start();
  const written = await writer.stop();
  await until('the backlog', async () => (await stored(kafka.address, 'logs')) >= written, 600_000);
  await sleep(5000);
  process.kill(pipeline.pids[0]);
  await pipeline.exited;

  const audit = new Audit();
  for await (const { message } of readTopic(kafka.address, 'logs')) audit.add(message);
  await kafka.stop();
  const lost = audit.lost(written);
  console.log(`${minutes} minutes of outage, ${writer.rotations} rotations, ${written} events`);
  console.log(`lost ${lost}, split or cut ${audit.broken.length}, repeated ${audit.received - written + lost}`);
  return lost + audit.broken.length === 0;
}
