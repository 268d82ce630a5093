import { statSync } from 'node:fs';
import { Trouble } from '../base/errors.ts';
import { parseCount, within } from '../base/units.ts';
import { defineCommand, nonEmpty, repeated, toggle, value } from '../cli/declaration.ts';
import { FILES } from '../cli/flags/common.ts';
import { summaryFlags, summaryInput, summaryPart } from '../cli/flags/summary.ts';
import { picked } from '../cli/terminal/arrangements.ts';
import { recordView } from '../cli/terminal/record-view.ts';
import type { Source } from '../delivery/contracts.ts';
import { textSink } from '../delivery/standard-output.ts';
import { namedFiles } from '../input/finding/named-files.ts';
import { MAX_SHAPES } from '../questions/patterns/miner.ts';
import { patternsStage } from '../questions/patterns/stage.ts';
import { TagStage } from '../questions/patterns/tag-stage.ts';
import { Batch } from '../records/batch.ts';

/** Reads all of a source, before the pipeline starts. */
const readAll = (source: Source | undefined, take: (batch: Batch) => void, stop = new AbortController().signal) =>
  source?.run(async (batch) => take(batch), stop);

export default defineCommand({
  name: 'patterns',
  kind: 'summary',
  summary: 'collapse messages into the templates that they were written from',
  description: `
Gives a row for each kind of message, the most frequent first: pattern, count, first and last (its times), example and
pattern_id. A pattern is the first line of a message, without its time, level, thread and logger, and with <*> for what
varies. Numbers, ids, addresses, paths and dates always vary. Another word does once enough different ones have been
seen at its place, with all else alike. Text that starts with few times and no stack trace is taken line by line.

With --baseline, rows also have change (new, surged, steady or fell, in that order), baseline (the count there) and
ratio. The ratio allows for the sizes of the two logs. A surge is a ratio of 2 or more that chance does not explain.
--where applies to the baseline too; --since and --until do not.

With --tag, the records themselves are passed on, each with its pattern_id. The id follows from the pattern's text.`,
  args: [FILES],
  flags: {
    baseline: repeated('FILE', 'rank what is new or has surged since this log', nonEmpty),
    tag: toggle('add pattern_id to each record instead'),
    field: value('FIELD', 'the text to mine (default: message or msg, or else the whole record)', nonEmpty),
    top: value('N', 'only the first N rows', within(parseCount, '1', '1000000000')),
    maxPatterns: value('N', 'how many shapes of message to keep', within(parseCount, '10', '1000000'), {
      default: String(MAX_SHAPES),
    }),
    ...summaryFlags,
  },
  examples: [
    ['What is in this log?', 'logkit patterns app.log'],
    ['What is new since an earlier log?', 'logkit patterns --baseline app.log --top 10 access.log'],
    [
      'Each kind of message, by the minute',
      'logkit patterns --tag app.json | logkit stats --by pattern_id --window 1m',
    ],
  ],
  sections: {
    Limits: `
The first 2,000 characters of a message count. At --max-patterns shapes (a long one counts once for each 256
characters), they are merged into patterns; if those fill over half of the room, the rarest are counted as "(other)" and the exit status is 1.

--tag reads FILE arguments twice, so every record gets its final pattern. From standard input, up to 128 MiB of records
wait for the end. If there are more, or the input is silent for 2s or keeps it waiting for 10s, records get the pattern
known so far, and a later one of the same kind may get a wider pattern.`,
    Delivery: 'Behind a source with --state, the position is saved once the answer, or the tagged record, is written.',
  },
  async build(call) {
    const { report, terminal } = call;
    const args = await namedFiles(call.args, report);
    // Only an event's first line makes its pattern, so merging a bare list behind a line with a time would hide it.
    const flags = { ...call.flags, lists: true };
    const input = await summaryInput(args, flags, report);
    const options = { ...flags, ...input };
    if (flags.tag) {
      if (flags.baseline.length > 0 || flags.top || flags.output === 'csv' || flags.output === 'table')
        throw new Trouble('--tag gives records, so it does not go with --baseline, --top, or --output csv or table');
      const first = await summaryInput(args, flags, report);
      const stage = new TagStage(options, report, first.selector);
      const twice = args.every((path) => path !== '-' && statSync(path, { throwIfNoEntry: false })?.isFile());
      if (twice) await readAll(first.source, (batch) => stage.learn(batch));
      const sink = terminal && flags.output === 'auto' ? textSink(await recordView()) : undefined;
      return { source: input.source, decoding: input.decoding, stages: [...input.stages, stage], sink };
    }
    if (flags.baseline.includes('-'))
      throw new Trouble('--baseline needs a file. For a command, use --baseline <(COMMAND).');
    const stage = patternsStage(options, report);
    const compared = flags.baseline.length > 0 ? ['change', 'baseline', 'ratio'] : [];
    if (compared.length > 0) {
      const { source, selector } = await summaryInput(
        flags.baseline,
        { ...flags, since: undefined, until: undefined },
        report,
      );
      stage.compareWith(Batch.empty, selector);
      await readAll(source, (batch) => stage.compareWith(batch, selector));
    }
    return summaryPart(call, input, stage, {
      columns: ['pattern', 'count', ...compared, 'first', 'last', 'example', 'pattern_id'],
      arrange: (grid, width) => {
        const times =
          width >= 140 && grid.rows.some((row) => row[grid.columns.indexOf('first')]) ? ['first', 'last'] : [];
        return picked(
          grid,
          ['count', ...compared.filter((name) => name !== 'baseline'), ...times, 'pattern'],
          flags.tz,
        );
      },
      advice: 'On a terminal, the table is redrawn as it goes.',
    });
  },
});
