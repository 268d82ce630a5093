// Kills random processes of pipelines through spool, buffer, route, run and from-kafka, and audits every event.
import {
  appendFileSync,
  createReadStream,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { start as startKafka } from '../../scripts/services/kafka.js';
import { Audit, eventText } from './events.js';
import { startPipeline, startWriter, until } from './world.js';

const MERGE = "merge-lines --pattern '^[0-9]'";
const FILE_EVENTS = 20_000;
const below = (limit) => Math.floor(Math.random() * limit);
const tail = (once) => `tail ${once} --state state app.log`;

/** A log that is written and rotated all the time. */
async function liveLog(folder) {
  const writer = startWriter(folder, 3000);
  await until('the log', () => existsSync(`${folder}/app.log`));
  return { more() {}, stop: writer.stop };
}

/** Hands a file of new events to `deliver` before each run. */
function inFiles(folder, deliver) {
  let written = 0;
  return {
    async more() {
      writeFileSync(`${folder}/next`, Array.from({ length: FILE_EVENTS }, () => `${eventText(written++)}\n`).join(''));
      await deliver(written);
    },
    stop: () => written,
  };
}

function routed(mode) {
  const branch = (file) => `--to "${mode === 'all' ? `logkit ${MERGE} | ` : ''}logkit to-file ${file}"`;
  const route = `route --mode ${mode} ${branch('one')} ${branch('two')}`;
  return {
    feed: liveLog,
    stages: (once) => (mode === 'all' ? [tail(once), route] : [tail(once), MERGE, route]),
    copies: mode === 'all' ? [['one'], ['two']] : [['one', 'two']],
    outlivesBranch: mode !== 'all',
  };
}

/** Each has a feed of events, its stages, and the groups of files that must each end up with every event. */
const scenarios = (brokers) => ({
  spool: {
    feed(folder) {
      mkdirSync(`${folder}/in`);
      return inFiles(folder, (name) => renameSync(`${folder}/next`, `${folder}/in/${name}`));
    },
    stages: (once) => [`spool ${once} --settle 100ms --done delete in`, MERGE, 'to-file one'],
  },
  buffer: { feed: liveLog, stages: (once) => [tail(once), MERGE, 'buffer queue --max-size 4MiB', 'to-file one'] },
  'route-all': routed('all'),
  'route-balance': routed('balance'),
  'route-failover': routed('failover'),
  run: { feed: liveLog, stages: (once) => [`run "${tail(once)} | ${MERGE} | buffer queue | to-file one"`] },
  'from-kafka': {
    feed: (folder) =>
      inFiles(
        folder,
        async () => (await startPipeline(folder, [`${MERGE} next`, `to-kafka --brokers ${brokers}`])).exited,
      ),
    stages: (once) => [`from-kafka ${once} --brokers ${brokers} --group soak --session-timeout 6s`, 'to-file one'],
  },
});

/** The logkit processes that a process has started, at any depth. */
function branchesOf(pid) {
  const read = (id, name) => (existsSync(`/proc/${id}`) ? readFileSync(`/proc/${id}/${name}`, 'utf8') : '');
  const children = read(pid, `task/${pid}/children`).split(' ').filter(Boolean).map(Number);
  return children.flatMap((child) => (read(child, 'cmdline').startsWith('node') ? child : branchesOf(child)));
}

async function soak(folder, { feed: startFeed, stages, copies = [['one']], outlivesBranch }, kills) {
  const delivered = () =>
    copies.flat().reduce((sum, file) => sum + (statSync(`${folder}/${file}`, { throwIfNoEntry: false })?.size ?? 0), 0);
  const feed = await startFeed(folder);
  const progress = (from) => until('a delivery', () => delivered() > from, 300_000);
  // A source with no state yet would not know of the generations that are rotated away before it first runs.
  await feed.more();
  await (await startPipeline(folder, stages('--once'))).exited;
  let hung = 0;
  for (let killed = 0; killed < kills; killed++) {
    await feed.more();
    const before = delivered();
    const pipeline = await startPipeline(folder, stages(''));
    await progress(before);
    await sleep(below(400));
    const { pids } = pipeline;
    const everyone = [...pids, ...branchesOf(pids.at(-1))];
    const victim = everyone[below(everyone.length)];
    process.kill(victim, 'SIGKILL');
    if (outlivesBranch && !pids.includes(victim)) {
      await sleep(below(3000));
      process.kill(pids[0], 'SIGTERM');
    }
    if (!(await pipeline.endsWithin(30_000))) hung++;
  }
  const written = await feed.stop();
  const [status] = await (await startPipeline(folder, stages('--once'))).exited;

  const totals = { written, lost: 0, broken: 0, repeats: 0, hung, status };
  for (const files of copies) {
    const audit = new Audit();
    for (const file of files.filter((name) => existsSync(`${folder}/${name}`))) {
      for await (const line of createInterface(createReadStream(`${folder}/${file}`)))
        totals.repeats += Number(audit.add(JSON.parse(line).message));
    }
    totals.lost += audit.lost(written);
    totals.broken += audit.broken.length;
  }
  return totals;
}

export default async function relays(folder, { kills }) {
  const kafka = await startKafka();
  const all = Object.entries(scenarios(kafka.address));
  const each = Math.ceil(kills / all.length);
  let sound = true;
  try {
    for (const [name, scenario] of all) {
      mkdirSync(`${folder}/${name}`);
      const { written, lost, broken, repeats, hung, status } = await soak(`${folder}/${name}`, scenario, each);
      appendFileSync(`${folder}/stderr.txt`, readFileSync(`${folder}/${name}/stderr.txt`));
      console.log(
        `${name}: ${each} kills, ${written} events; lost ${lost}, split or cut ${broken}, repeated ${repeats}, ` +
          `left hanging ${hung}, last exit status ${status}`,
      );
      sound &&= lost + broken + hung === 0 && status === 0;
    }
  } finally {
    await kafka.stop();
  }
  return sound;
}
