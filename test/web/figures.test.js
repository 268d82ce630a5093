// The server is in UTC. The browser is not.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { awkwardLog } from '../server/figures.js';
import { startServer } from '../server/support.js';
import { must, Sandbox } from '../support/sandbox.js';
import { launch } from './browser.js';
import { number, openTab } from './tab.js';

const ZONE = 'Asia/Kathmandu';
const box = new Sandbox();
const { lines } = awkwardLog(Date.now());
let browser, admin, page, faults, button, field, shows, counts, focused, visit, readChart, clickFigure;

const local = (time) => new Date(time).toLocaleString('sv-SE', { timeZone: ZONE });
const stats = async (flags) => (await must(box, `logkit stats --tz ${ZONE} ${flags} app.json`)).records;
const along = (down) => Array.from({ length: 40 }, (_, at) => [0.3 + at / 60, down]);

beforeAll(async () => {
  box.write('app.json', lines);
  await must(box, 'mkdir logs; logkit to-store --store store --source app app.json');
  const server = await startServer(box, '--allow-path logs');
  [browser, admin] = await Promise.all([launch(), server.setUp()]);
  ({ page, faults, button, field, shows, counts, focused, visit, readChart, clickFigure } = await openTab(
    browser,
    server,
    ZONE,
  ));
});
afterAll(() => Promise.all([browser.close(), box.close()]));

test.each(['bar', 'line', 'scatter'])(
  'a %s chart has the figures of stats, and a click opens as many',
  async (kind) => {
    await visit(`reports?since=1d&window=1h&by=version&measure=p99&of=ms&chart=${kind}`);
    const wanted = (await stats('--window 1h --by version --of ms')).map(
      ({ time, version, count, ms_p99 }) =>
        `${local(time).slice(0, 16)} · ${version ?? '(none)'}\np99 of ms: ${ms_p99}\n${count} event${count === 1 ? '' : 's'}`,
    );
    expect((await readChart()).sort()).toEqual(wanted.sort());
    await clickFigure(along(0.7).map(([across, down]) => [across + 0.3, down]));
  },
);

test("a pie's shares are of all events, and the other slice opens the rest", async () => {
  await visit('reports?since=1d&by=path&top=3&chart=pie');
  const top = (await stats('--by path --top 3')).map(({ path, count }) => [path, count]);
  const slices = [...top, ['(other)', top.reduce((rest, [, count]) => rest - count, lines.length)]];
  const said = (await readChart()).map((text) => text.split('\n'));
  expect(said.map(([name, events]) => [name, Number.parseInt(events, 10)])).toEqual(slices);
  for (const [at, [, , share]] of said.entries())
    expect(Number.parseFloat(share)).toBeCloseTo((100 * slices[at][1]) / lines.length, 0);
  await clickFigure(along(0.5));
  await visit('reports?since=1d&by=path&top=3&chart=pie&measure=sum&of=delta');
  await shows('.figure .notice').toEqual([expect.stringContaining('(none) (-36)')]);
});

test("a table is cut and labelled in the page's zone, which the URL carries, and a row opens its events", async () => {
  await visit('reports?since=all&window=1d&chart=table');
  const rows = await stats('--window 1d');
  await shows('.figure td').toEqual(rows.flatMap(({ time, count }) => [local(time).slice(0, 10), `${count}`]));
  expect(page.url()).toMatch(/source=app&tz=Asia%2FKat/);
  await page.locator('.figure tbody tr').first().click();
  await counts(rows[0].count);
});

test('a bar, a pattern and a finding open their events, and a drag explains', async () => {
  await visit('search?since=12h');
  await page.locator('.chart canvas').first().waitFor();
  await clickFigure(along(0.5));

  await visit('search?since=12h&tab=patterns');
  await page.getByRole('button', { name: 'Payment <*> authorized', exact: true }).click();
  await counts(180);

  await visit('search?since=12h');
  const bars = await readChart();
  const spike = bars.flatMap((text, at) => (number(/(\d+) event/.exec(text)[1]) > 55 ? at : []));
  await page.locator('.chart').press('Home');
  for (let at = 0; at < spike.at(-1); at++)
    await page.keyboard.press(at < spike[0] ? 'ArrowRight' : 'Shift+ArrowRight');
  await page.keyboard.press('Enter');
  await counts(273);
  await button('path=/burst').click();
  await counts(200);
});

test('a retention asks before it deletes, and Enter alone does not confirm it', async () => {
  await admin.ok('POST', 'sources?join=true', { name: 'app', kind: 'files', from: box.path('logs/*.log') });
  await visit('sources');
  await button('Change').click();
  await field('Keep for').fill('1h');
  await field('Keep for').press('Enter');
  await button(`Delete ${lines.length} events`).waitFor();
  await focused().toBe('Cancel');
  await page.keyboard.press('Enter');
  await button(`Delete ${lines.length} events`).waitFor({ state: 'detached' });
  await page.keyboard.press('Escape');
  await focused().toBe('Change');
  expect((await admin.get('sources')).sources[0].intake.retain).toBeUndefined();
  expect(faults).toEqual([]);
});
