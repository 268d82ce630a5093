import { readFileSync, statSync } from 'node:fs';
import { Trouble } from '../base/errors.ts';
import { MiB } from '../base/units.ts';
import { defineCommand, nonEmpty, value } from '../cli/declaration.ts';

export default defineCommand({
  name: 'run',
  kind: 'operation',
  summary: 'run a pipeline of logkit commands in one process',
  description: `
Runs logkit commands joined by |, with the output that the shell would give, in one process and with one exit status.
That suits systemd and small hosts. The word logkit before each command is optional.

Quotes, comments, continued lines, ~, unquoted globs, $NAME and \${NAME:-default} work as in the shell; a variable that
is not set is an error. Other programs, redirections and the rest of the shell's syntax are refused.`,
  args: [{ name: '[PIPELINE]', help: 'the pipeline, quoted as one argument' }],
  flags: { file: value('FILE', 'read the pipeline from FILE', nonEmpty, { short: 'f' }) },
  examples: [
    ['Ship in one process', `logkit run "tail --state app.state 'logs/*/app.log' | merge-lines | to-kafka"`],
    [
      'Keep a pipeline in a file',
      "echo 'filter level=ERROR app.json | stats --by service' > errors && logkit run -f errors",
    ],
  ],
  sections: {
    'Exit status': 'The worst of the commands: 0 all done and delivered, 1 finished but look, 2 trouble.',
    Limits: `
FILE may have 1 MiB. Where a command that prints text, such as format, is followed by another, the commands up to it
run in a second process.`,
  },
  async run({ args: [pipeline], flags: { file }, report, terminal, commands }, stop) {
    if ((pipeline === undefined) === (file === undefined))
      throw new Trouble("give one pipeline, in quotes or with -f FILE, as in: logkit run 'tail app.log | to-kafka'");
    if (file && statSync(file).size > MiB) throw new Trouble(`${file} is over 1 MiB. Is it a pipeline?`);
    const { splitPipeline } = await import('../pipelines/run/words.ts');
    const { runCommands } = await import('../pipelines/run/builder.ts');
    const { orParentGone } = await import('../pipelines/run/helper.ts');
    const lists = splitPipeline(pipeline ?? readFileSync(file!, 'utf8'), file ?? 'the pipeline');
    // A young heap that stays small is swept often, which frees spent batches sooner. Measured on shipping: a fifth
    // less memory and no more CPU. Summaries and parsing are slower so.
    if (['tail', 'spool'].includes(lists[0]?.[0] ?? '') && lists.at(-1)?.[0]?.startsWith('to-'))
      (await import('node:v8')).setFlagsFromString('--semi-space-growth-factor=1');
    await runCommands(lists, { commands, report, terminal, stop: orParentGone(stop) });
    report.noteCounts();
  },
});
