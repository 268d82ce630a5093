// Refusals that look passing and are not, and the other way round. They change the whole cluster, so they take turns.
import { afterAll, beforeAll } from 'vitest';
import { start } from '../../scripts/services/opensearch.js';
import { numbered, parseLines, test } from '../support/sandbox.js';

let server;
let send;
beforeAll(async () => {
  server = await start();
  send = `logkit to-elasticsearch --url ${server.address} --dead-letter dead --retry-for 8s`;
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

const setAside = (box) => parseLines(box.read('dead')).map(({ message }) => message);

test('a record that an ingest pipeline fails on is set aside', async ({ box, expect }) => {
  const processors = [{ dissect: { field: 'message', pattern: 'line %{n}' } }];
  expect(await ask('PUT', '_ingest/pipeline/cut', { processors })).toEqual({ acknowledged: true });
  const job = await box.sh(`${send} --index cut --pipeline cut`, ['odd', ...numbered(1, 50)]);
  expect([job.status, await count('cut'), setAside(box)], job.stderr).toEqual([1, 50, ['odd']]);
});

test('a record with a repeated key is set aside, with a pipeline too', async ({ box, expect }) => {
  await ask('PUT', '_ingest/pipeline/none', { processors: [] });
  const job = await box.sh(`${send} --index twice --pipeline none`, ['a', '{"message":"b","n":1,"n":2}', 'c']);
  expect([job.status, await count('twice'), setAside(box)], job.stderr).toEqual([1, 2, ['b']]);
});

test('a late event for an index that is blocked does not hold up the others', async ({ box, expect }) => {
  await ask('PUT', 'day-2020', { settings: { 'index.blocks.write': true } });
  const lines = ['2020-01-01 00:00:00 INFO late', ...numbered(1, 500, '2021-01-01 00:00:00 INFO')];
  const job = await box.sh(`${send} --index 'day-{time:%Y}' --batch-bytes 8KiB`, lines);
  expect([job.status, await count('day-2021'), setAside(box)], job.stderr).toEqual([1, 500, [lines[0]]]);
});

test('names that the server keeps for itself get another underscore', async ({ box, expect }) => {
  const names = ['_id', '_source', '_index', '_type', '_version', '_routing', '_seq_no'];
  const job = await box.sh(
    `${send} --index names`,
    names.map((name) => JSON.stringify({ [name]: 'api' })),
  );
  expect([job.status, await count('names')], job.stderr).toEqual([0, names.length]);
  expect((await ask('GET', 'names/_search?q=__source:api')).hits.hits).toHaveLength(1);
});

test('the limit on shards is waited out', async ({ box, expect }) => {
  const limit = (shards) => ask('PUT', '_cluster/settings', { transient: { 'cluster.max_shards_per_node': shards } });
  await limit(1);
  const job = box.start(`${send.replace('8s', '60s')} --index full`, numbered(1, 5));
  await expect.poll(() => job.stderr).toContain('shards open');
  await limit(null);
  expect([(await job.ended).status, await count('full'), setAside(box)]).toEqual([0, 5, []]);
});
