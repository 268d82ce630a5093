// Kills a random stage again and again, while brokers go and come back, and audits every event.
import { readFileSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { start as startKafka } from '../../scripts/services/kafka.js';
import { median } from '../support/measure.js';
import { Audit } from './events.js';
import { readTopic, startPipeline, startWriter, until } from './world.js';

const below = (limit) => Math.floor(Math.random() * limit);

export const shipping = (address, flags = '') => [
  `tail ${flags} --state state app.log`,
  "merge-lines --pattern '^\\d'",
  'annotate-host',
  `to-kafka --brokers ${address}`,
];

/** The bytes that are confirmed, by the state and the whole lines of its journal. */
function savedBytes(folder) {
  const lines = readFileSync(`${folder}/state.journal`, 'utf8').split('\n').slice(0, -1);
  const { data } = JSON.parse(readFileSync(`${folder}/state`, 'utf8'));
  const changes = lines
    .map((line) => JSON.parse(line.slice(line.indexOf(' '))))
    .filter(({ id }) => id === data.journal.id);
  const saved = new Map();
  for (const { tracks } of [data, ...changes.map(({ change }) => change)])
    for (const track of tracks) saved.set(track.id, Math.max(track.saved, saved.get(track.id) ?? 0));
  return [...saved.values()].reduce((sum, bytes) => sum + bytes, 0);
}

/** Stops one broker after another, cleanly or not, so that leaders move. A lone broker is left alone. */
function troubleBrokers(kafka) {
  const chaos = { restarts: 0, over: kafka.nodes.length === 1 };
  chaos.ended = (async () => {
    for (await sleep(chaos.over ? 0 : 20_000); !chaos.over; await sleep(45_000)) {
      const node = kafka.nodes[chaos.restarts % kafka.nodes.length];
      await node.stop(chaos.restarts++ % 2 === 0 ? 'SIGKILL' : 'SIGTERM');
      await sleep(10_000);
      await node.start();
    }
  })();
  return chaos;
}

export default async function kills(folder, { kills: count, brokers }) {
  const kafka = await startKafka({ count: brokers, tuned: true, settings: { 'broker.session.timeout.ms': 6000 } });
  const writer = startWriter(folder, 2000);
  await until('the writer', () => statSync(`${folder}/app.log`, { throwIfNoEntry: false })?.size);
  await (await startPipeline(folder, shipping(kafka.address, '--once'))).exited;
  const chaos = troubleBrokers(kafka);
  /** When each run began, and how the one before it ended. */
  const runs = [];
  let hung = 0;
  for (let killed = 0, before = 'start'; killed < count; ) {
    const backlog = runs.length % 2 === 0;
    if (backlog) writer.burst();
    const saved = savedBytes(folder);
    const run = { at: Date.now(), after: before, repeats: 0 };
    runs.push(run);
    const pipeline = await startPipeline(folder, shipping(kafka.address));
    await until('a confirmation', () => savedBytes(folder) > saved, 300_000);
    await sleep(below(150));
    const clean = runs.length % 11 === 0;
    process.kill(pipeline.pids[below(pipeline.pids.length)], clean ? 'SIGTERM' : 'SIGKILL');
    if (!(await pipeline.endsWithin(30_000))) hung++;
    const [status] = await pipeline.exited;
    before = clean && status === 0 ? 'clean stop' : backlog ? 'kill at full speed' : 'kill';
    if (!clean) killed++;
    if (runs.length % 20 === 0) console.log(`${killed} kills`);
  }
  chaos.over = true;
  await chaos.ended;
  const written = await writer.stop();
  runs.push({ at: Date.now(), after: 'the last kill', repeats: 0 });
  await (await startPipeline(folder, shipping(kafka.address, '--once'))).exited;

  // Partitions are read side by side, so which copy came first is known only from the times.
  const audit = new Audit();
  const firstRun = new Int16Array(written).fill(-1);
  for await (const { time, message } of readTopic(kafka.address, 'logs')) {
    const seq = Number(/seq=(\d+)/.exec(message)?.[1]);
    const run = Math.max(
      0,
      runs.findLastIndex(({ at }) => at <= time),
    );
    const repeat = audit.add(message);
    // Two copies from one run are a retry after a broker's fault, and not the cost of a kill.
    if (repeat && run !== firstRun[seq]) runs[Math.max(run, firstRun[seq])].repeats++;
    firstRun[seq] = repeat ? Math.min(run, firstRun[seq]) : run;
  }
  await kafka.stop();

  const repeatsAfter = (how) => runs.filter(({ after }) => after === how).map(({ repeats }) => repeats);
  const [lost, stops, fast] = [audit.lost(written), repeatsAfter('clean stop'), repeatsAfter('kill at full speed')];
  console.log(`${count} kills, ${writer.rotations} rotations, ${chaos.restarts} broker restarts, ${written} events`);
  console.log(`lost ${lost}, split or cut ${audit.broken.length}, pipelines left hanging ${hung}`);
  console.log(`repeats after a kill at full speed: median ${median(fast)}, most ${Math.max(...fast)}`);
  console.log(`repeats after any kill: median ${median([...fast, ...repeatsAfter('kill')])}`);
  console.log(`repeats after ${stops.length} clean stops: ${stops.join(' ')}`);
  for (const message of audit.broken.slice(0, 3)) console.log(JSON.stringify(message));
  return lost + audit.broken.length + hung === 0;
}
