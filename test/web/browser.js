import { chromium } from 'playwright-core';
import { program } from '../../scripts/services/toolbox.js';

const QUIET = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

export const launch = () =>
  chromium.launch({ executablePath: program('chromium', { debian: 'chromium' }), args: QUIET });

/** A page with no cookies. `faults` gathers script errors, policy violations, dialogs and requests to other places. */
export async function openPage(browser, origin, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, timezoneId: 'UTC', ...options });
  const faults = [];
  page.setDefaultTimeout(40_000);
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('dialog', (dialog) => faults.push(`dialog: ${dialog.message()}`));
  page.on('console', (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
  page.on('request', (request) => !request.url().startsWith(origin) && faults.push(request.url()));
  const button = (name, within = page) => within.getByRole('button', { name, exact: true });
  const field = (label) => page.getByLabel(new RegExp(`^${label}`)).last();
  return { page, faults, button, field };
}
