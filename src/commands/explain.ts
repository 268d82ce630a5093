import { existsSync } from 'node:fs';
import { Trouble } from '../base/errors.ts';
import { formatSize, parseCount, within } from '../base/units.ts';
import { defineCommand, list, nonEmpty, value } from '../cli/declaration.ts';
import { FILES } from '../cli/flags/common.ts';
import { filterAndFiles } from '../cli/flags/events.ts';
import { summaryFlags, summaryInput, summaryPart } from '../cli/flags/summary.ts';
import { asFindings } from '../cli/terminal/arrangements.ts';
import { MAX_FIELDS } from '../questions/explain/columns.ts';
import { SAMPLE_BYTES, SAMPLE_SIZE, WHOLE_SIZE } from '../questions/explain/sample.ts';
import { EXPLAIN_COLUMNS, explainStage } from '../questions/explain/stage.ts';
import { parseTimeRange } from '../reading/time/typed-time.ts';

export default defineCommand({
  name: 'explain',
  kind: 'summary',
  summary: 'what sets the matching records apart from the rest',
  description: `
Compares the records that match a filter with all the others, and gives what is commoner among them, the most telling
first: a value of a field, a range of its numbers, a pattern of the message, or two of these that matter only together.
With no filter, it compares the records from --since to --until with those outside that time. With a filter, --since
and --until narrow both sides, as --where does.

Each row has field and value; share, the part of the matching records that have it; baseline_share, the part of the
others that do; count, the number of matching records that have it; and filter, which finds them. A range is written
as >=900 or 100..200, whose upper end is outside it. A pair is written as region,version and eu,2.

If nothing differs by more than chance would explain, there is no row, and standard error says so.`,
  args: [{ name: '[EXPR]', help: 'a filter for the records to explain' }, FILES],
  flags: {
    top: value('N', 'at most N rows', within(parseCount, '1', '10000'), { default: '10' }),
    fields: list('FIELD,...', 'weigh only these fields', nonEmpty),
    ignore: list('FIELD,...', 'do not weigh these fields', nonEmpty),
    ...summaryFlags,
  },
  examples: [
    ['What the failed requests have in common', "logkit explain 'status>=500' app.json"],
    [
      'What is special about the slow ones of a service',
      "logkit explain 'latency_ms>200' --where service=cards app.json",
    ],
    [
      'What sets a few seconds apart',
      "logkit explain --since '2026-01-01 00:00:01' --until '2026-01-01 00:00:03' app.log",
    ],
  ],
  sections: {
    Ranking: `
Rows go by their evidence, the log-likelihood ratio of a G-test, so a value on three records does not lead however
rare it is elsewhere. A row must have more evidence than chance gives to any of the values tried in one log of fifty,
and must raise the odds of a match by a third. A row shows what goes with the matches, which may be their cause or
their effect.

It leaves out the fields that the filter tests, values that hold its words, and what only restates it: a level, status
or result, the size of an error page, or a message such as "request failed". It leaves out times, counters, and ids
that are on few records. It weighs file only if --fields names it, and takes a path without its query string.

Likely causes come first. Then comes what describes the matching records: the absence of a field, or a field, message,
logger or duration that only they have. Last comes what stands out only through an earlier row, such as the zone of a failing
host.`,
    Limits: `
It reads the input once, and weighs ${MAX_FIELDS} fields. The figures are exact for a side of up to ${WHOLE_SIZE.toLocaleString('en-US')} records and
${formatSize(SAMPLE_BYTES)}. Of a larger one it keeps an even sample of ${SAMPLE_SIZE.toLocaleString('en-US')}, and a share is within about 0.01 of the true one.`,
    Delivery: 'Behind a source with --state, the position is saved once the answer is written.',
  },
  async build(call) {
    const { args, flags, report } = call;
    const range = parseTimeRange(flags.since, flags.until, flags.tz);
    const { expression, files } = filterAndFiles(args);
    if (!expression && !range) {
      const file = args.find((arg) => existsSync(arg)) ?? 'app.log';
      throw new Trouble(`give a filter, or --since and --until, as in: logkit explain 'level>=ERROR' ${file}`);
    }
    const input = await summaryInput(
      files,
      expression ? flags : { ...flags, since: undefined, until: undefined },
      report,
    );
    const stage = explainStage({ ...flags, ...input, expression, during: expression ? undefined : range }, report);
    return summaryPart(call, input, stage, {
      columns: EXPLAIN_COLUMNS,
      arrange: asFindings,
      bar: 'count',
      advice: 'On a terminal, the table is redrawn as it goes.',
    });
  },
});
