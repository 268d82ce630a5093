import { statSync } from 'node:fs';
import { get } from 'node:https';
import { program } from '../../scripts/services/toolbox.js';
import { must, ROOT, test } from '../support/sandbox.js';
import { client, PASSWORD, startServer } from './support.js';

const DATA = 'store/.serve/server.json';
const users = (words) => `LOGKIT_PASSWORD='${PASSWORD}' logkit users --store store ${words}`;
const whoIs = async (call) => (await call.get('session')).user?.name;

test.concurrent('the set-up link works once, and the data holds no secret in the clear', async ({ box, expect }) => {
  const server = await startServer(box);
  const token = (await server.setupLink()).split('token=')[1];
  const setUp = (body) => client(server.url)('POST', 'setup', { token, name: 'first', password: PASSWORD, ...body });
  expect((await setUp({ token: 'guess' })).status).toBe(403);
  expect((await setUp({ password: 'short' })).body.error).toContain('10 to 1000 characters');
  const racing = await Promise.all([setUp(), setUp({ name: 'second' })]);
  expect(racing.map(({ status }) => status).sort()).toEqual([200, 403]);

  const cookie = racing.find(({ status }) => status === 200).headers.get('set-cookie');
  expect(cookie).toMatch(/HttpOnly; SameSite=Strict/);
  for (const secret of [PASSWORD, token, /=([^;]+)/.exec(cookie)[1]]) expect(box.read(DATA)).not.toContain(secret);
  expect(box.read(DATA)).toContain('"password":"scrypt$');
  expect(statSync(box.path(DATA)).mode & 0o777).toBe(0o600);
  expect((await server.job.kill('SIGTERM')).status).toBe(0);
  expect((await (await startServer(box)).job.kill('SIGTERM')).stderr).not.toContain('token=');
});

test.concurrent('sessions end with a new password, a log-out and their time; tokens end when revoked', async ({
  box,
  expect,
}) => {
  const server = await startServer(box);
  const [admin, elsewhere] = [await server.setUp(), await server.logIn('ADMIN ')];
  const { id, secret } = await admin.ok('POST', 'account/tokens', { label: 'script' });
  const script = client(server.url, { authorization: `Bearer ${secret}` });
  const password = 'another long password';
  expect((await admin('PUT', 'account/password', { current: 'wrong', password })).status).toBe(400);
  await admin.ok('PUT', 'account/password', { current: PASSWORD, password });
  expect(await Promise.all([admin, elsewhere, script].map(whoIs))).toEqual(['admin', undefined, 'admin']);
  await admin.ok('DELETE', `account/tokens/${id}`);
  const copy = client(server.url, admin.headers);
  await admin.ok('DELETE', 'session');
  expect(await Promise.all([copy, script].map(whoIs))).toEqual([undefined, undefined]);

  await server.job.kill();
  const brief = await (await startServer(box, '--session-length 1s')).logIn('admin', password);
  await expect.poll(() => whoIs(brief)).toBeUndefined();
});

test.concurrent('guessing is limited, changes need the header, and the page has a strict policy', async ({
  box,
  expect,
}) => {
  const server = await startServer(box);
  const admin = await server.setUp();
  const guess = (name) => client(server.url)('POST', 'session', { name, password: 'a wrong guess' });
  const tries = await Promise.all(Array.from({ length: 12 }, (_, at) => guess(at % 2 ? 'nobody' : 'NOBODY')));
  expect(tries.map(({ status }) => status).sort()).toEqual([...Array(10).fill(401), 429, 429]);
  expect((await guess('admin')).body).toEqual(tries.find(({ status }) => status === 401).body);

  for (const headers of [{ 'x-requested-with': '' }, { 'sec-fetch-site': 'same-site' }])
    expect((await admin('POST', 'dashboards', { title: 'Forged' }, headers)).status).toBe(403);
  expect((await admin('POST', 'dashboards', { title: 'x'.repeat(100_000) })).status).toBe(413);
  expect(await admin.get('dashboards')).toEqual([]);
  expect((await admin('DELETE', 'users/admin')).body.error).toContain('the only admin');

  const policy = (await fetch(server.url)).headers.get('content-security-policy');
  expect(policy).toContain("default-src 'none';script-src 'self';style-src 'self'");
  expect(policy).not.toContain('unsafe');
});

