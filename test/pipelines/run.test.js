import { describe } from 'vitest';
import { Report } from '../../src/base/report.ts';
import { loadAllCommands, loadCommand } from '../../src/cli/registry.ts';
import { runCommands } from '../../src/pipelines/run/builder.ts';
import { Batch } from '../../src/records/batch.ts';
import { audit, INTACT, killWhen, MERGE, noted, traces } from '../support/killing.js';
import { numbered, test } from '../support/sandbox.js';

const RECORDS = numbered(1, 30).map((_, n) => `{"message":"m ${n}","n":${n},"k":"${n % 3}","id":9007199254740993}`);

describe.concurrent('run', () => {
  test.for([
    ['tail --once a.json', 'annotate --set x=1', 'filter "m 1"'],
    ["filter 'n>3' a.json", 'stats --by k', 'filter k=1'],
    ["format '{k} {n}' a.json", "filter -F '1 '", 'annotate --set a=b'],
    ["filter 'n>3'", 'filter -c k=1', 'annotate --set a=b'],
    ['annotate --set a=b', 'annotate --raw --set c=d'],
    ['tail --once --state s$RUN --no-confirm a.json', 'replace m M'],
    ['annotate --set a=b', 'filter n=2 *.json'],
    ['filter n=2', 'to-exec -- cat', `annotate --set "home=\${NONE:-x y}"`],
    ['filter k=2', 'buffer q', "format '{n}'"],
  ])('gives what the shell gives for %s | %s', async (stages, { box, expect }) => {
    box.write('a.json', RECORDS);
    const shell = await box.sh(`RUN=1; (${stages.map((stage) => `logkit ${stage}`).join(' | ')}) < a.json`);
    box.write('pipeline', stages.join(' | '));
    const run = await box.sh('RUN=2 logkit run -f pipeline < a.json');
    expect([run.status, run.stdout], run.stderr).toEqual([0, shell.stdout]);
    expect(run.stdout).not.toBe('');
  });

  test('reads a file with comments, continued lines, CRLF and a BOM', async ({ box, expect }) => {
    const lines = ['\ufeff#!/bin/sh', '', 'logkit filter \\', "  'n>=29' | # the last", '  # next', " format '#{n}'"];
    box.write('pipeline', `${lines.join('\r\n')}\r\n`);
    expect(await box.sh('logkit run -f pipeline', RECORDS)).toMatchObject({ status: 0, stdout: '#29\n' });
  });

  test.for([
    ['tail a | grep x', 'Only logkit commands'],
    ['filter n>3', 'redirect'],
    ['tail a; tail b', 'only one pipeline'],
    ['tail a && tail b', 'needs a shell'],
    ['tail $(ls)', 'needs a shell'],
    ['tail $UNSET', 'UNSET is not set'],
    ['tail $HOME\\\na', 'runs on into the next line'],
    ['tail "a', 'line 1'],
    ['tail a | status', 'cannot be part'],
    ['tail a | merge-lines --timeout x', 'merge-lines: --timeout'],
    ['# nothing', 'holds no command'],
  ])('refuses %s', async ([pipeline, words], { box, expect }) => {
    expect(await box.sh(`logkit run '${pipeline}'`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(words),
    });
  });

  test.for([
    ['filter --exit-status none | annotate --set a=b', 1],
    ['filter --exit-status none | format | annotate --set a=b', 1],
    ['filter x missing | format | annotate --set a=b', 2],
  ])('has the worst status of %s', async ([pipeline, status], { box, expect }) => {
    expect((await box.sh(`logkit run '${pipeline}'`, RECORDS)).status).toBe(status);
  });

  test('stops the second process with the first', async ({ box, expect }) => {
    box.write('a.log', ['one']);
    const job = box.start(noted('run', `run "tail --state s a.log | format '{message}' | annotate --set a=b"`));
    await killWhen(box, 'run', () => job.stdout !== '', 'SIGTERM');
    expect(await job.ended).toMatchObject({ status: 0, messages: ['one'], stderr: '' });
  });

  test('loses and splits nothing when killed', async ({ box, expect }) => {
    const events = traces(60_000);
    box.write('a.log', events);
    const pipeline = (flags) => `run "tail ${flags} --state s a.log | ${MERGE} | buffer q | to-file out"`;
    const job = box.start(noted('run', pipeline('')));
    await killWhen(box, 'run', () => box.read('out') !== '');
    await job.ended;
    expect((await box.sh(`logkit ${pipeline('--once')}`)).status).toBe(0);
    expect(audit(box, ['out'], events)).toEqual(INTACT);
  });

  test("runs word lists between a caller's source and sink", async ({ expect }) => {
    let output = '';
    const composition = {
      commands: { load: loadCommand, all: loadAllCommands },
      report: new Report('test'),
      terminal: false,
      stop: new AbortController().signal,
      source: { run: (emit) => emit(Batch.of(RECORDS)) },
      sink: {
        write(batch) {
          output += batch.bytes;
        },
        async flush() {},
      },
    };
    await runCommands([['filter', 'n=7']], composition);
    expect(output).toBe(`${RECORDS[7]}\n`);
  });
});
