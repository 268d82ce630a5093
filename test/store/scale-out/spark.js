// The whole path: files, Kafka, the Spark job, HBase, query and the web API. engines.test.js runs it.
// With SPARK_WORKERS=2 the job runs on a standalone master with two worker processes, in place of local[*].
import { readdirSync } from 'node:fs';
import { expect, onTestFinished } from 'vitest';
import * as spark from '../../../scripts/services/spark.js';
import { freePorts } from '../../../scripts/services/toolbox.js';
import { createTopic } from '../../support/kafka.js';
import { ROOT, test } from '../../support/sandbox.js';
import { PATIENT, seqsOf } from './hbase.js';

const WORKERS = Number(process.env.SPARK_WORKERS ?? 0);
const EVENTS = 18_000;
const WHERE = `'level>=INFO and not path~^/api/loans/1\\d$'`;
const QUESTION = `--where ${WHERE} --window 20s --by level --of cost,uid --top 2`;
const ODD = [
  'not JSON',
  '{"level":"INFO","message":"no time"}',
  '{"level":"INFO","message":"far ahead","time":"2999-01-01T00:00:00Z"}',
];

function expectSameWindows(kept, wanted) {
  const near = (key, figure) =>
    typeof figure !== 'number' || /count|min|max/.test(key)
      ? figure
      : expect.toSatisfy((ours) => Math.abs(ours - figure) <= figure * (/_p\d/.test(key) ? 0.01 : 1e-9));
  expect(kept).toEqual(
    wanted.map((row) => Object.fromEntries(Object.entries(row).map(([key, figure]) => [key, near(key, figure)]))),
  );
  expect(kept.map(Object.keys)).toEqual(wanted.map(Object.keys));
}

export function sparkTests(engines) {
  test('with the job killed and input sent twice, each event is stored and counted once', async ({ box }) => {
    const cluster = WORKERS > 0 ? await spark.start({ workers: WORKERS }) : undefined;
    onTestFinished(() => cluster?.stop());
    const { env, connector } = spark.fetch();
    Object.assign(box.env, env, { LOGKIT_TOPIC: 'payments' });
    box.write('client.properties', '# for the test\r\nclient.id = logkit-test\r\n');
    const submit = () =>
      box.start(
        `exec logkit spark submit --master '${cluster?.address ?? 'local[*]'}' --checkpoint checkpoint --source payments \\
          ${QUESTION} --max-batch 4000 --kafka-config client.properties --jars ${connector} ${spark.SMALL}`,
      );
    const run = async (script, input) => {
      const job = await box.sh(script, input);
      expect(job.status, job.stderr).toBe(0);
      return job;
    };
    const parsed = (files) => `logkit tail --once ${files} | logkit merge-lines --pattern '^\\d' | logkit parse`;
    const batches = (step) => {
      const names = readdirSync(box.folder, { recursive: true });
      return names.filter((name) => new RegExp(`^checkpoint/windows-\\w+/${step}/\\d+$`).test(name)).length;
    };
    let job;
    /** Fails at once, with Spark's words, if the job ends. */
    const until = async (done) => {
      await expect.poll(async () => job.status !== undefined || (await done()), PATIENT).toBe(true);
      expect(job.status, job.stderr).toBeUndefined();
    };

    await createTopic(engines.kafka.address, 'payments', 2);
    await run(`node ${ROOT}/bench/make-logs.mjs app logs --events ${EVENTS} --files 3`);
    await run('logkit to-kafka --value {message} --raw', ODD);
    await run(`${parsed('logs/*[12]/app.log')} | logkit to-kafka`);

    // The kill comes in the middle of a batch, after an earlier one has left its state.
    job = submit();
    await until(() => batches('commits') > 0 && batches('offsets') > batches('commits'));
    await job.kill();
    await run(`${parsed('logs/*[23]/app.log')} | logkit to-kafka`);
    job = submit();

    await run(`${parsed('logs/*/app.log')} > all.ndjson`);
    const wanted = await run(`logkit filter ${WHERE} all.ndjson`);
    const windows = (await run(`logkit stats ${QUESTION} all.ndjson`)).records;
    expect(windows.length).toBeGreaterThan(10);

    // A last event in each partition shows when both queries have read everything, the repeats included.
    const last = (seq) => JSON.stringify({ time: '2026-01-01T00:05:00Z', level: 'INFO', seq });
    for (const partition of [0, 1]) await engines.produce('payments', partition, last(partition));
    const query = "logkit query --source payments --since '2026-01-01 00:05' --until '2026-01-01 00:06'";
    await until(async () => (await box.sh(`${query} --stats`)).records[0]?.count === 2);
    await until(async () => (await box.sh(query)).records.length === 2 && batches('offsets') === batches('commits'));

    const early = "--source payments --until '2026-01-01 00:05'";
    const stored = await run(`logkit query ${early}`);
    expect(seqsOf(stored.records)).toEqual(seqsOf(wanted.records));
    expect(stored.stdout.split('\n').sort()).toEqual(wanted.stdout.split('\n').sort());
    expectSameWindows((await run(`logkit query ${early} --stats`)).records, windows);
    const odd = await run("logkit query --source payments --since '2026-01-01 00:06'");
    expect(odd.messages).toEqual(['far ahead', 'no time']);

    const [port] = await freePorts(1);
    await run("LOGKIT_PASSWORD='a long enough password' logkit users add reader --source payments");
    const headers = { authorization: `Bearer ${(await run('logkit users token reader')).stdout.trim()}` };
    const server = box.start(`logkit serve --listen ${port}`);
    await expect.poll(() => server.stderr, PATIENT).toContain(`:${port}`);
    const api = async (path) =>
      (
        await fetch(`http://127.0.0.1:${port}/api/sources/payments/${path}&until=2026-01-01T00:05:00Z`, { headers })
      ).json();
    const errors = wanted.records.filter(({ level }) => level === 'ERROR');
    const { events } = await api('events?q=level%3DERROR&limit=1000');
    expect(seqsOf(events.map(({ record }) => JSON.parse(record)))).toEqual(seqsOf(errors));
    const { rows } = await api('stats?stored=true&by=level&window=20s');
    expect(rows.map(({ group, count }) => [group, count])).toEqual(windows.map(({ level, count }) => [level, count]));

    await run('logkit to-kafka --value {message} --raw', [...ODD, last(2).replace('2026', '2025')]);
    const notes = ['none of the fields', 'events with no time', 'ahead of their arrival', 'later than --lateness'];
    await until(() => notes.every((note) => job.stderr.includes(note)));

    if (cluster) {
      const { workers, activeapps } = await cluster.status();
      expect(workers.map(({ coresused }) => coresused)).toEqual(Array(WORKERS).fill(1));
      expect(activeapps.map(({ name }) => name)).toEqual(['logkit payments']);
    }
    process.kill(job.pid, 'SIGTERM');
    expect((await job.ended).status, job.stderr).toBe(0);
    expect(job.stderr).not.toContain('Traceback');
  }, 900_000);
}