test.concurrent('logkit users changes a running server, also side by side with it', async ({ box, expect }) => {
  await must(box, users('add admin --admin'));
  const server = await startServer(box);
  const admin = await server.logIn('admin');
  await admin.ok('POST', 'dashboards', { title: 'Night shift' });
  box.write('saved.txt', '\ufeffsaved in Notepad\r\n');
  await Promise.all([
    must(box, users("add oncall --source app,web --dashboard 'Night shift' --password-file saved.txt")),
    must(box, users('add support')),
    ...[1, 2, 3, 4].map((n) => admin.ok('POST', 'users', { name: `user${n}`, password: PASSWORD })),
  ]);
  const oncall = await server.logIn('oncall', 'saved in Notepad');
  await must(box, `${users('revoke oncall --source web')} && ${users('grant oncall --edit --source app')}`);
  const { records } = await must(box, users('list'));
  expect(records).toHaveLength(7);
  expect(records.find(({ name }) => name === 'oncall').rights).toMatch(/^view dashboard \w+, edit source app$/);
  expect((await oncall('GET', 'sources/web/events')).status).toBe(403);

  const script = client(server.url, {
    authorization: `Bearer ${(await must(box, users('token oncall'))).stdout.trim()}`,
  });
  await must(box, users('password oncall'));
  expect(await Promise.all([oncall, script].map(whoIs))).toEqual([undefined, 'oncall']);
  await must(box, users('remove oncall'));
  expect(await whoIs(script)).toBeUndefined();

  for (const [words, message] of [
    ['add Support', "there is a user 'Support' already"],
    ['revoke admin --admin', 'the only admin'],
    ['grant support', 'say what to grant'],
    ['grant support --dashboard Missing', "there is no dashboard 'Missing'"],
    ['remove admin --source app', 'and not with remove'],
  ])
    expect(await box.sh(users(words))).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
}, 180_000);

test.concurrent('version 1 of the data opens; newer or damaged data and a second server are refused', async ({
  box,
  expect,
}) => {
  await must(box, `mkdir -p store/.serve && cp ${ROOT}/test/fixtures/serve-data-v1.json ${DATA}`);
  const fixture = box.read(DATA);
  const server = await startServer(box);
  const viewer = await server.logIn('viewer');
  expect(await viewer.get('dashboards')).toMatchObject([
    { title: 'Payments', creator: 'admin', right: 'view', reports: [{ report: { measure: 'p99', chart: 'line' } }] },
  ]);
  const script = client(server.url, { authorization: 'Bearer logkit_fixture' });
  expect((await script.get('sources')).sources).toMatchObject([{ name: 'payments', intake: { retain: '30d' } }]);
  await expect.poll(async () => (await viewer.get('sources')).sources[0].notes[0]?.text).toContain('--allow-path');

  const { users, sources, dashboards } = JSON.parse(fixture);
  const [before, { sessions, ...after }] = [users[0], JSON.parse(box.read(DATA)).users[1]];
  expect(JSON.parse(box.read(DATA))).toMatchObject({
    version: 2,
    users: [before, after],
    sources,
    dashboards,
    alerts: [],
  });
  expect({ ...after, sessions: [] }).toEqual(users[1]);

  const again = () => box.sh('logkit serve --store store --listen 0');
  expect(await again()).toMatchObject({ status: 2, stderr: expect.stringContaining('another logkit serve') });
  await server.job.kill();
  box.write(DATA, fixture.replace('"version":1', '"version":3'));
  expect(await again()).toMatchObject({ status: 2, stderr: expect.stringContaining('a newer logkit') });
  box.write(DATA, fixture.slice(0, 100));
  expect(await again()).toMatchObject({ status: 2, stderr: expect.stringContaining('is damaged') });
});

test.concurrent('it serves HTTPS', async ({ box, expect }) => {
  const openssl = program('openssl', { conda: 'openssl', debian: 'openssl' });
  await must(
    box,
    `${openssl} req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout key -out cert`,
  );
  const { url } = await startServer(box, '--https-cert cert --https-key key');
  const response = await new Promise((resolve) => get(`${url}api/health`, { ca: box.read('cert') }, resolve));
  expect(response.headers).toHaveProperty('strict-transport-security');
  expect(`${await response.toArray()}`).toBe('{"status":"ok"}');
  const swapped = await box.sh('logkit serve --store other --listen 0 --https-cert key --https-key cert');
  expect(swapped).toMatchObject({ status: 2, stderr: expect.stringContaining('--https-cert') });
});
