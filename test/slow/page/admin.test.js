// What an admin does on the page loses nothing unasked, and leaves no right over.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { json } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { client, freePort, PASSWORD, startServer, stored } from '../../server/support.js';
import { must, Sandbox } from '../../support/sandbox.js';
import { launch } from '../../web/browser.js';
import { openTab, PATIENT } from '../../web/tab.js';

const box = new Sandbox();
let browser, server, admin, tab, page, button, field;

const close = () => page.keyboard.press('Escape');
const stateOf = (name) => expect.poll(() => tab.row(name).locator('.state').textContent(), PATIENT);

async function draft(name, kind, fields) {
  await tab.visit('sources');
  await button('Add a source').click();
  await field('Name').fill(name);
  await tab.choose('Read from', kind);
  for (const [label, value] of Object.entries(fields)) await field(label).fill(value);
}

async function add() {
  await button('Add').click();
  await tab.dialog.waitFor({ state: 'detached' });
}

beforeAll(async () => {
  box.write('logs/old.log', ['2020-01-01 10:00:00 INFO old']);
  await must(box, 'logkit to-store --store store --source theirs logs/old.log');
  server = await startServer(box, `--allow-path logs --brokers 127.0.0.1:${await freePort()}`);
  [browser, admin] = await Promise.all([launch(), server.setUp()]);
  await admin.ok('POST', 'users', { name: 'reader', password: PASSWORD });
  tab = await openTab(browser, server, 'Europe/Berlin');
  ({ page, button, field } = tab);
});
afterAll(() => Promise.all([browser.close(), box.close()]));

test("a name with another's events has to be joined, and its retention says what it deletes", async () => {
  await draft('theirs', 'Files', { Glob: box.path('logs/old.log'), 'Keep for': '1d' });
  await button('Preview').click();
  expect(await page.locator('input:invalid').getAttribute('name')).toBe('join');
  await field('Something else').check();
  await button('Preview').click();
  await tab.says('.preview .notice', 'would be deleted');
  await button('Add').click();
  await button('Delete 1 event').waitFor();
  await tab.focused().toBe('Cancel');
  expect(await stored(admin, 'theirs')).toEqual(['2020-01-01 10:00:00 INFO old']);
});

test('a source has an encoding, a zone and masks', async () => {
  box.write('logs/cn.log', Buffer.from('2026-01-01 10:00:00 INFO \xd6\xa7\xb8\xb6 4111111111111111\n', 'latin1'));
  await draft('cn', 'Files', { Glob: box.path('logs/cn.log'), Encoding: 'gbk', 'Time zone': 'Asia/Shanghai' });
  await page.getByLabel('card', { exact: true }).check();
  await button('Preview').click();
  await tab.says('.preview .row', '2026-01-01 03:00:00.000INFO支付 ************1111');
  await add();
  await tab.row('cn').getByRole('link', { name: '1', exact: true }).click();
  await tab.says('.row', '2026-01-01 03:00:00.000INFO支付 ************1111');
});

test('a source waits, pauses, changes its glob, and goes with its events and rights', async () => {
  await draft('test', 'Files', { Glob: box.path('logs/test.log') });
  await button('Preview').click();
  await add();
  await stateOf('test').toBe('waiting');
  box.write('logs/test.log', ['no time']);
  await stateOf('test').toBe('running');
  await tab.shows('.problem').toEqual([]);
  await button('Pause', tab.row('test')).click();
  await stateOf('test').toBe('paused');
  await button('Change', tab.row('test')).click();
  await field('Glob').fill(box.path('logs/test*.log'));
  await button('Save').click();
  await tab.says('.origin', 'test*.log');
  box.write('logs/test2.log', ['nor here']);
  await button('Resume').click();
  await expect.poll(() => stored(admin, 'test'), PATIENT).toEqual(['no time', 'nor here']);

  await button('Share', tab.row('test')).click();
  await tab.choose('reader', 'View');
  await button('Change 1 right').click();
  await button('Remove', tab.row('test')).click();
  await tab.says('dialog p', 'The rights of reader on it end');
  await button('Remove', tab.dialog).click();
  await stateOf('test').toBe('removed');
  await button('Delete', tab.row('test')).click();
  await field('Delete its 2 events').check();
  await button('Delete', tab.dialog).click();
  await tab.row('test').waitFor({ state: 'detached' });
  expect((await admin.get('users'))[1].grants).toEqual([]);
});

test('a preview shows progress and ends with its draft, a taken name is told at once, and Kafka can fail', async () => {
  await draft('cn', 'A Kafka topic', { Topic: 'logs' });
  await tab.says('dialog .failure', "a source 'cn' already");
  await field('Name').fill('topic');
  await button('Preview').click();
  await tab.says('dialog [role=status]', 'Reading the first events');
  await field('Topic').fill('other');
  await tab.shows('dialog [role=status], .preview').toEqual([]);
  await close();
  await admin.ok('POST', 'sources', { name: 'topic', kind: 'kafka', from: 'logs' });
  await stateOf('topic').toBe('failing');
  await admin.ok('DELETE', 'sources/topic');

  await tab.visit('sources?add=true');
  await button('Cancel').click();
  await page.getByRole('link', { name: 'Users' }).click();
  await page.goBack();
  await tab.row('cn').waitFor();
  await tab.shows('dialog').toEqual([]);
});

