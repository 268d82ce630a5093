import { checkProgram } from '../base/child-process.ts';
import { parseDuration, parseSize, within } from '../base/units.ts';
import { defineCommand, nonEmpty, value } from '../cli/declaration.ts';
import { zoneFlags } from '../cli/flags/common.ts';
import { ExecSink } from '../connectors/exec/sink.ts';
import { Template } from '../language/template.ts';

export default defineCommand({
  name: 'to-exec',
  kind: 'sink',
  summary: 'feed records to a command, and confirm them if it succeeds',
  description: `
Runs the command after --, with no shell, with the records as its input, a line each. With no records it is not run.

An input that ends, as that of tail --once does, makes one run. Otherwise the command runs 10 seconds after a record
arrives, with all that came meanwhile.`,
  args: [{ name: '<COMMAND...>', help: 'the program and its arguments' }],
  flags: {
    value: value('TEMPLATE', 'the line to write (default: the whole record)', (text) => Template.parse(nonEmpty(text))),
    every: value('DURATION', 'run this long after a record arrives', within(parseDuration, '0', '1w')),
    maxSize: value('SIZE', 'run at once when this much is waiting', within(parseSize, '1', '1GiB'), {
      default: '16MiB',
    }),
    timeout: value(
      'DURATION',
      'end a run that takes longer, and count it as failed',
      within(parseDuration, '1ms', '1w'),
      {
        default: '10m',
      },
    ),
    retryFor: value('DURATION', 'repeat a failed run for this long (default: fail at once)', parseDuration),
    ...zoneFlags,
  },
  examples: [
    [
      'From cron, act on new errors only',
      "logkit tail --once --state alerts.state app.log | logkit filter ERROR | logkit to-exec --value '{message}' -- wc -l",
    ],
  ],
  sections: {
    Delivery: `
At least once: records are confirmed when the command exits 0. If it fails, to-exec exits 2, and a source with --state
gives the same records to the next run.`,
    Limits: 'Up to twice --max-size waits in memory. The input of a run is a file with no name in $TMPDIR.',
  },
  check: ({ args }) => checkProgram(nonEmpty(args[0]!)),
  build({ args, flags, report }) {
    nonEmpty(args[0]!);
    return { sink: new ExecSink({ ...flags, command: args }, report) };
  },
});
