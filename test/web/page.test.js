import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect } from 'vitest';
import { makeLogs, PASSWORD, startServer } from '../server/support.js';
import { must, test } from '../support/sandbox.js';
import { launch, openPage } from './browser.js';
import { PATIENT } from './tab.js';

const MARKUP = '<script>alert(1)</script><img src=x onerror=alert(2)>';
const now = (text) => `${new Date().toISOString()} ${text}`;

let browser;
beforeAll(async () => {
  browser = await launch();
});
afterAll(() => browser.close());

test('from the set-up link to a user who may see one source', async ({ box }) => {
  box.write('logs/app.log', [
    now('INFO started'),
    now('ERROR declined\n\tat Ledger.write(Ledger.java:7)'),
    now('INFO ready'),
  ]);
  await must(box, `${makeLogs('access', 2000)} && logkit to-store --store store --source web made/*/access.log`);
  const server = await startServer(box, '--allow-path logs');
  const { page, faults, button, field } = await openPage(browser, server.url);
  const shows = (selector) => expect.poll(() => page.locator(selector).allTextContents(), PATIENT);
  const visit = (name) => page.getByRole('navigation').getByRole('link', { name }).click();
  const choose = (label, option) => page.getByRole('combobox', { name: label, exact: true }).selectOption(option);
  const dialog = page.getByRole('dialog');
  const filter = async (text) => {
    await field('Filter').fill(text);
    await field('Filter').press('Enter');
  };

  // Set up, and add a source.
  await page.goto(await server.setupLink());
  await field('Name').fill('admin');
  await field('Password').fill(PASSWORD);
  await button('Set up').click();
  await button('Add a source').click();
  await field('Name').fill('app');
  await field('Glob').fill(box.path('logs/*.log'));
  await button('Preview').click();
  await shows('.preview .level').toEqual(['INFO', 'ERROR', 'INFO']);
  await button('Add').click();
  await page.getByRole('link', { name: 'app', exact: true }).click();

  // New lines arrive, and stay text.
  await button('Live').click();
  await shows('.row').toHaveLength(3);
  await page.locator('.row').first().click();
  await button('Held while you read. Show the newest').click();
  box.append('logs/app.log', [now(`WARN ${MARKUP}`), '=cmd()']);
  await shows('.row:first-child .text').toEqual([`2 lines${MARKUP}`]);
  box.write('logs/sheet.log', ['=cmd()']);
  await shows('.row:first-child .text').toEqual(['=cmd()']);
  await button('Live').click();
  const [download] = await Promise.all([page.waitForEvent('download'), button('Export CSV').click()]);
  expect(readFileSync(await download.path(), 'utf8')).toContain(",'=cmd(),");

  // Search, with completion and an error in place; open a row.
  await field('Filter').pressSequentially('lev');
  await page.getByRole('option', { name: 'level=' }).waitFor();
  await field('Filter').press('Tab');
  await page.getByRole('option', { name: 'ERROR' }).click();
  await field('Filter').press('Enter');
  await shows('.row').toHaveLength(1);
  await page.locator('.row').click();
  await shows('.detail dd').toContainEqual(expect.stringContaining('Ledger.java:7'));
  await button('Neighbours').click();
  await shows('.neighbours .level').toEqual(['INFO', 'ERROR', 'INFO', 'WARN']);
  await filter('level=ERROR and (');
  await shows('.fault mark').toHaveLength(1);

  // The numbers are those of the pipeline that is shown, and the view is in the URL.
  const agrees = () =>
    expect
      .poll(async () => {
        const [shown, command] = await Promise.all(
          ['.histogram b', '.prompt code'].map((part) => page.textContent(part)),
        );
        return shown.replace(/\D/g, '') === (await must(box, `${command} --count`)).stdout.trim();
      }, PATIENT)
      .toBe(true);
  await filter('');
  await choose('Source', 'web');
  await button('Search all time').click();
  await shows('.histogram b').toEqual(['2,000 events']);
  await expect.poll(() => page.locator('.row').count(), PATIENT).toBeGreaterThanOrEqual(100);
  const rows = await page.locator('.row').count();
  await button('Show older events').click();
  await shows('.row').toHaveLength(rows + 100);
  await page.locator('.bars canvas').waitFor();
  const { x, y, width } = await page.locator('.bars').boundingBox();
  await page.mouse.move(x + width * 0.3, y + 50);
  await page.mouse.down();
  await page.mouse.move(x + width * 0.6, y + 50);
  await page.mouse.up();
  await shows('.prompt code').toEqual([expect.stringContaining('--until 2026-01-01T00:00:0')]);
  await page.getByRole('region', { name: 'Explanation' }).waitFor();
  await button('Close the explanation').click();
  await agrees();
  await page
    .locator('.fields details:has(summary span:text-is("status"))')
    .evaluate((details) => details.toggleAttribute('open', true));
  await button('Without status 200').click();
  await shows('.prompt code').toEqual([expect.stringContaining("'status!=200'")]);
  await page.reload();
  expect(await field('Filter').inputValue()).toBe('status!=200');
  await agrees();
  await button('Patterns').click();
  await shows('.pattern').not.toHaveLength(0);

  // Every kind of chart draws, and each differently.
  await visit('Reports');
  await field('Group by').fill('status');
  await field('Group by').press('Tab');
  await choose('Per', 'whole range');
  await shows('.prompt code').toEqual([expect.stringMatching(/--by status --top 10$/)]);
  const pictures = new Set();
  for (const [name, kind] of Object.entries({ Bars: 'bar', Lines: 'line', Pie: 'pie', Scatter: 'scatter' })) {
    await button(name).click();
    const canvas = page
      .getByRole('application', { name: `${kind} chart` })
      .locator('canvas')
      .first();
    const drawn = async () => pictures.add(await canvas.evaluate((element) => element.toDataURL())).size;
    const before = pictures.size;
    await expect.poll(drawn, PATIENT).toBeGreaterThan(before);
  }
  await button('Table').click();
  const { records } = await must(box, await page.textContent('.prompt code'));
  await shows('.figure td').toEqual(records.flatMap(({ status, count }) => [`${status}`, `${count}`]));

  // A dashboard with a report on each source.
  await button('Add to a dashboard').click();
  await field('Dashboard title').fill(`Night shift ${MARKUP}`);
  await button('Save').click();
  await page.getByRole('link', { name: 'Add a report' }).click();
  await field('Group by').fill('message');
  await field('Group by').press('Tab');
  await page.getByRole('application', { name: 'by message' }).locator('canvas').first().hover();
  await button('Add to a dashboard').click();
  await button('Save').click();
  await button('Arrange').click();
  await button('Move later').first().click();
  await shows('.tile h2').toEqual(['Events by message per minute', 'Events by status']);
  await page.getByRole('link', { name: 'Edit' }).first().click();
  await button('Save changes').click();
  await field('Report title').fill('Messages');
  await button('Save').click();
  await shows('.tile header h2').toEqual(['Messages', 'Events by status']);
  await visit('Dashboards');
  await shows('td').toEqual([`Night shift ${MARKUP}`, '2', 'admin', expect.stringMatching(/^\d{4}-/)]);

  // A user with one source.
  await visit('Users');
  await button('Add a user').click();
  await field('Name').fill('support');
  await field('Password').fill(PASSWORD);
  await button('Add', dialog).click();
  await choose('app', 'View');
  await choose(`Night shift ${MARKUP}`, 'View');
  await button('Change 2 rights').click();
  await shows('td').toContain('1 source, 1 dashboard');
  await visit('Search');
  await button('Log out').click();
  await field('Name').fill('support');
  await field('Password').fill(PASSWORD);
  await button('Log in').click();
  await shows('[aria-label=Source] option').toEqual(['app']);
  await shows('nav a').not.toContain('Users');
  await visit('Dashboards');
  await page.getByRole('link', { name: 'Night shift' }).click();
  await shows('.tile h2').toEqual(['Messages', 'Not shown']);
  await page.goto(`${server.url}#/search?source=web&since=all`);
  await shows('.scroll .failure').toEqual([expect.stringContaining('You may not view this source')]);
  expect(faults).toEqual([]);
}, 400_000);
