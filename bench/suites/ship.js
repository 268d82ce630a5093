// The main job against rsyslog, with acks=all.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { start as startKafka } from '../../scripts/services/kafka.js';
import { debianPackages, program } from '../../scripts/services/toolbox.js';
import { endOffsets, mockBroker, stored, untilStored } from '../support/brokers.js';
import { inScratch, logs, ROOT, race, timePipeline, usageOf } from '../support/measure.js';

const FILES = 4;

/** The clock stops before each file's last event, for which rsyslog waits out a timeout. */
function rsyslog(address, topic, glob, events) {
  debianPackages('rsyslog rsyslog-kafka');
  const rsyslogd = program('rsyslogd', { debian: 'rsyslog' });
  return inScratch(async (work) => {
    const fill = { '@WORK@': work, '@GLOB@': glob, '@BROKER@': address, '"logs"': `"${topic}"` };
    writeFileSync(
      `${work}/conf`,
      readFileSync(`${ROOT}/bench/rsyslog-peer.conf`, 'utf8').replace(/@[A-Z]+@|"logs"/g, (name) => fill[name]),
    );
    const startedAt = performance.now();
    const child = spawn(rsyslogd, ['-n', '-f', `${work}/conf`, '-i', `${work}/pid`], { stdio: 'inherit' });
    try {
      await untilStored(address, topic, events - FILES);
      const { cpu, peak } = usageOf(child.pid);
      const wall = (performance.now() - startedAt) / 1000;
      await untilStored(address, topic, events);
      return { wall, cpu, memory: [peak] };
    } finally {
      child.kill('SIGKILL');
      await once(child, 'exit');
    }
  });
}

const stages = (address, topic, glob) => [
  `tail --once --state state '${glob}'`,
  "merge-lines --pattern '^\\d'",
  'annotate-host',
  `to-kafka --brokers ${address} --topic ${topic}`,
];

const piped = (...job) => timePipeline(stages(...job).map((stage) => `logkit ${stage}`));
const inOneProcess = (...job) => timePipeline([`logkit run "${stages(...job).join(' | ')}"`]);

let topics = 0;

/** Ships to a new topic, and checks that it has each event, evenly spread. */
const checked = (ship, address, folder, events) => async () => {
  const topic = `race-${topics++}`;
  const result = await ship(address, topic, `${folder}/*/app.log`, events);
  const count = await stored(address, topic);
  if (count !== events) throw new Error(`${topic} has ${count} events, not ${events}`);
  const fullest = Math.max(...(await endOffsets(address, topic)));
  if (ship !== rsyslog && fullest > (1.1 * events) / 4) throw new Error(`${topic} is skewed`);
  return result;
};

function againstRsyslog(name, address, { events, runs }) {
  const contenders = Object.entries({ rsyslog, 'logkit, shell pipes': piped, 'logkit run': inOneProcess });
  const jobs = contenders.map(([contender, ship]) => [
    contender,
    checked(ship, address, logs('app', events, FILES), events),
  ]);
  return race(`Shipping ${events} events to ${name}`, Object.fromEntries(jobs), runs);
}

/** As many bytes as a folder of logs has, in events of one kind. Returns how many that makes. */
function reshape(from, to, eventOf) {
  const bytes = readdirSync(from).reduce((sum, day) => sum + statSync(`${from}/${day}/app.log`).size, 0);
  const block = Buffer.from(
    Array.from({ length: 1000 }, (_, n) => `2026-01-01 00:00:00,${n} ${eventOf(n)}\n`).join(''),
  );
  const blocks = Math.round(bytes / block.length);
  mkdirSync(`${to}/1`, { recursive: true });
  for (let written = 0; written < blocks; written++) appendFileSync(`${to}/1/app.log`, block);
  return blocks * 1000;
}

async function otherInput(address, { events, runs }) {
  const plain = logs('app', events, FILES);
  const frame = (n) => `\n\tat com.example.bank.LedgerWriter.handle(LedgerWriter.java:${n})`;
  const chinese = (n) => `INFO ${'转账成功，余额已更新，'.repeat(2 + (n % 5))}${n}`;
  const traces = (n) => `ERROR failed\njava.lang.IllegalStateException: "locked"${frame(n).repeat(10 + (n % 20))}`;
  await inScratch((folder) => {
    const shaped = (name, eventOf) =>
      checked(piped, address, `${folder}/${name}`, reshape(plain, `${folder}/${name}`, eventOf));
    const contenders = {
      'the usual mix': checked(piped, address, plain, events),
      'as many bytes of Chinese text': shaped('chinese', chinese),
      'as many bytes of stack traces': shaped('traces', traces),
    };
    return race('Shell pipes on other input', contenders, Math.min(runs, 3));
  });
  const sizes = [events / 2, events * 5].map((count) => [
    `${count} events`,
    checked(piped, address, logs('app', count, FILES), count),
  ]);
  await race('Shell pipes on ten times the input', Object.fromEntries(sizes), 1);
}

async function using(broker, work) {
  try {
    await work(broker.address);
  } finally {
    await broker.stop();
  }
}

export default async function ship(options) {
  await using(await mockBroker(), async (address) => {
    await againstRsyslog("librdkafka's mock broker", address, options);
    if (!options.quick) await otherInput(address, options);
  });
  if (options.quick) return;
  await using(await startKafka({ tuned: true }), (address) =>
    againstRsyslog('Apache Kafka on the same machine', address, options),
  );
}
