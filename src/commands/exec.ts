import { checkProgram } from '../base/child-process.ts';
import { parseDuration, within } from '../base/units.ts';
import { defineCommand, nonEmpty, toggle, value } from '../cli/declaration.ts';
import { execSource } from '../connectors/exec/source.ts';

export default defineCommand({
  name: 'exec',
  kind: 'source',
  summary: "read a command's output as records",
  description: `
Runs the command after --, with no shell, and writes a record for each line that it prints. A line that is a JSON
object stays as it is. The command's standard error is shown. The command, and whatever it started, ends when exec
does, even if exec is killed.

With --restart it is started again whenever it ends. The delay doubles with each quick failure, up to a minute.`,
  args: [{ name: '<COMMAND...>', help: 'the program and its arguments' }],
  flags: {
    restart: toggle('start the command again when it ends'),
    restartDelay: value('DURATION', 'the first delay before that', within(parseDuration, '10ms', '1w'), {
      default: '1s',
    }),
    raw: toggle('take every line as text, even one that is a JSON object'),
    quiet: toggle('leave out the reminder that nothing can be replayed', { short: 'q' }),
  },
  examples: [
    ['Record the free disk space', 'logkit exec -- df -P . | logkit annotate --timestamp at'],
    ['Sample every minute', 'logkit exec --restart --restart-delay 1m -- uname -a | logkit to-file samples.ndjson'],
  ],
  sections: {
    Delivery: `
At most once: a command's output cannot be read again, so what is on its way when the pipeline is killed is lost. A
clean stop loses nothing. Put logkit buffer next to ride out outages, and read files with logkit tail --state.`,
    Limits: 'A line of over 16 MiB goes on in pieces marked @partial. The command has no input and no terminal.',
    'Exit status': "Without --restart, 2 if the command's status is not 0.",
  },
  check: ({ args }) => checkProgram(nonEmpty(args[0]!)),
  build({ args, flags, report, terminal }) {
    const program = nonEmpty(args[0]!);
    if (!flags.quiet && !terminal)
      report.warn(`the output of ${program} cannot be replayed, so a crash loses what is on its way (-q hides this)`);
    return { source: execSource({ ...flags, command: args }, report) };
  },
});
