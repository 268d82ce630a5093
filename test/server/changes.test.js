// What must not be lost or left over when things are changed and removed.
import { connect } from 'node:net';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { must, Sandbox } from '../support/sandbox.js';
import { freePort, PASSWORD, startServer, stored } from './support.js';

const PATIENT = { timeout: 60_000, interval: 300 };
const box = new Sandbox();
let [server, admin] = [];
const files = (name, more) => ({ name, kind: 'files', from: box.path(`logs/${name}.log`), ...more });
const detail = async (name) =>
  (await admin.get('sources', { detail: true })).sources.find((each) => each.name === name);

beforeAll(async () => {
  await must(box, `mkdir logs; echo '2020-01-01 10:00:00 INFO old' | logkit to-store --store store --source theirs`);
  box.write('own/till.yaml', [
    'about: a till',
    'patterns:',
    "  - '%{ISO_TIME:time} @@(?<till>\\w+)@@(?<cents>\\d+)'",
    'samples:',
    '  - text: 2026-01-01T10:00:00Z @@north@@5',
    '    gives: { till: north }',
  ]);
  server = await startServer(box, `--formats own --allow-path logs --brokers 127.0.0.1:${await freePort()}`);
  admin = await server.setUp();
});
afterAll(() => box.close());

test("a name that holds another's events is refused, and a retention says what it would delete", async () => {
  expect(await admin('POST', 'sources', files('theirs', { retain: '1h' }))).toMatchObject({ status: 409 });
  const expiring = async (retain) => (await admin.get('sources/theirs/expiring', { retain })).events;
  expect([await expiring('1h'), await expiring('60y')]).toEqual([1, 0]);
});

test('a source waits, pauses, and goes on after a removal with no line twice; its rights end with it', async () => {
  await admin.ok('POST', 'users', { name: 'reader', password: PASSWORD });
  await admin.ok('PUT', 'users/reader/grants', { kind: 'source', target: 'test', right: 'view' });
  const reader = await server.logIn('reader');
  await admin.ok('POST', 'sources', files('test'));
  await expect
    .poll(() => detail('test'), PATIENT)
    .toMatchObject({ state: 'waiting', problem: expect.stringContaining('no file matches') });
  box.write('logs/test.log', ['no time here']);
  await expect.poll(() => stored(reader, 'test'), PATIENT).toEqual(['no time here']);
  await expect.poll(async () => (await detail('test')).problem, PATIENT).toBeUndefined();

  const { revision, intake } = await detail('test');
  await admin.ok('PUT', `sources/test/reading?revision=${revision}`, { from: intake.from, paused: true });
  expect((await admin('PUT', `sources/test?revision=${revision}`, { retain: '1h' })).status).toBe(409);
  box.append('logs/test.log', ['nor here']);
  await expect.poll(() => detail('test'), PATIENT).toMatchObject({ state: 'paused', lag: 9 });

  await admin.ok('DELETE', 'sources/test');
  await admin.ok('POST', 'sources', files('test'));
  await expect.poll(() => stored(admin, 'test'), PATIENT).toEqual(['no time here', 'nor here']);
  expect((await reader('GET', 'sources/test/events')).status).toBe(403);

  await admin.ok('DELETE', 'sources/test?events=true');
  expect(await detail('test')).toBeUndefined();
  box.append('logs/test.log', []);
  await admin.ok('POST', 'sources', files('test'));
  await expect.poll(async () => (await stored(admin, 'test')).join('\n'), PATIENT).toBe('no time here\nnor here');
});

test('a source has its encoding, zone, layout and masks', async () => {
  const gbk = Buffer.from([0xd6, 0xa7, 0xb8, 0xb6]);
  box.write(
    'logs/cn.log',
    Buffer.concat([Buffer.from('2026-01-01 10:00:00|cards|'), gbk, Buffer.from(' 4111111111111111\n')]),
  );
  const intake = files('cn', {
    encoding: 'gbk',
    zone: 'Asia/Shanghai',
    layout: '%d{yyyy-MM-dd HH:mm:ss}|%c|%m%n',
    masks: ['card'],
  });
  for (const faulty of [{ encoding: 'klingon' }, { zone: 'Nowhere' }, { masks: ['all'] }, { format: 'json' }])
    expect((await admin('POST', 'sources', { ...intake, ...faulty })).status).toBe(400);
  await admin.ok('POST', 'sources', intake);
  const events = async () => (await admin.get('sources/cn/events', { q: 'logger=cards' })).events;
  await expect.poll(events, PATIENT).toMatchObject([{ time: Date.UTC(2026, 0, 1, 2), text: '支付 ************1111' }]);
  expect((await events())[0].record).not.toContain('41111');
});

test("the user's own format is offered and read, in the copied pipeline too, and so is a grok pattern", async () => {
  box.write('logs/till.log', ['2026-01-01T10:00:00Z @@north@@5', '2026-01-01T10:00:01Z @@south@@7']);
  const { from } = files('till');
  expect((await admin.get('sources')).choices.formats).toContain('till');
  for (const more of [{ format: 'till' }, { grok: '@@%{WORD:till}@@' }]) {
    const { events } = await admin.ok('POST', 'preview', files('till', more));
    expect(JSON.parse(events[0].record)).toMatchObject({ till: 'north', file: from });
  }
  await admin.ok('POST', 'sources', files('till'));
  const sums = () => admin.get('sources/till/stats', { q: 'till=south', measure: 'sum', of: 'cents' });
  await expect.poll(sums, PATIENT).toMatchObject({ rows: [{ count: 1, value: 7 }] });
  expect((await must(box, (await sums()).command)).records).toMatchObject([{ count: 1, cents_sum: 7 }]);
});

