// What is particular to the store in HBase. engines.test.js runs these against the real one.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { expect } from 'vitest';
import { createTopic, withAdmin } from '../../support/kafka.js';
import { parseLines, test } from '../../support/sandbox.js';

export const PATIENT = { timeout: 240_000, interval: 500 };
const START = Date.UTC(2026, 0, 1);

/** Five events share each millisecond. */
export const events = (count, from = 0) =>
  Array.from({ length: count }, (_, at) => {
    const seq = from + at;
    return JSON.stringify({ time: new Date(START + Math.floor(seq / 5)), seq, message: 'm', '@id': `t:${seq}` });
  });

export const seqsOf = (records) => records.map(({ seq }) => seq).sort((a, b) => a - b);
export const upTo = (count) => Array.from({ length: count }, (_, at) => at);

/** `engines` has `hbase` and `kafka` by the time that a test runs. */
export function hbaseTests(engines) {
  const rest = (method, path, body) =>
    fetch(`http://${engines.hbase.address}${path}`, {
      method,
      headers: { accept: 'application/json', 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
    });
  const families = async (table) => (await (await rest('GET', `/${table}/schema`)).json()).ColumnSchema;

  test('gives many rows back in both orders, each once', async ({ box }) => {
    const lines = events(40_000);
    const stored = await box.sh('logkit to-store --source many', [...lines, ...lines.slice(0, 5000)]);
    expect(stored.status).toBe(0);
    const newest = (await box.sh('logkit query --source many')).stdout.trimEnd().split('\n');
    const oldest = (await box.sh('logkit query --source many --oldest-first')).stdout.trimEnd().split('\n');
    expect(newest.toSorted()).toEqual(lines.toSorted());
    expect(oldest).toEqual(newest.toReversed());
    const times = oldest.map((line) => JSON.parse(line).time);
    expect(times).toEqual(times.toSorted());
  });

  test('writers that start together make one table between them', async ({ box }) => {
    const store = `--store ${engines.hbase.url}/fresh --source race`;
    const writers = await Promise.all(upTo(3).map((seq) => box.sh(`logkit to-store ${store}`, events(1, seq))));
    for (const { status, stderr } of writers) expect(status, stderr).toBe(0);
    expect(seqsOf((await box.sh(`logkit query ${store}`)).records)).toEqual(upTo(3));
  });

  test('takes a table made by hand as it is, and --retain changes only its TTL', async ({ box }) => {
    const table = 'logkit.events.mine';
    await rest('PUT', `/${table}/schema`, { ColumnSchema: [{ name: 'd', COMPRESSION: 'GZ' }, { name: 'other' }] });
    const before = await families(table);
    expect(await box.sh('logkit query --source mine --count')).toMatchObject({ status: 0, stdout: '0\n' });
    await box.sh('logkit to-store --source mine', events(3));
    expect(await families(table)).toEqual(before);
    await box.sh('logkit to-store --source mine --retain 1h', [JSON.stringify({ time: new Date(), seq: 9 })]);
    expect(await families(table)).toEqual([{ ...before[0], TTL: '3600' }, before[1]]);
    expect(seqsOf((await box.sh('logkit query --source mine')).records)).toEqual([9]);
  });

  test('opens the first version of the layout, and refuses a later one', async ({ box }) => {
    const tables = JSON.parse(readFileSync(new URL('../../fixtures/hbase-v1.json', import.meta.url), 'utf8'));
    const base64 = (text, encoding) => Buffer.from(text, encoding).toString('base64');
    const put = (table, rows) =>
      rest('PUT', `/${table}/rows`, {
        Row: Object.entries(rows).map(([key, value]) => ({
          key: base64(key, 'hex'),
          Cell: [{ column: base64('d:r'), $: base64(value) }],
        })),
      });
    for (const [table, rows] of Object.entries(tables)) {
      await rest('PUT', `/${table}/schema`, { ColumnSchema: [{ name: 'd' }] });
      await put(table, rows);
    }
    expect((await box.sh("logkit query --source v1 --since '2026-01-01 10:00:01'")).messages).toEqual(['second']);
    expect((await box.sh('logkit query --source v1 --stats')).records).toEqual([
      { time: '2026-01-01T10:00:00.000Z', count: 2 },
    ]);
    await put('logkit.events.v1', { '03ff': '{"version":2}' });
    const later = await box.sh('logkit query --source v1');
    expect([later.status, later.stderr]).toEqual([2, expect.stringContaining('a later logkit')]);
  });

  test('sets aside a record too large for a cell, and stores the rest', async ({ box }) => {
    const large = JSON.stringify({ time: new Date(START), message: 'x'.repeat(11e6) });
    const { status, stderr } = await box.sh('logkit to-store --source many', [large, ...events(1, 40_000)]);
    expect([status, stderr]).toEqual([1, expect.stringContaining('over the 10 MB')]);
    expect(parseLines(box.read('.state/logkit/to-store.dead.ndjson'))[0].message).toHaveLength(11e6);
    expect((await box.sh("logkit query --source many --since '2026-01-01 00:00:08'")).records).toHaveLength(1);
  });

  test('another web server does not pass for an empty store', async ({ box }) => {
    const server = createServer((_, response) => response.writeHead(404).end()).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const { status, stderr } = await box.sh(`logkit query --store hbase://127.0.0.1:${server.address().port}`);
    server.close();
    expect([status, stderr]).toEqual([2, expect.stringContaining("does not answer as HBase's REST gateway")]);
  });

  test('several from-kafka | to-store share a topic, and outlive one of their number', async ({ box }) => {
    const { address } = engines.kafka;
    await createTopic(address, 'shared', 4);
    const consumers = [0, 1].map((at) =>
      box.start(
        `logkit from-kafka --topic shared --group store --session-timeout 10s | tee seen${at} | logkit to-store --source shared`,
      ),
    );
    const members = () =>
      withAdmin(address, async (admin) => {
        const [group] = (await admin.describeGroups(['store'])).groups;
        return group.state === 'Stable' && group.members.length;
      });
    const stored = async () => seqsOf((await box.sh('logkit query --source shared')).records);
    await expect.poll(members, PATIENT).toBe(2);
    for (const from of [0, 1000]) await box.sh('logkit to-kafka --topic shared', events(1000, from));
    await expect.poll(stored, PATIENT).toEqual(upTo(2000));
    for (const at of [0, 1]) expect(box.messages(`seen${at}`).length).toBeGreaterThan(0);
    await consumers[0].kill();
    await box.sh('logkit to-kafka --topic shared', events(2000, 1000));
    await expect.poll(stored, PATIENT).toEqual(upTo(3000));
  });
}

/** These take HBase away, so they come last. */
export function outageTests(engines) {
  /** A query that is in the middle of its scans, since nothing reads its output until `resume`. */
  async function pausedQuery(box) {
    const job = box.start(
      `exec 3<&0; (echo $BASHPID > pid; exec logkit query --source many) |
       { read -r _; touch begun; read -r _ <&3; wc -l; }`,
    );
    // It has filled the pipe and its buffers when it has used no CPU for a while.
    const idle = `used() { cut -d' ' -f14,15 /proc/$(cat pid)/stat; }; test -e begun && [ "$(used)" = "$(sleep 2; used)" ]`;
    await expect.poll(async () => (await box.sh(idle)).status, PATIENT).toBe(0);
    return () => {
      job.stdin.end('\n');
      return job.ended;
    };
  }

  test('a writer and a scan both outlast a restart of the gateway', async ({ box }) => {
    const resume = await pausedQuery(box);
    await engines.hbase.gateway.stop();
    const writer = box.start('logkit to-store --source mine --retry-for 5m', [
      JSON.stringify({ time: new Date(), seq: 10 }),
    ]);
    await expect.poll(() => writer.stderr, PATIENT).toMatch(/cannot reach hbase:.* Retrying/);
    await engines.hbase.gateway.start();
    expect(await writer.ended).toMatchObject({ status: 0, stderr: expect.stringContaining('delivering again') });
    expect(seqsOf((await box.sh('logkit query --source mine')).records)).toEqual([9, 10]);
    expect(await resume()).toMatchObject({ status: 0, stdout: '40000\n' });
  });

  test('a scan is an error, and not a short answer, when HBase dies behind the gateway', async ({ box }) => {
    const resume = await pausedQuery(box);
    await engines.hbase.server.stop();
    const { status, stdout, stderr } = await resume();
    expect(Number(stdout)).toBeLessThan(40_000);
    expect([status, stderr]).toEqual([2, expect.stringContaining('The answer is not complete')]);
  });
}
