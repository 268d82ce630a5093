import { Trouble } from '../base/errors.ts';
import { defineCommand, nonEmpty, value } from '../cli/declaration.ts';
import { KIND_FLAGS, zoneFlags } from '../cli/flags/common.ts';
import { rowsSink } from '../cli/terminal/rows.ts';
import { recordSink } from '../delivery/standard-output.ts';
import { Selector } from '../language/filter/selector.ts';
import { parseFilter } from '../language/filter/syntax.ts';
import { defaultFiles, listLetters, matching, piecesOf, type Row } from '../pipelines/dead-letters/letters.ts';
import { Batch } from '../records/batch.ts';

export default defineCommand({
  name: 'dead-letters',
  kind: 'operation',
  summary: 'list the records that were set aside, or send them again',
  description: `
Gives a row for each command, destination and reason, with the number of records, the times of the first and the last,
and their file. With no FILE it looks at the default files, in $XDG_STATE_HOME/logkit. The records themselves are NDJSON, so
logkit filter reads them.

--resend passes the records, as they first were, through a pipeline written as for logkit run, and removes them once
they are delivered. With no FILE it takes the dead letters of that pipeline's own commands. Any that are refused again
are set aside again. The pipeline that set them aside can go on running.

Pipelines that give no --dead-letter share a file. So with neither FILE nor --where, a sink takes only the records that
were meant for its own topic, index, path or host, and names the rest.`,
  args: [{ name: '[FILE...]', help: 'dead-letter files' }],
  flags: {
    resend: value('PIPELINE', 'send the records through these commands, which end in a sink', nonEmpty),
    where: value('EXPR', "only the records that match, such as '@dead.reason~large' or 'file~payments'", parseFilter),
    output: KIND_FLAGS.summary.output,
    ...zoneFlags,
  },
  examples: [
    ['See what was set aside, and why', 'logkit dead-letters'],
    [
      'Set records aside, and then give them a place',
      `logkit to-file '{team}.ndjson' app.json; logkit dead-letters --resend "to-file '{team|other}.ndjson'"`,
    ],
  ],
  sections: {
    Delivery: `
At least once. While they are sent, the records lie in FILE.resending, where the next try finds them if this one fails.
Records that a stage such as replace or map set aside have not been through it, so the pipeline must have that stage.`,
    'Exit status': '0 if all is listed or delivered, 1 if some records were set aside again or left, 2 on trouble.',
  },
  async run({ args, flags, report, terminal, commands }, stop) {
    const missing = args.find((file) => piecesOf(file).length === 0);
    if (missing)
      throw new Trouble(`there is no ${missing}. Without a FILE, logkit dead-letters lists the default ones.`);
    const choice = flags.where && matching(new Selector({ expression: flags.where, zone: flags.tz }, report));
    if (flags.resend) {
      const { splitPipeline } = await import('../pipelines/run/words.ts');
      const { resend } = await import('../pipelines/dead-letters/resend.ts');
      const lists = splitPipeline(flags.resend, '--resend');
      return resend(args, { lists, choice, commands, report, terminal: false, stop });
    }
    const rows: Row[] = [];
    for (const file of args.length > 0 ? args : defaultFiles()) rows.push(...(await listLetters(file, choice, report)));
    if (rows.length === 0 && terminal) return report.warn('no records are set aside');
    const sink = (await rowsSink(flags.output, terminal, { zone: flags.tz })) ?? recordSink(false);
    await sink.write(Batch.of(rows.map((row) => JSON.stringify(row))));
    await sink.end?.('complete');
    await sink.flush(false);
  },
});
