// Kafka, Spark and HBase, all on this machine: events a second, the delay to a searchable line, and query times.
// With SPARK_WORKERS=2 the job runs on a standalone master with two worker processes.
import { execFile, spawn } from 'node:child_process';
import { appendFileSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import * as hbase from '../../scripts/services/hbase.js';
import * as kafka from '../../scripts/services/kafka.js';
import * as spark from '../../scripts/services/spark.js';
import { ENV, inScratch, logs, median, timePipeline, usageOf } from '../support/measure.js';

const WORKERS = Number(process.env.SPARK_WORKERS ?? 0);
const START = Date.UTC(2026, 0, 1);
const QUARTER = '--since 2026-01-01T00:00Z --until 2026-01-01T00:15Z';
const rate = (events, seconds) => `${Math.round(events / seconds).toLocaleString('en')} events/s`;
const sh = async (line, cwd) =>
  (await promisify(execFile)('bash', ['-o', 'pipefail', '-c', line], { cwd, env: ENV })).stdout;

function background(line, cwd, env) {
  const child = spawn('bash', ['-c', line], {
    cwd,
    env: { ...ENV, ...env },
    detached: true,
    stdio: ['ignore', 1, 'pipe'],
  });
  const job = { stderr: '', stop: () => child.exitCode ?? process.kill(-child.pid, 'SIGKILL') };
  child.stderr.on('data', (text) => (job.stderr += text));
  /** Seconds of CPU of all the processes in its session, and of those that they have waited for. */
  job.cpu = () => {
    const stats = readdirSync('/proc').flatMap((pid) => {
      try {
        return /^\d+$/.test(pid)
          ? [readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ').map(Number)]
          : [];
      } catch {
        return [];
      }
    });
    return stats
      .flatMap((stat) => (stat[3] === child.pid ? stat.slice(11, 15) : []))
      .reduce((sum, ticks) => sum + ticks / 100, 0);
  };
  job.until = async (done) => {
    while (!(await done())) {
      if (child.exitCode !== null) throw new Error(`${line} ended:\n${job.stderr}`);
      await sleep(100);
    }
  };
  return job;
}

/** Ten events a second, so that any quarter of an hour has 9,000 however large the table is. */
function writeEvents(path, from, to) {
  writeFileSync(path, '');
  for (let first = from; first < to; first += 10_000) {
    const lines = Array.from({ length: Math.min(10_000, to - first) }, (_, at) => {
      const seq = first + at;
      const event = {
        time: new Date(START + seq * 100),
        level: 'INFO',
        service: 'payments',
        path: `/api/accounts/${seq % 997}`,
      };
      return `${JSON.stringify({ ...event, status: 200, latency_ms: seq % 311, message: 'request served', '@id': `bench:${seq}` })}\n`;
    });
    appendFileSync(path, lines.join(''));
  }
}

async function queries(folder, engine, sizes, runs) {
  const store = `--store ${engine.url} --source sizes`;
  const query = (flags) => timePipeline([`logkit query ${store} ${flags}`, 'wc -l']);
  const timed = async (flags) => {
    const times = [];
    for (let run = 0; run < runs + 2; run++) times.push((await query(flags)).wall);
    return `${median(times.slice(2)).toFixed(2)} s`;
  };
  console.log('\nHBase through its gateway');
  for (const [at, size] of sizes.entries()) {
    const from = sizes[at - 1] ?? 0;
    writeEvents(join(folder, 'events'), from, size);
    const used = () => [engine.server.pid, engine.gateway.pid].map((pid) => usageOf(pid).cpu);
    const before = used();
    const { wall, cpu } = await timePipeline([`logkit to-store ${store} ${join(folder, 'events')}`]);
    const costs = [cpu, ...used().map((now, part) => now - before[part])].map((seconds) =>
      ((seconds / (size - from)) * 1e6).toFixed(0),
    );
    console.log(
      `  to-store, up to ${size} rows: ${rate(size - from, wall)}; µs of CPU an event in to-store, HBase, gateway: ${costs.join(', ')}`,
    );
    const found = Number((await query(QUARTER)).stdout);
    console.log(
      `    a query of 15 minutes (${found} events): ${await timed(QUARTER)}; the newest 100: ${await timed('--limit 100')}`,
    );
  }
}

async function streaming(folder, { store, brokers, master, events, probes }) {
  const { env, connector } = spark.fetch();
  const shipping = `logkit merge-lines --pattern '^\\d' | logkit parse | logkit to-kafka --brokers ${brokers}`;
  const from = `--store ${store} --source stream`;
  writeFileSync(join(folder, 'live.log'), '');
  const tail = background(`logkit tail live.log | logkit parse | logkit to-kafka --brokers ${brokers}`, folder);
  let written = 0;
  /** Seconds until a new line is found. It is dated before the bulk of the events, to be counted apart. */
  const probe = async () => {
    const [word, at] = [`probe${++written}x`, performance.now()];
    appendFileSync(join(folder, 'live.log'), `2025-12-31 23:59:00,000 INFO [main] bench.Probe - cost=1ms ${word}\n`);
    await job.until(() => sh(`logkit query ${from} --until 2026-01-01 ${word}`).catch(() => ''));
    return (performance.now() - at) / 1000;
  };
  await sh(`echo start | logkit to-kafka --brokers ${brokers}`);
  const job = background(
    `logkit spark submit --master '${master}' --checkpoint checkpoint --brokers ${brokers} ${from} --where 'level=*' \\
       --window 1m --by level --of cost --jars ${connector} --conf spark.ui.enabled=false`,
    folder,
    env,
  );
  try {
    await job.until(() => job.stderr.includes('with its checkpoint'));
    const delays = [];
    for (let count = 0; count < probes + 3; count++) delays.push(await sleep(Math.random() * 1000).then(probe));
    delays.splice(0, 3);
    console.log(`\nKafka, Spark (${master}) and HBase, with a filter and windows`);
    console.log(
      `  from a written line to a query that finds it: median ${median(delays).toFixed(1)} s, worst ${Math.max(...delays).toFixed(1)} s (target: under 5)`,
    );

    const source = logs('app', events, 1);
    const file = join(source, readdirSync(source)[0], 'app.log');
    const [at, before] = [performance.now(), job.cpu()];
    await sh(`logkit tail --once ${file} | ${shipping}`);
    const counted = async () => {
      const rows = (await sh(`logkit query ${from} --stats --since 2026-01-01`)).split('\n').filter(Boolean);
      return rows.reduce((sum, row) => sum + JSON.parse(row).count, 0);
    };
    await job.until(() => sleep(1000).then(async () => (await counted()) === events));
    // The checkpoint says when the query that stores events has caught up too.
    const batches = (step) => readdirSync(join(folder, 'checkpoint/events', step)).filter((name) => /^\d+$/.test(name));
    await job.until(() => batches('offsets').every((name) => batches('commits').includes(name)));
    const seconds = (performance.now() - at) / 1000;
    const cost = ((job.cpu() - before) / events) * 1e6;
    const stored = Number(await sh(`logkit query ${from} --count --since 2026-01-01`));
    if (stored !== events) throw new Error(`HBase has ${stored} of ${events} events`);
    const size = Math.round(statSync(file).size / events);
    console.log(`  ${events} events of ${size} bytes, from a file to stored and summed up: ${rate(events, seconds)}`);
    if (WORKERS === 0) console.log(`  µs of CPU an event in Spark: ${cost.toFixed(0)}`);
  } finally {
    for (const each of [job, tail]) each.stop();
  }
}

export default async function scaleOut({ runs, events, quick }) {
  const most = Math.min(events, quick ? 100_000 : 1_000_000);
  const started = await Promise.all([
    hbase.start({ tuned: true }),
    kafka.start({ settings: { 'num.partitions': 2 } }),
    WORKERS > 0 ? spark.start({ workers: WORKERS }) : undefined,
  ]);
  const [engine, broker, cluster] = started;
  try {
    await inScratch((folder) => queries(folder, engine, [Math.ceil(most / 10), most], runs));
    const places = { store: engine.url, brokers: broker.address, master: cluster?.address ?? 'local[*]' };
    await inScratch((folder) => streaming(folder, { ...places, events: Math.ceil(most * 0.3), probes: 2 * runs + 1 }));
  } finally {
    await Promise.all(started.map((service) => service?.stop()));
  }
}