test('a source that cannot reach Kafka is failing', async () => {
  await admin.ok('POST', 'sources', { name: 'topic', kind: 'kafka', from: 'logs' });
  await expect
    .poll(() => detail('topic'), PATIENT)
    .toMatchObject({ state: 'failing', problem: expect.stringMatching(/refused/i) });
  await admin.ok('DELETE', 'sources/topic');
});

test('syslog and HTTP are sources, on the addresses that the server allows', async () => {
  const [syslog, http] = [await freePort(), await freePort()];
  expect(
    (await admin('POST', 'sources', { name: 'net', kind: 'syslog', from: `tcp://127.0.0.2:${syslog}` })).body.error,
  ).toContain('--allow-listen');
  await admin.ok('POST', 'sources', { name: 'net', kind: 'syslog', from: `tcp://127.0.0.1:${syslog}` });
  await admin.ok('POST', 'sources', { name: 'web', kind: 'http', from: `${http}` });
  for (const name of ['net', 'web'])
    await expect.poll(async () => (await detail(name)).notes[0]?.text, PATIENT).toContain('listening');

  connect(syslog, '127.0.0.1').end('<11>1 2026-01-01T10:00:00Z host app - - - declined\n');
  await expect
    .poll(async () => (await admin.get('sources/net/events', { q: 'level=ERROR' })).events, PATIENT)
    .toMatchObject([{ text: 'declined' }]);
  const post = async (token) =>
    (
      await fetch(`http://127.0.0.1:${http}/`, {
        method: 'POST',
        body: 'hello\n',
        headers: { authorization: `Bearer ${token}` },
      })
    ).ok;
  expect([await post('guess'), await post((await detail('web')).token)]).toEqual([false, true]);
  expect(await stored(admin, 'web')).toEqual(['hello']);

  const { token, intake } = await detail('web');
  expect((await admin('POST', 'preview', intake)).body.error).toContain('only files and topics');
  await admin.ok('POST', 'sources/web/token');
  const tokens = [token, (await detail('web')).token];
  await admin.ok('DELETE', 'sources/web');
  await admin.ok('POST', 'sources', intake);
  tokens.push((await detail('web')).token);
  const taken = async () => [await post(tokens[0]), await post(tokens[1]), await post(tokens[2])];
  await expect.poll(taken, PATIENT).toEqual([false, false, true]);
  await admin.ok('PUT', 'users/reader/grants', { kind: 'source', target: 'web', right: 'edit' });
  const editor = await server.logIn('reader');
  expect(JSON.stringify([await editor.get('sources'), await editor.ok('PUT', 'sources/web', {})])).not.toContain(
    tokens[2],
  );
});

test('rights end with a source that a command drops, and with a user whose name another gets', async () => {
  const write = `echo '2020-01-01 10:00:00 INFO old' | logkit to-store --store store --source brief`;
  const enter = async () => {
    await admin.ok('POST', 'users', { name: 'temp', password: PASSWORD });
    await admin.ok('PUT', 'users/temp/grants', { kind: 'source', target: 'brief', right: 'view' });
    return server.logIn('temp');
  };
  await must(box, write);
  await (await enter()).ok('POST', 'sources/brief/alerts', { title: 'Any', q: 'old', window: '1h' });
  await admin.ok('DELETE', 'users/temp');
  const namesake = await enter();
  expect(await namesake.get('alerts')).toMatchObject([{ right: 'view' }]);
  const { stderr } = await must(box, `logkit store drop --store store brief && ${write}`);
  expect(stderr).toContain('the rights of temp on brief end');
  expect((await namesake('GET', 'sources/brief/events')).status).toBe(403);
});

test('a stale change of a dashboard is a conflict, and a failed save leaves nothing', async () => {
  const report = { title: 'Events', source: 'theirs' };
  for (const body of [{ title: '  ' }, { title: 'New', reports: [{ ...report, measure: 'max' }] }])
    expect((await admin('POST', 'dashboards', body)).status).toBe(400);
  expect(await admin.get('dashboards')).toEqual([]);
  const { id, revision, reports } = await admin.ok('POST', 'dashboards', { title: 'Night', reports: [report, report] });
  const twice = async (path, seen, ...bodies) => {
    const statuses = [];
    for (const body of bodies)
      statuses.push((await admin('PUT', `dashboards/${id}${path}?revision=${seen}`, body)).status);
    return statuses;
  };
  expect(await twice(`/reports/${reports[0].id}`, reports[0].revision, { ...report, wide: true }, report)).toEqual([
    200, 409,
  ]);
  expect(await twice('', revision, { title: 'Day' }, { title: 'Night' })).toEqual([200, 409]);
  expect(await twice('/order', revision, { reports: [reports[1].id] })).toEqual([409]);
});
