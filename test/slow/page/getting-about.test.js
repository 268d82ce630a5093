import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { startServer } from '../../server/support.js';
import { must, numbered, Sandbox } from '../../support/sandbox.js';
import { launch } from '../../web/browser.js';
import { openTab, PATIENT } from '../../web/tab.js';

const box = new Sandbox();
const stamped = (text, seconds = 0) => `${new Date(Date.now() - seconds * 1000).toISOString()} INFO ${text}`;
let browser, server, admin, tab, page, button, field;

const scrollTop = () => page.locator('.scroll').evaluate((list) => list.scrollTop);

beforeAll(async () => {
  box.write(
    'logs/app.log',
    numbered(1, 300).map((text, at) => stamped(`${text} n=${at % 3}`, 300 - at)),
  );
  box.write('other.log', [stamped('alone')]);
  await must(box, 'logkit to-store --store store --source other other.log');
  server = await startServer(box, '--allow-path logs');
  [browser, admin] = await Promise.all([launch(), server.setUp()]);
  await admin.ok('POST', 'sources', { name: 'app', kind: 'files', from: box.path('logs/*.log') });
  tab = await openTab(browser, server, 'Asia/Tokyo', 'admin ');
  ({ page, button, field } = tab);
  await vi.waitUntil(async () => (await admin.get('sources/app/histogram')).total === 300, PATIENT);
});
afterAll(() => Promise.all([browser.close(), box.close()]));

test('the URL names the source, headings stay, and a new search starts at the top', async () => {
  await tab.visit('search?since=1d');
  await tab.counts(300);
  expect(page.url()).toContain('source=app');
  await page.locator('.row').nth(90).scrollIntoViewIfNeeded();
  expect(await scrollTop()).toBeGreaterThan(0);
  const [heads, list] = await Promise.all(['.heads', '.scroll'].map((part) => page.locator(part).boundingBox()));
  expect(heads.y).toBeGreaterThanOrEqual(list.y);
  await tab.filter('n=1');
  await tab.counts(100);
  expect(await scrollTop()).toBe(0);
});

test('a typed filter is marked until it is applied, which a change of range does', async () => {
  await tab.visit('search?since=1d');
  await field('Filter').fill('n=2');
  await tab.shows('.unapplied').toHaveLength(1);
  await tab.choose('Time range', 'Last week');
  await tab.counts(100);
});

test('a neighbour opens, a long path shows its end, and a column stays in its source', async () => {
  await tab.visit('search?since=1d&columns=file');
  await page.locator('.row').nth(9).click();
  await button('Neighbours').click();
  await page.locator('.neighbours .row').first().click();
  await tab.says('.neighbours .detail', 'line 286');
  expect(
    await page
      .locator('.row .cut')
      .first()
      .evaluate((cut) => getComputedStyle(cut).direction),
  ).toBe('rtl');
  await button('Remove the column file').waitFor();
  await tab.choose('Source', 'other');
  await tab.counts(1);
  await tab.shows('.column').toEqual([]);
});

test('by keyboard the filter can be left, the results are near, and the histogram opens a bar', async () => {
  await tab.visit('search?since=1d');
  await tab.counts(300);
  await page.keyboard.press('/');
  await page.keyboard.type('lev');
  await page.getByRole('option', { name: 'level=' }).waitFor();
  await page.keyboard.press('Shift+Tab');
  expect(await field('Filter').inputValue()).toBe('lev');
  await page.reload();
  await page.locator('.chart canvas').first().waitFor();
  for (const key of ['Tab', 'Enter', 'ArrowDown']) await page.keyboard.press(key);
  await tab.focused().toContain('line 299');
  expect(await page.locator('.row summary[tabindex="0"]').count()).toBe(1);
  await page.locator('.chart').press('End');
  await page.keyboard.press('Enter');
  await expect.poll(() => page.url()).toContain('until=');
});

test('at 360 px nothing lies beside the screen', async () => {
  await page.setViewportSize({ width: 360, height: 740 });
  for (const [place, sign] of [
    ['sources', 'Pause'],
    ['users', 'Tokens'],
    ['search?since=1d', 'Show older events'],
  ]) {
    await tab.visit(place);
    await button(sign).waitFor();
    const beside = (all) =>
      all.filter((each) => each.getBoundingClientRect().right > 360).map((each) => each.outerHTML);
    expect(await page.locator('button, a, select, input').evaluateAll(beside)).toEqual([]);
  }
  await page.setViewportSize({ width: 1280, height: 800 });
});

test('Live holds still for an open event and for older ones, and pausing keeps the place', async () => {
  await tab.visit('search?since=1d&live=true');
  await page.locator('.row').first().click();
  await button('Held while you read. Show the newest').waitFor();
  box.append(
    'logs/app.log',
    numbered(1, 120, 'later').map((text) => stamped(text)),
  );
  await tab.counts(420);
  await tab.says('.detail', 'line 300');
  await button('Held while you read. Show the newest').click();
  await tab.says('.row:first-child', 'later 120');
  await button('Show older events').click();
  await tab.says('.row', 'line 250');
  const place = await scrollTop();
  await button('Live').click();
  await tab.shows('.held').toEqual([]);
  expect(await scrollTop()).toBe(place);

  await page.route('**/histogram?*', () => {});
  await tab.visit('search?since=1d&live=true');
  await button('Cancel').click();
  await tab.shows('.live[aria-pressed=false]').toHaveLength(1);
  await page.unrouteAll();
});

test('an empty export has its header, and a bad filter cannot be exported', async () => {
  await tab.visit('search?since=1d&q=nowhere');
  const [download] = await Promise.all([page.waitForEvent('download'), button('Export CSV').click()]);
  expect(download.suggestedFilename()).toBe('app.csv');
  expect(readFileSync(await download.path(), 'utf8')).toMatch(/^time,message/);
  await tab.filter('(');
  await expect.poll(() => button('Export CSV').isDisabled(), PATIENT).toBe(true);
});

test('an ended session leads to the login with no error, from an export and from Log out', async () => {
  for (const name of ['Export CSV', 'Log out']) {
    await tab.visit('search?source=other&since=1d');
    await tab.counts(1);
    await page.waitForLoadState('networkidle');
    await page.context().clearCookies();
    await button(name).click();
    await button('Log in').waitFor();
    await tab.logIn('admin');
    await tab.shows('.failure').toEqual([]);
  }
  await button('Log out').click();
  await button('Log in').waitFor();
  await page.goto(await server.setupLink());
  await tab.says('.login p', 'has been used');
  expect(tab.faults).toEqual([]);
});
