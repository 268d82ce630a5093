import stringWidth from 'string-width';
import { describe } from 'vitest';
import { tableDrawer } from '../../src/cli/terminal/table.ts';
import { awkwardText, seeded } from '../support/random.js';
import { test } from '../support/sandbox.js';

/** A script as it runs with a terminal of 80 columns for its output. */
const onTerminal = (script) =>
  `NO_COLOR=1 python3 -c 'import pty, sys; pty.spawn(["sh", "-c", sys.argv[1]])' 'stty cols 80 rows 24; ${script}'`;

test('a table fits any width, a row to a line, with no control character of the log', async ({ expect }) => {
  const draw = await tableDrawer();
  const dice = seeded(1);
  for (let run = 0; run < 100; run++) {
    const width = 20 + dice.below(100);
    const row = () => [awkwardText(dice, 60), `${dice.below(1e6)}`, `${dice.random()}`, `${awkwardText(dice)}\n`];
    const rows = [row(), ...dice.times(5, row)];
    const text = draw(['名前', 'count', 'v_sum', 'b'], rows, {
      width,
      bar: 'count',
      families: ['v'],
      spare: ['v_sum'],
    });
    const lines = text
      .replace(/\x1b\[\d+m/g, '')
      .trimEnd()
      .split('\n');
    expect(Math.max(...lines.map((line) => stringWidth(line)))).toBeLessThanOrEqual(width);
    expect(lines.length).toBeLessThanOrEqual(rows.length + 3);
    expect(lines.join('')).not.toMatch(/[\x00-\x1f\x7f]/);
  }
});

describe.concurrent('summaries', () => {
  test('draw a histogram over time on a terminal, with its empty windows', async ({ box, expect }) => {
    box.write(
      'a.log',
      ['10:00:01', '10:00:02', '10:02:00', '11:00:00'].map((time) => `2026-01-01 ${time} INFO a`),
    );
    const { stdout } = await box.sh(onTerminal('logkit stats --window 1m a.log'));
    expect(stdout.trimEnd().split('\r\n')).toEqual([
      'time              count',
      `2026-01-01 10:00      2  ${'█'.repeat(40)}`,
      '2026-01-01 10:01      0',
      `2026-01-01 10:02      1  ${'█'.repeat(20)}`,
      '⋮',
      `2026-01-01 11:00      1  ${'█'.repeat(20)}`,
    ]);
  });

  test('redraw on a terminal while the input goes on', async ({ box, expect }) => {
    const feed = 'echo k=转账; until [ -e go ]; do sleep 0.1; done; echo k=转账; until [ -e stop ]; do sleep 0.1; done';
    const job = box.start(onTerminal(`(${feed}) | logkit stats --by k`));
    await expect.poll(() => job.stdout).toMatch(/转账 +1 /);
    box.write('go', '');
    await expect.poll(() => job.stdout).toMatch(/\x1b\[J.*转账 +2 /s);
    box.write('stop', '');
    expect((await job.ended).stdout).toMatch(/转账 +2 +█+\r\n$/);
  });

  test('give CSV that no spreadsheet runs, with a header even for no rows', async ({ box, expect }) => {
    const records = ['{"s":"a;=1+1"}', '{"s":"＠x"}', '{"s":"\\t-2+3"}'];
    const { stdout } = await box.sh('logkit stats --by s --sort s --output csv', records);
    expect(stdout).toBe(`s,count\n"'\t-2+3",1\n"a;=1+1",1\n'＠x,1\n`);
    expect((await box.sh('logkit stats --by s --window 1m --output csv')).stdout).toBe('time,s,count\n');
  });
});
