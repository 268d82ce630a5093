import { describe } from 'vitest';
import { test } from '../support/sandbox.js';

const TAIL = "logkit tail --state s 'logs/*.log'";

describe.concurrent('a pipeline whose output is among its inputs', () => {
  test.for([
    `${TAIL} | logkit to-file logs/out.log`,
    `${TAIL} | logkit to-file 'logs/{absent|out}.log' --value '{message}'`,
    `${TAIL} | logkit to-file '{absent}' --dead-letter logs/out.log`,
    "logkit tail 'logs/*.log' | logkit format '{message}' > logs/out.log",
    `logkit run "${TAIL} | annotate --drop @id | format '{message}' | to-file logs/out.log"`,
  ])('writes each line once: %s', async (line, { box, expect }) => {
    box.write('logs/a.log', ['one']);
    const job = box.start(line);
    await expect.poll(() => job.stderr).toContain('both an input and an output');
    box.append('logs/a.log', ['two']);
    await expect.poll(() => box.read('logs/out.log')).toContain('two');
    await job.kill('SIGTERM');
    expect(box.read('logs/out.log').split('\n')).toHaveLength(3);
  });

  test('does not read the files of a buffer or a store', async ({ box, expect }) => {
    box.write('logs/a.log', ['2026-01-01 10:00:00 one']);
    await box.sh('logkit to-store --store logs/store logs/a.log; logkit buffer logs/queue < logs/a.log | head -0');
    const { records } = await box.sh("logkit tail --once 'logs/**'");
    expect(records.map(({ file }) => file)).toEqual([box.path('logs/a.log')]);
  });
});

describe.concurrent('text on its way to a sink', () => {
  const stages = (program) =>
    `logkit tail --once --state s a.log | logkit format '<{message}>' | logkit to-exec -- ${program}`;
  test.for([
    ['the shell', stages],
    ['run', (program) => `logkit run "${stages(program)}"`],
  ])('is not confirmed before that sink has it, under %s', async ([, line], { box, expect }) => {
    box.write('a.log', ['one', 'two']);
    expect((await box.sh(line('false'))).status).toBe(2);
    for (let runs = 0; runs < 2; runs++) expect((await box.sh(line('tee -a out'))).status).toBe(0);
    expect(box.messages('out')).toEqual(['<one>', '<two>']);
  });
});
