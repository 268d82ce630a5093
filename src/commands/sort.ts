import { Trouble } from '../base/errors.ts';
import { defineCommand, list, nonEmpty, toggle } from '../cli/declaration.ts';
import { FILES, KIND_FLAGS } from '../cli/flags/common.ts';
import { gatheringPart, sortMemoryFlags } from '../cli/flags/events.ts';
import { choiceFlags, summaryInput } from '../cli/flags/summary.ts';
import { recordView, showsText } from '../cli/terminal/record-view.ts';
import { textSink } from '../delivery/standard-output.ts';
import { sorting } from '../questions/sort/sort.ts';

export default defineCommand({
  name: 'sort',
  kind: 'transform',
  summary: 'put records in the order of some fields, however many there are',
  description: `
Gives the records as they came, rising by the --by fields. Numbers, durations, sizes and IPv4 addresses go by size,
levels by severity, and time by the instant. Text comes behind numbers, in the order of its characters' codes. Records
that lack a field come last, also with --reverse, and equals keep the order of the input.

For the few largest, top is quicker. To merge files by time, so is timeline.`,
  args: [FILES],
  flags: {
    by: list('FIELD,...', 'sort by these fields, the first first', nonEmpty, { default: 'time' }),
    reverse: toggle('the largest first', { short: 'r' }),
    ...sortMemoryFlags,
    ...choiceFlags,
    ...KIND_FLAGS.transform,
  },
  examples: [
    ['The costliest events first', 'logkit sort --by cost --reverse app.log'],
    ["Each user's requests together, in order", 'logkit sort --by user,time app.json | logkit select user time path'],
  ],
  sections: {
    Limits: `
It takes about --max-memory beside what Node itself needs. A larger input goes through a file in $TMPDIR, or else /tmp,
of about its own size. That file has no name, so nothing is left of it after a kill.`,
    Delivery: 'Behind a source with --state, the position is saved once the whole answer is delivered.',
  },
  async build({ args, flags, report, terminal }) {
    if (flags.by.length === 0) throw new Trouble('--by needs a field, as in: logkit sort --by time app.log');
    const input = await summaryInput(args, flags, report);
    return gatheringPart(input, sorting({ ...flags, ...input }, report), {
      confirm: flags.confirm,
      output: showsText(flags.output, terminal) ? textSink(await recordView()) : undefined,
      endless: () =>
        report.warnOnce('nothing comes out, and no position is saved, until the input ends. Try tail --once.'),
    });
  },
});
