// Runs every example of the man pages, the README and the docs.
import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll } from 'vitest';
import { start } from '../../scripts/services/kafka.js';
import { loadAllCommands } from '../../src/cli/registry.ts';
import { EXAMPLE_FILES, examplesIn } from '../support/examples.js';
import { ROOT, sleep, test } from '../support/sandbox.js';

const pages = [
  'README.md',
  ...readdirSync(`${ROOT}/docs`)
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const lines = new Set([
  ...(await loadAllCommands()).flatMap(({ examples }) => examples.map(([, line]) => line)),
  ...pages.flatMap((page) => examplesIn(readFileSync(`${ROOT}/${page}`, 'utf8'))),
]);

const needs = await Promise.all(
  readdirSync(`${ROOT}/test/support/example-needs`)
    .filter((name) => name.endsWith('.js'))
    .map((name) => import(`${ROOT}/test/support/example-needs/${name}`)),
);

/** An example that follows its input has no end of its own, and must stop cleanly. */
const FOLLOWS = /\b(tail|spool|from-kafka) (?!.*--once)|logkit (from-avro|serve)|--follow|--restart/;

let kafka;
beforeAll(async () => {
  kafka = await start();
});
afterAll(() => Promise.all([kafka?.stop(), ...needs.map((need) => need.close?.())]));

test.concurrent.for([...lines])('%s', { timeout: 400_000 }, async (example, { box, expect }) => {
  box.env.LOGKIT_BROKERS = kafka.address;
  await box.sh(EXAMPLE_FILES);
  let line = example;
  for (const { matches, prepare } of needs) if (matches.test(example)) line = (await prepare(box, line)) ?? line;
  const job = box.start(`trap : TERM; ${line}`, '');
  await (FOLLOWS.test(line) ? Promise.race([job.ended, sleep(10_000)]) : job.ended);
  const { status, stderr } = await job.kill('SIGTERM');
  expect(status, stderr).toBe(0);
  expect(stderr).not.toMatch(/no record has|matched no line|no file matches/);
});

test.concurrent.for(['', 'kafka'])('the demo runs: %s', async (kind, { box, expect }) => {
  box.env.LOGKIT_BROKERS = kafka.address;
  expect(await box.sh(`sh ${ROOT}/scripts/demo.sh ${kind}`)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('0 B behind'),
  });
});
