// The server is in UTC, and the browser in Los Angeles.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { awkwardLog } from '../../server/figures.js';
import { startServer } from '../../server/support.js';
import { must, Sandbox } from '../../support/sandbox.js';
import { launch } from '../../web/browser.js';
import { openTab, PATIENT } from '../../web/tab.js';

const ZONE = 'America/Los_Angeles';
const box = new Sandbox();
const ago = (minutes) => new Date(Date.now() - minutes * 60_000).toISOString();
let browser, admin, tab;

beforeAll(async () => {
  box.write('app', awkwardLog(Date.now()).lines);
  box.write('plain', ['2026-01-01 03:00:00 INFO a', '2026-03-02 12:00:00 INFO b', '2026-05-01 06:59:00 INFO c']);
  box.write(
    'job',
    [5, 10, 15, 20].map((minutes) => `${ago(minutes)} INFO done ms=${minutes}`),
  );
  const served = (n) => ({ time: ago(n), level: 'info', message: 'request served', n });
  const failed = { time: ago(1), level: 'error', message: 'failed', stack: 'Traceback:\n  File "a.py", line 1' };
  box.write(
    'logs/api.json',
    [served(4), served(3), served(2), failed].map((event) => JSON.stringify(event)),
  );
  await must(box, 'for name in app plain job; do logkit to-store --store store --source $name $name; done');
  const server = await startServer(box, '--allow-path logs');
  [browser, admin] = await Promise.all([launch(), server.setUp()]);
  await admin.ok('POST', 'sources', { name: 'tailed', kind: 'files', from: box.path('logs/*.json') });
  tab = await openTab(browser, server, ZONE);
});
afterAll(() => Promise.all([browser.close(), box.close()]));

test("calendar windows are cut and labelled in the page's zone, and a stored time is the same in any", async () => {
  const labels = {
    '1y': ['2025', '2026'],
    '1mo': ['2025-12', '2026-03', '2026-04'],
    '1w': ['2025-12-29', '2026-03-02', '2026-04-27'],
    '1d': ['2025-12-31', '2026-03-02', '2026-04-30'],
  };
  for (const [window, wanted] of Object.entries(labels)) {
    await tab.visit(`reports?source=plain&since=all&window=${window}&chart=table`);
    await tab.shows('.figure td:first-child').toEqual(wanted);
  }
  for (const [tz, time] of Object.entries({ 'Europe/Berlin': '08:59', 'America/New_York': '02:59' })) {
    await tab.visit(`search?source=plain&since=all&q=time>=2026-03-02T11:00:00Z&tz=${tz}`);
    await tab.counts(2);
    await tab.shows('.row:first-child time').toEqual([`2026-05-01 ${time}:00.000`]);
  }
});

test('a group of the top has its true figure in every window, and silence is zeros up to now', async () => {
  await tab.visit('reports?source=app&since=12h&window=1h&by=path&top=3&chart=line');
  const steady = (await tab.readChart()).filter((text) => text.includes('/steady'));
  expect(steady.map((text) => text.split('\n')[1])).toEqual(Array(6).fill('30 events'));
  await tab.visit('search?source=app&since=12h');
  expect((await tab.readChart()).slice(-12).map((text) => text.split('\n')[1])).toEqual(Array(12).fill('0 events'));
});

test('a line draws a figure that has a gap on both sides', async () => {
  await tab.visit('reports?source=job&since=1h&window=1m&measure=p99&of=ms&chart=line');
  const blueSpots = (canvas) => {
    const { data, width } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    const columns = new Set();
    for (let at = 0; at < data.length; at += 4) if (data[at + 2] - data[at] > 120) columns.add((at / 4) % width);
    return [...columns].filter((x) => !columns.has(x - 1)).length;
  };
  await expect.poll(() => tab.page.locator('.chart canvas').first().evaluate(blueSpots), PATIENT).toBe(4);
});

test('a tailed JSON log has the patterns, the message and the trace of the file', async () => {
  await expect.poll(async () => (await admin.get('sources/tailed/events')).events, PATIENT).toHaveLength(4);
  const patterns = async (command) => (await must(box, command)).records.map(({ pattern }) => pattern);
  const wanted = await patterns('logkit patterns logs/api.json');
  await tab.visit('search?source=tailed&since=1d&tab=patterns');
  await tab.shows('.pattern button').toEqual(wanted);
  expect(await patterns(await tab.page.textContent('.prompt code'))).toEqual(wanted);
  await tab.button('Events').click();
  await tab.page.locator('.row').first().click();
  await tab.shows('.detail dd').toContain('Traceback:\n  File "a.py", line 1');
  await tab.filter('message="request served"');
  await tab.counts(3);
});

test('a click on the text 1.10 does not find 1.1', async () => {
  await tab.visit('search?source=app&since=1d&q=path=/steady');
  await tab.button('Only version 1.10').click();
  await tab.counts(90);
});

test('a title that was made from the question follows it', async () => {
  const report = { source: 'app', since: '1d', measure: 'p99', of: 'ms', chart: 'table' };
  const titles = ['p99 of ms', 'Latency'];
  const { id } = await admin.ok('POST', 'dashboards', {
    title: 'Night',
    reports: titles.map((title) => ({ ...report, title })),
  });
  await tab.visit(`dashboards/${id}`);
  for (const at of [0, 1]) {
    await tab.button('Arrange').click();
    await tab.page.getByRole('link', { name: 'Edit' }).nth(at).click();
    await tab.choose('Measure', 'min');
    await tab.says('.toolbar h2', at ? 'Latency' : 'Min');
    await tab.button('Save changes').click();
    await tab.button('Save').click();
  }
  await tab.shows('.tile header h2').toEqual(['Min of ms', 'Latency']);
});

test('an empty answer says why, and what is no number is not drawn', async () => {
  await tab.visit('search?source=plain&since=all&q=levle=INFO');
  await tab.says('.notice', 'Did you mean level?');
  await tab.filter('time>yesterdayish');
  await tab.says('.notice, .fault', 'yesterdayish');
  for (const [of, chart] of [
    ['path', 'pie'],
    ['absent', 'line'],
  ]) {
    await tab.visit(`reports?source=app&since=1d&measure=sum&of=${of}&chart=${chart}`);
    await tab.says('.figure h2', `No event has a number as ${of}`);
  }
  expect(tab.faults).toEqual([]);
});
