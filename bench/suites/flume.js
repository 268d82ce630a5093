// Flume's Taildir source into Kafka, against the script that import-flume makes of the same configuration.
import { execFileSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { fetch as fetchFlume, start as startFlume } from '../../scripts/services/flume.js';
import { start as startKafka } from '../../scripts/services/kafka.js';
import { stored, untilStored } from '../support/brokers.js';
import { ENV, inScratch, logs, race, timePipeline, usageOf } from '../support/measure.js';

/** Flume as people tune it, with batches ten times its default and a roomy channel. */
function configuration(work, folder, address, topic) {
  const groups = readdirSync(folder);
  return `
    a.sources = s
    a.channels = c
    a.sinks = k
    a.sources.s.type = TAILDIR
    a.sources.s.channels = c
    a.sources.s.positionFile = ${work}/position.json
    a.sources.s.batchSize = 1000
    a.sources.s.filegroups = ${groups.join(' ')}
    ${groups.map((group) => `a.sources.s.filegroups.${group} = ${folder}/${group}/app.log`).join('\n')}
    a.channels.c.type = memory
    a.channels.c.capacity = 100000
    a.channels.c.transactionCapacity = 1000
    a.sinks.k.type = org.apache.flume.sink.kafka.KafkaSink
    a.sinks.k.channel = c
    a.sinks.k.flumeBatchSize = 1000
    a.sinks.k.kafka.topic = ${topic}
    a.sinks.k.kafka.bootstrap.servers = ${address}
    a.sinks.k.kafka.producer.acks = all`;
}

/** Its clock starts once the agent is up, and stops before its last batch, for which it waits out a timeout. */
async function flume(config, { address, topic, lines }) {
  const agent = await startFlume({ config, tuned: true });
  const startedAt = performance.now();
  try {
    await untilStored(address, topic, lines - 1000);
    const { cpu, peak } = usageOf(agent.pid);
    const wall = (performance.now() - startedAt) / 1000;
    await untilStored(address, topic, lines);
    return { wall, cpu, memory: [peak] };
  } finally {
    await agent.stop();
  }
}

/** The script's own pipeline, made to end. */
function imported(config, { work }) {
  writeFileSync(`${work}/flume.conf`, config);
  writeFileSync(`${work}/position.json`, '[]');
  const script = execFileSync('logkit', ['import-flume', `${work}/flume.conf`], { env: ENV }).toString();
  const [, pipeline] = /^(logkit tail .*?) &$/ms.exec(script);
  return timePipeline(pipeline.replace('tail', 'tail --once').replace('$STATE', work).split(' |\n'));
}

/** Always with the real broker, since Flume's client gets nothing through to librdkafka's mock. */
export default async function againstFlume({ events, runs }) {
  fetchFlume();
  const folder = logs('app', events);
  const lines = Number(execFileSync('sh', ['-c', 'cat */app.log | wc -l'], { cwd: folder }));
  const broker = await startKafka({ tuned: true });
  const { address } = broker;
  let topics = 0;
  const checked = (ship) => () =>
    inScratch(async (work) => {
      const topic = `flume-${topics++}`;
      const result = await ship(configuration(work, folder, address, topic), { work, address, topic, lines });
      const count = await stored(address, topic);
      if (count !== lines) throw new Error(`${topic} has ${count} lines, not ${lines}`);
      return result;
    });
  try {
    await race(
      `Taildir: ${lines} lines to Apache Kafka on the same machine`,
      { 'Flume 1.11': checked(flume), 'the imported script': checked(imported) },
      runs,
    );
  } finally {
    await broker.stop();
  }
}
