import { afterAll, beforeAll, describe } from 'vitest';
import { start } from '../../../scripts/services/opensearch.js';
import { numbered, parseLines, ROOT, sleep, test } from '../../support/sandbox.js';

let server;
let send;
beforeAll(async () => {
  server = await start({ settings: { 'http.max_content_length': '1mb' } });
  send = `logkit to-elasticsearch --url ${server.address} --dead-letter dead`;
});
afterAll(() => server?.stop());

async function ask(method, path, body) {
  const headers = { 'content-type': 'application/json' };
  return (await fetch(`${server.address}/${path}`, { method, headers, body: JSON.stringify(body) })).json();
}

async function count(index) {
  await ask('POST', `${index}/_refresh`);
  return (await ask('GET', `${index}/_count`)).count ?? 0;
}

async function documents(index) {
  await count(index);
  return (await ask('GET', `${index}/_search?size=10000`)).hits.hits;
}

const json = (...records) => records.map((record) => JSON.stringify(record));

describe.concurrent('to-elasticsearch with OpenSearch', () => {
  test('ends with exactly one document an event, however often it is killed', async ({ box, expect }) => {
    await box.sh(
      `node ${ROOT}/bench/make-logs.mjs app logs --events 9000 --files 2 && touch -d '1 minute ago' logs/*/*`,
    );
    const pipeline = `logkit tail --once --state state 'logs/*/app.log' | logkit merge-lines --pattern '^\\d' |
      ${send} --index kills --batch-bytes 64KiB --verbose`;
    for (const reached of [500, 2000, 4000]) {
      const job = box.start(pipeline);
      while (job.status === undefined && (await count('kills')) < reached) await sleep(50);
      await job.kill();
    }
    expect(await box.sh(pipeline)).toMatchObject({ status: 0 });
    const events = (await box.sh('cat logs/*/app.log')).stdout.trimEnd().split(/\n(?=\d)/);
    expect((await documents('kills')).map(({ _source }) => _source.message).sort()).toEqual(events.sort());
    expect((await box.sh(`rm state*; ${pipeline}`)).stderr).toContain('already there 9000');
    expect(await count('kills')).toBe(9000);
  });

  test("gives a document its event's time and its file, in the index that they name", async ({ box, expect }) => {
    box.write('a.log', ['2026-01-02 03:04:05,678 ERROR 转账 failed']);
    await box.sh(`${send} --index 'app-{level}-{time:%Y.%m.%d}' --compression gzip a.log`);
    expect(await documents('app-error-*')).toMatchObject([
      {
        _index: 'app-error-2026.01.02',
        _source: { '@timestamp': '2026-01-02T03:04:05.678Z', file: expect.stringMatching(/a\.log$/) },
      },
    ]);
  });

  test('writes to a data stream, and keeps like records that have no @id apart', async ({ box, expect }) => {
    await ask('PUT', '_index_template/stream', { index_patterns: ['stream'], data_stream: {} });
    expect((await box.sh(`${send} --index stream`, ['same', 'same', '{}', '{"@timestamp":"soon"}'])).status).toBe(0);
    expect(await count('stream')).toBe(4);
  });

  test('sets aside what does not fit the mapping, names the field, and takes it again mended', async ({
    box,
    expect,
  }) => {
    await box.sh(`${send} --index dots`, json({ app: 'x' }));
    const job = await box.sh(`${send} --index dots`, json({ 'app.kubernetes.io/name': 'y.z' }, { other: 1 }));
    expect(job).toMatchObject({ status: 1, stderr: expect.stringMatching(/set aside.*\[app/) });
    await box.sh(`mv dead mended; ${send} --index dots --replace-dots _ mended`);
    expect((await documents('dots')).map(({ _source }) => _source)).toMatchObject([
      { app: 'x' },
      { other: 1 },
      { 'app_kubernetes_io/name': 'y.z' },
    ]);
  });

  test('halves a request that is too large, and sets aside only a lone large document', async ({ box, expect }) => {
    const lines = numbered(1, 600, 'word '.repeat(1000));
    box.write('big.log', [...lines.slice(0, 300), 'x '.repeat(600_000), ...lines.slice(300)]);
    expect((await box.sh(`${send} --index big big.log`)).status).toBe(1);
    expect(await count('big')).toBe(600);
    expect(parseLines(box.read('dead')).map((record) => record['@dead'].reason)).toEqual([
      expect.stringMatching(/too large/),
    ]);
  });

  test('waits while an index is blocked, and sets nothing aside', async ({ box, expect }) => {
    await ask('PUT', 'blocked', { settings: { 'index.blocks.write': true } });
    const job = box.start(`${send} --index blocked --retry-for 80s`, numbered(1, 5));
    await expect.poll(() => job.stderr).toContain('cluster_block_exception');
    await ask('PUT', 'blocked/_settings', { 'index.blocks.write': false });
    expect([(await job.ended).status, await count('blocked'), box.read('dead')]).toEqual([0, 5, '']);
  });

  test('stops at a wrong pipeline or index, and sets aside a record that names no index', async ({ box, expect }) => {
    expect(await box.sh(`${send} --pipeline absent`, ['a'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('does not exist'),
    });
    expect((await box.sh(`${send} --index Logs`, ['a'])).stderr).toContain('no capitals');
    await box.sh(`${send} --index 'by-{app}'`, json({ app: 'a/../b' }, { n: 1 }, { app: 'Pay' }));
    expect([parseLines(box.read('dead')).length, await count('by-pay')]).toEqual([2, 1]);
  });
});