test('a syslog source and an HTTP source are added, and an alert on one calls its webhook', async () => {
  const heard = [];
  const receiver = createServer(async (request, response) => response.end(`${heard.push(await json(request))}`));
  onTestFinished(() => receiver.close());
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  const [syslog, http] = [await freePort(), await freePort()];
  await draft('net', 'Syslog', { 'Listen on': `tcp://127.0.0.1:${syslog}` });
  await add();
  await draft('web', 'HTTP or OTLP', { 'Listen on': `127.0.0.1:${http}` });
  await add();
  await page.getByText("The senders' token").click();
  const headers = [(await page.textContent('.origin code')).split(': ')];
  const post = async () => (await fetch(`http://127.0.0.1:${http}/`, { method: 'POST', body: 'hi\n', headers })).ok;
  await expect.poll(post, PATIENT).toBe(true);
  expect(await stored(admin, 'web')).toEqual(['hi']);

  await tab.visit('search?source=net&q=level=ERROR');
  await button('Save as an alert').click();
  await field('Within').fill('1m');
  await button('Save').click();
  await button('Webhook').click();
  await field('Address').fill(`http://127.0.0.1:${receiver.address().port}/`);
  await button('Save').click();
  await button('Send a test').click();
  await tab.says('.toast', 'took the test');
  connect(syslog, '127.0.0.1').end(`<11>1 ${new Date().toISOString()} host app - - - declined\n`);
  await tab.shows('td[data-label=Webhook]').toContain('sent');
  expect(heard.slice(0, 2)).toMatchObject([{ alert: 'test' }, { alert: 'firing', count: 1 }]);
  await page.getByRole('link', { name: 'Events' }).last().click();
  await tab.counts(1);
}, 200_000);

test("a change made from a stale view is refused in sight, and Refresh fetches the other's", async () => {
  const report = { title: 'Events', source: 'theirs', chart: 'table' };
  const { id, reports } = await admin.ok('POST', 'dashboards', { title: 'Night', reports: Array(7).fill(report) });
  const retitle = (title) => admin.ok('PUT', `dashboards/${id}/reports/${reports[6].id}`, { ...report, title });
  await tab.visit(`dashboards/${id}`);
  await tab.shows('.tile').toHaveLength(7);
  await retitle('Fetched');
  await button('Refresh').click();
  await tab.says('.tile h2', 'Fetched');
  await button('Arrange').click();
  await retitle('Theirs');
  await button('Widen').last().click();
  await tab.says('.toast', 'changed elsewhere');
  expect((await page.locator('.toast').boundingBox()).y).toBeLessThan(page.viewportSize().height);
  await tab.says('.tile h2', 'Theirs');

  await tab.visit('sources');
  await button('Change', tab.row('cn')).click();
  await admin.ok('PUT', 'sources/cn', { retain: '50y' });
  await button('Save').click();
  await tab.says('dialog .failure', 'changed elsewhere');
});

test('a failed save leaves no dashboard, and a blank title is refused', async () => {
  const before = await admin.get('dashboards');
  await tab.visit('reports?source=theirs&measure=sum');
  await button('Add to a dashboard').click();
  await tab.choose('Dashboard', 'A new dashboard…');
  await field('Dashboard title').fill('Sums');
  await button('Save').click();
  await tab.says('dialog .failure', 'of what?');
  await tab.visit('dashboards');
  await button('New dashboard').click();
  await field('Title').fill('  ');
  await button('Create').click();
  await tab.says('dialog .failure', 'cannot be blank');
  expect(await admin.get('dashboards')).toEqual(before);
});

test("an admin sees and revokes a user's tokens, and a new password says that they live on", async () => {
  const { secret } = await (await server.logIn('reader')).ok('POST', 'account/tokens', { label: 'nightly' });
  await tab.visit('users');
  await button('Set password').click();
  await field('Password').fill(PASSWORD);
  await button('Set').click();
  await tab.says('.toast', 'Still working: 1 API token');
  await button('Tokens', tab.row('reader')).click();
  await button('Revoke').click();
  await button('Revoke', tab.dialog).click();
  await tab.says('dialog h2', 'No API tokens');
  expect((await client(server.url, { authorization: `Bearer ${secret}` })('GET', 'sources')).status).toBe(401);
});

test('a change of role asks, and an admin who steps down leaves the users', async () => {
  await tab.visit('users');
  await button('Make an admin').press('Enter');
  await tab.focused().toBe('Cancel');
  await button('Make an admin', tab.dialog).click();
  await tab.shows('tbody td:nth-child(2)').toEqual(['Admin', 'Admin']);
  await button('End admin rights').first().click();
  await button('End admin rights', tab.dialog).click();
  await tab.shows('nav a').not.toContain('Users');
  await tab.says('main', 'Ask an admin');
  expect(tab.faults).toEqual([]);
});
