// A logged-in tab of the page, and the ways in which tests use it.
import { expect } from 'vitest';
import { PASSWORD } from '../server/support.js';
import { openPage } from './browser.js';

export const PATIENT = { timeout: 40_000, interval: 200 };

export const number = (text) => Number(text.replaceAll(',', ''));

export async function openTab(browser, server, timezoneId, name = 'admin') {
  const opened = await openPage(browser, server.url, { timezoneId });
  const { page, button, field } = opened;
  const tab = {
    ...opened,
    dialog: page.getByRole('dialog').last(),
    shows: (selector) => expect.poll(() => page.locator(selector).allTextContents(), PATIENT),
    says: (selector, text) => tab.shows(selector).toContainEqual(expect.stringContaining(text)),
    counts: (events) =>
      tab
        .shows('.histogram[aria-busy=false] b')
        .toEqual([`${events.toLocaleString('en')} event${events === 1 ? '' : 's'}`]),
    focused: () => expect.poll(() => page.evaluate(() => document.activeElement.textContent), PATIENT),
    choose: (label, option) => page.getByRole('combobox', { name: label, exact: true }).selectOption(option),
    row: (text) => page.getByRole('row').filter({ has: page.getByText(text, { exact: true }) }),

    async logIn(typed) {
      await field('Name').fill(typed);
      await field('Password').fill(PASSWORD);
      await button('Log in').click();
      await button('Log out').waitFor();
    },

    /** Nothing of the view before is left on show. */
    async visit(place) {
      await page.goto(`${server.url}#/nowhere`);
      await page.getByRole('heading', { name: 'There is no such page' }).waitFor();
      await page.goto(`${server.url}#/${place}`);
    },

    async filter(text) {
      await field('Filter').fill(text);
      await field('Filter').press('Enter');
    },

    /** What the chart says of each of its figures, found by keyboard. */
    async readChart() {
      await page.locator('.chart canvas').first().waitFor();
      return page.locator('.chart').evaluate(async (chart) => {
        const said = [];
        for (let key = 'Home'; ; key = 'ArrowDown') {
          chart.dispatchEvent(new KeyboardEvent('keydown', { key }));
          await new Promise((resolve) => setTimeout(resolve));
          const text = chart.querySelector('.readout').textContent;
          if (text === said.at(-1)) return said;
          if (text) said.push(text);
        }
      });
    },

    /** Clicks the chart where `places`, as parts of its size, first meet a figure, and checks the events that open. */
    async clickFigure(places) {
      const { x, y, width, height } = await page.locator('.chart').boundingBox();
      for (const [across, down] of places) {
        await page.mouse.move(x + across * width, y + down * height);
        const [, events] = /([\d,]+) events?/.exec(await page.locator('.readout').textContent()) ?? [];
        if (!events || events === '0') continue;
        await page.mouse.down();
        await page.mouse.up();
        return tab.counts(number(events));
      }
      throw new Error('no figure is there');
    },
  };
  await page.goto(`${server.url}#/nowhere`);
  await tab.logIn(name);
  return tab;
}
