// to-s3 against SeaweedFS, which checks each signature.
import { execFileSync } from 'node:child_process';
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll } from 'vitest';
import { start } from '../../scripts/services/seaweedfs.js';
import { program } from '../../scripts/services/toolbox.js';
import { killWhen, noted } from '../support/killing.js';
import { messagesOf, must, numbered, sleep, test } from '../support/sandbox.js';

let store;
beforeAll(async () => {
  store = await start();
});
afterAll(() => store?.stop());

/** Leaves the test no other credentials, and no way to any but this store. */
function aim(box) {
  for (const name of Object.keys(box.env)) if (name.startsWith('AWS_')) delete box.env[name];
  Object.assign(box.env, store.env, { HOME: box.folder, AWS_EC2_METADATA_DISABLED: 'true' });
}
const storedIn = async (prefix) =>
  (await store.objects(prefix)).flatMap(({ bytes }) => messagesOf(String(gunzipSync(bytes))));

test('makes objects by field and by size, whatever the field holds', async ({ box, expect }) => {
  aim(box);
  const records = ['pay', '../转账 (a+b)?%2F#'].flatMap((service) =>
    numbered(1, 100).map((message) => JSON.stringify({ time: '2026-03-01T10:00:00Z', service, message })),
  );
  const { status } = await box.sh(
    "logkit to-s3 's3://logs/a/{service}/{time:%Y/%m}/' --roll-size 4KiB --dead-letter dead",
    [...records, 'bare'],
  );
  expect([status, box.messages('dead')]).toEqual([1, ['bare']]);
  for (const prefix of ['a/pay/2026/03/', 'a/___转账 (a+b)?%2F#/2026/03/'])
    expect(await storedIn(prefix)).toEqual(numbered(1, 100));
  expect((await store.objects('a/pay/')).map(({ key }) => key)).toEqual(
    Array(2).fill(expect.stringMatching(/\/03\/\d{8}T\d{6}Z-\w+-\d+\.ndjson\.gz$/)),
  );
});

test('writes zstd that the zstd program reads, with keys from a profile', async ({ box, expect }) => {
  aim(box);
  box.write('.aws/credentials', [
    '[default]',
    `aws_access_key_id=${store.env.AWS_ACCESS_KEY_ID}`,
    `aws_secret_access_key=${store.env.AWS_SECRET_ACCESS_KEY}`,
  ]);
  await must(
    box,
    "env -u AWS_ACCESS_KEY_ID -u AWS_SECRET_ACCESS_KEY logkit to-s3 s3://logs/z/app.log --compression zstd --value '{message}'",
    ['one', 'two'],
  );
  const [{ key, bytes }] = await store.objects('z/');
  expect(key).toMatch(/^z\/app-.*\.log\.zst$/);
  expect(String(execFileSync(program('zstd', { conda: 'zstd', debian: 'zstd' }), ['-d'], { input: bytes }))).toBe(
    'one\ntwo\n',
  );
});

test.for([
  ['AWS_SECRET_ACCESS_KEY=wrong', 'SignatureDoesNotMatch'],
  ['-u AWS_SECRET_ACCESS_KEY', 'found no credentials'],
])('with %s it ends at once', async ([change, words], { box, expect }) => {
  aim(box);
  expect(await box.sh(`env ${change} logkit to-s3 s3://logs/no/`, ['one'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(words),
  });
});

test('confirms only what is stored, and loses nothing through kills and an outage', async ({ box, expect }) => {
  aim(box);
  const ship = (age) =>
    box.start(`trap : TERM; logkit tail --state s a.log | ${noted('sink', `to-s3 s3://logs/k/ --roll-age ${age}`)}`);
  box.write('a.log', numbered(1, 1000));
  const waiting = ship('1h');
  await sleep(3000);
  await killWhen(box, 'sink', () => true);
  await waiting.ended;
  expect(await storedIn('k/')).toEqual([]);

  const running = ship('500ms');
  await expect.poll(() => storedIn('k/')).toEqual(numbered(1, 1000));
  await store.gateway.stop();
  box.append('a.log', numbered(1001, 2000));
  await expect.poll(() => running.stderr).toContain('Retrying');
  await running.kill();
  const resumed = ship('500ms');
  await expect.poll(() => resumed.stderr).toContain('Retrying');
  await store.gateway.start();
  await expect.poll(() => storedIn('k/')).toEqual(numbered(1, 2000));
  expect((await resumed.kill('SIGTERM')).status).toBe(0);

  box.append('a.log', numbered(2001, 2100));
  const stopped = ship('1h');
  await sleep(4000);
  expect((await stopped.kill('SIGTERM')).status).toBe(0);
  await must(box, "logkit run 'tail --once --state s a.log | to-s3 s3://logs/k/'");
  expect(await storedIn('k/')).toEqual(numbered(1, 2100));
});
