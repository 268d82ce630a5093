import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // The tests of the slowest services run apart, as `npm run test:slow`.
    include: [process.env.SLOW ? 'test/slow/**/*.test.js' : 'test/**/*.test.{js,ts}'],
    exclude: process.env.SLOW ? [] : ['test/slow/**'],
    globalSetup: 'test/support/setup.js',
    testTimeout: process.env.SLOW ? 300_000 : 90_000,
    hookTimeout: 600_000,
    // Most tests wait on child processes, so more of them run than there are cores.
    maxWorkers: 3,
    maxConcurrency: 3,
    expect: { requireAssertions: true, poll: { timeout: process.env.SLOW ? 90_000 : 30_000, interval: 50 } },
  },
});
