import { Trouble } from '../base/errors.ts';
import { formatDuration, formatSize, parseDuration, parseSize } from '../base/units.ts';
import { choice, defineCommand, nonEmpty, repeated, value } from '../cli/declaration.ts';
import { STATUS_VIEWS } from '../cli/terminal/status-view.ts';
import { rewind, tailStatus } from '../connectors/files/follow/status.ts';
import { print } from '../delivery/standard-output.ts';

export default defineCommand({
  name: 'status',
  kind: 'operation',
  summary: 'show how far behind a tail is, and what it lost',
  description: `
Holds the state of a tail against the files on disk, whether or not that tail is running. For each file it gives the
size, the saved position, the lag between them, how long that lag has seen no progress, the bytes lost, and why it is
idle. Rotated generations have a row each.`,
  flags: {
    state: value('FILE', 'the file given to tail --state', nonEmpty),
    output: choice(['auto', 'table', 'json', 'prometheus'], 'the form of the output; auto is a table on a terminal', {
      default: 'auto',
    }),
    maxLag: value('SIZE', 'exit 1 if more than this is unconfirmed, in all', parseSize),
    maxAge: value('DURATION', "exit 1 if a file's lag has seen no progress for longer than this", parseDuration),
    rewind: repeated('GLOB', 'make the next run send these files again; the tail must be stopped', nonEmpty),
  },
  examples: [
    ['See where things stand', 'logkit status --state app.state'],
    ['For a monitor', 'logkit status --state app.state --max-lag 100MB --max-age 1h --output prometheus'],
    ['Send one file again', 'logkit status --state app.state --rewind app.log'],
  ],
  sections: {
    'Exit status':
      '0 if all is within the limits, 1 if --max-lag or --max-age is breached or a file is not sent, 2 on trouble.',
  },
  async run({ flags, report, terminal }) {
    const { state, maxLag = Number.POSITIVE_INFINITY, maxAge = Number.POSITIVE_INFINITY } = flags;
    if (!state) throw new Trouble('give the state to look at: logkit status --state FILE');
    if (flags.rewind.length > 0) {
      for (const path of await rewind(state, flags.rewind, report)) report.warn(`the next run sends ${path} again`);
      return;
    }
    const status = await tailStatus(state, report);
    await print(await STATUS_VIEWS[flags.output === 'auto' ? (terminal ? 'table' : 'json') : flags.output](status));
    const lag = status.files.reduce((sum, file) => sum + file.lag, 0);
    if (lag > maxLag) report.alert(`${formatSize(lag)} behind, which is over --max-lag`);
    for (const { path, state, age_seconds: age } of status.files) {
      if (state.startsWith('not sent')) report.alert(`${path} is ${state}.`);
      if (age * 1000 > maxAge)
        report.alert(`${path} has waited for ${formatDuration(age * 1000)}, which is over --max-age`);
    }
  },
});
