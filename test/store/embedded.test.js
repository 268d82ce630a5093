import { randomBytes } from 'node:crypto';
import {
  chmodSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { asText, numbered, ROOT, test } from '../support/sandbox.js';
import { event, linesOf, MINUTE, START, storeSuite } from './suite.js';

storeSuite((box) => box.path('store'));

const filesIn = (box, ending) =>
  readdirSync(box.path('store'), { recursive: true })
    .filter((name) => name.endsWith(ending))
    .sort()
    .map((name) => box.path(`store/${name}`));

test.concurrent('the default folder follows XDG, and a folder in other use is refused', async ({ box, expect }) => {
  expect((await box.sh('logkit query')).stderr).toContain('nothing is stored in');
  await box.sh('logkit to-store', [event(START, 'a')]);
  expect(readdirSync(box.path('.data/logkit/store/default'))).toEqual(['2026-01-01T00']);
  box.write('work/notes/todo.txt', 'mine');
  expect(await box.sh('logkit store drop notes --store work')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('is not a store'),
  });
  box.write('.data/logkit/store/.logkit-store', '{"version":2}');
  expect((await box.sh('logkit query')).stderr).toContain('needs a newer logkit');
});

test.concurrent('names and filters are never paths or SQL', async ({ box, expect }) => {
  for (const name of ['../up', 'a/b', '.hidden']) {
    const refused = await box.sh(`logkit to-store --store store --source '${name}'`, ['x']);
    expect([refused.status, refused.stderr]).toEqual([2, expect.stringContaining("a source's name is")]);
  }
  expect(readdirSync(box.folder)).toEqual([]);
  box.env.LOGKIT_STORE = box.path("it's [a] *?/k=v");
  box.env.EXPR = `"'); SELECT 1; -- $text0 %_"`;
  await box.sh('logkit to-store', [event(START, `x '); SELECT 1; -- $text0 %_ y`), event(START + 1, 'other')]);
  expect(await box.sh('logkit query -c && logkit store compact && logkit query -c "$EXPR"')).toMatchObject({
    stdout: '2\n1\n',
    stderr: '',
  });
});

test.concurrent('damaged files are named, and the rest answers', async ({ box, expect }) => {
  box.env.LOGKIT_STORE = 'store';
  await box.sh('logkit to-store && logkit store compact', [event(START, 'table'), event(START + 60 * MINUTE, 'sound')]);
  await box.sh('logkit to-store', [event(START + 61 * MINUTE, 'segment')]);
  const [[table], [segment]] = [filesIn(box, '.parquet'), filesIn(box, '.tsv')];
  const bytes = readFileSync(table);
  bytes[bytes.length >> 2] ^= 1;
  writeFileSync(table, bytes);
  truncateSync(segment, 30);
  for (const [command, stdout] of [
    ['query | logkit format {message}', 'sound\n'],
    ['query --count', '1\n'],
  ]) {
    const job = await box.sh(`logkit ${command}`);
    expect(job).toMatchObject({ status: 1, stdout });
    for (const path of [table, segment]) expect(job.stderr).toContain(`${path} is damaged, so its 1 event from`);
  }
  expect((await box.sh('logkit store compact')).status).toBe(1);
  expect([table, segment].every(existsSync)).toBe(true);
});

test.concurrent('a writer has its segments compacted unasked, and keeps a file in order', async ({ box, expect }) => {
  box.env.LOGKIT_STORE = 'store';
  const lines = numbered(1, 12_000, `2026-01-01 00:00:00 INFO ${'the same second '.repeat(5)}`);
  const writer = box.start('logkit to-store');
  writer.stdin.write(asText(lines));
  await expect
    .poll(() => existsSync(box.path('store')) && filesIn(box, '.parquet').length, { timeout: 80_000 })
    .toBeGreaterThan(0);
  writer.stdin.end();
  expect(await writer.ended).toMatchObject({ status: 0, stderr: '' });
  expect((await box.sh('logkit query --oldest-first')).messages).toEqual(lines);
});

test.concurrent('without DuckDB, to-store works and query says what is missing', async ({ box, expect }) => {
  box.env.LOGKIT_STORE = 'store';
  for (const part of ['bin', 'dist', 'package.json'])
    cpSync(`${ROOT}/${part}`, box.path(`bare/${part}`), { recursive: true });
  box.write('bare/node_modules/.keep', '');
  for (const name of readdirSync(`${ROOT}/node_modules`))
    if (name !== '@duckdb') symlinkSync(`${ROOT}/node_modules/${name}`, box.path(`bare/node_modules/${name}`));
  chmodSync(box.path('bare/bin/logkit'), 0o755);
  const stored = await box.sh('bare/bin/logkit to-store', [event(START, 'x'.repeat(2 ** 20))]);
  expect([stored.status, stored.stderr]).toEqual([0, expect.stringContaining('stored, but not compacted')]);
  const asked = await box.sh('bare/bin/logkit query');
  expect([asked.status, asked.stderr]).toEqual([2, expect.stringContaining('optional package @duckdb/node-api')]);
  expect((await box.sh('logkit query --count')).stdout).toBe('1\n');
});

test.concurrent('a store of version 1 opens, and its keys still collapse a replay', async ({ box, expect }) => {
  cpSync(`${ROOT}/test/fixtures/store-v1`, box.path('store'), { recursive: true });
  box.env.LOGKIT_STORE = 'store';
  const before = await box.sh('logkit query --oldest-first');
  expect(before.messages).toEqual(['in a table', 'in both', 'in a segment 转账']);
  await box.sh('logkit to-store --source app && logkit store compact', before.stdout);
  expect(linesOf(await box.sh('logkit query --oldest-first'))).toEqual(linesOf(before));
  expect((await box.sh('logkit store list')).records).toMatchObject([{ source: 'app', events: 3 }]);
  expect((await box.sh('logkit query --exit-status --count absent')).status).toBe(1);
  expect((await box.sh('logkit query --stats --source app')).stderr).toContain('no window results');
});

test.for([
  [20, 4e6],
  [1000, 1e5],
])('%i records of %i bytes are compacted and given back', async ([count, size], { box, expect }) => {
  for (let at = 0; at < count; at++) box.append('a.json', [event(START + at, randomBytes(size / 2).toString('hex'))]);
  const job = await box.sh(`export LOGKIT_STORE=store; logkit to-store a.json && logkit store compact &&
    logkit query --oldest-first | cmp - a.json && logkit query -c nosuchword`);
  expect(job).toMatchObject({ status: 0, stdout: '0\n' });
  expect(filesIn(box, '.tsv')).toEqual([]);
});

test('a table with one row group of 80 MB, as version 1 could write, is read', async ({ box, expect }) => {
  cpSync(`${ROOT}/test/fixtures/store-v1-long-records`, box.path('store'), { recursive: true });
  const job = await box.sh('logkit query --store store | wc -lc; logkit query --store store -c record7');
  expect(job.stdout.trim().split(/\s+/).map(Number)).toEqual([20, expect.closeTo(8e7, -4), 1]);
});
