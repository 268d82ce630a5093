// What a command costs on one line of input, beside Node doing nothing.
import { execFileSync } from 'node:child_process';
import { ENV, median, ROOT } from '../support/measure.js';

const COMMANDS = [
  'filter level=ERROR',
  'stats --by level',
  'stats --of ms',
  'parse',
  'merge-lines',
  'annotate-host',
  'format',
];
const input = '2026-01-01 10:00:00,123 ERROR [main] Ledger - failed ms=12\n';

export default function start({ runs }) {
  const lines = [['-e', '0'], ...COMMANDS.map((command) => [`${ROOT}/bin/logkit`, ...command.split(' ')])];
  const times = lines.map(() => []);
  for (let run = 0; run < 7 * runs; run++) {
    for (const [at, args] of lines.entries()) {
      const startedAt = performance.now();
      execFileSync(process.execPath, args, { input, env: ENV });
      times[at].push(performance.now() - startedAt);
    }
  }
  const [bare, ...others] = times.map(median);
  console.log(`\nOn one line of input, where node -e 0 takes ${bare.toFixed(0)} ms\n\n| | ms more |\n|---|---|`);
  for (const [at, command] of COMMANDS.entries()) console.log(`| ${command} | ${(others[at] - bare).toFixed(0)} |`);
}
