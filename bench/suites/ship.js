// The main job against rsyslog, with acks=all.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { start as startKafka } from '../../scripts/services/kafka.js';
import { program } from '../../scripts/services/toolbox.js';
import { endOffsets, mockBroker, stored, untilStored } from '../support/brokers.js';
import { inScratch, logs, ROOT, race, timePipeline, usageOf } from '../support/measure.js';

const FILES = 4;

/** The clock stops before each file's last event, for which rsyslog waits out a timeout. */
function rsyslog(address, topic, glob, events) {
  const rsyslogd = program('rsyslogd', { debian: 'rsyslog rsyslog-kafka' });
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

async function against(name, broker, { events, runs }) {
  const glob = `${logs('app', events, FILES)}/*/app.log`;
  let topics = 0;
  const checked = (ship) => async () => {
    const topic = `race-${topics++}`;
    const result = await ship(broker.address, topic, glob, events);
    const count = await stored(broker.address, topic);
    if (count !== events) throw new Error(`${topic} has ${count} events, not ${events}`);
    if (ship !== rsyslog && Math.max(...(await endOffsets(broker.address, topic))) > (1.1 * events) / 4)
      throw new Error(`${topic} is skewed`);
    return result;
  };
  const piped = (...job) => timePipeline(stages(...job).map((stage) => `logkit ${stage}`));
  try {
    await race(
      `Shipping ${events} events to ${name}`,
      { rsyslog: checked(rsyslog), 'logkit, shell pipes': checked(piped) },
      runs,
    );
  } finally {
    await broker.stop();
  }
}

export default async function ship(options) {
  await against("librdkafka's mock broker", await mockBroker(), options);
  if (!options.quick) await against('Apache Kafka on the same machine', await startKafka({ tuned: true }), options);
}
