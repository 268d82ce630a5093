import { parseCount, parseDuration, within } from '../base/units.ts';
import { defineCommand, list, nonEmpty, value } from '../cli/declaration.ts';
import { FILES } from '../cli/flags/common.ts';
import { eventInput } from '../cli/flags/events.ts';
import { readingFlags } from '../cli/flags/reading.ts';
import { DEFAULT_MAX_KEYS, dedupeStage } from '../questions/streaming/thinning.ts';

export default defineCommand({
  name: 'dedupe',
  kind: 'transform',
  summary: 'drop the records that repeat an earlier one',
  description: `
Passes the first record with each value of the --by fields, and drops the later ones. With no --by, a record is a repeat
if it says just what another did, its time included. A record that has none of the fields passes.

With --window, a value passes again once that long has gone by since it last passed, by the records' own time, or by
the clock for those with none.

The records that pass are unchanged. Standard error says how many were dropped, at the end and every ten minutes.`,
  args: [FILES],
  flags: {
    by: list('FIELD,...', 'records with the same values of these fields are repeats', nonEmpty),
    window: value('DURATION', 'pass a value again after this long', within(parseDuration, '1ms', '100y')),
    maxKeys: value('N', 'remember at most N values', within(parseCount, '2', '20000000'), {
      default: String(DEFAULT_MAX_KEYS),
    }),
    ...readingFlags,
  },
  examples: [
    [
      'One error a minute from each logger',
      'logkit filter level=ERROR app.log | logkit dedupe --by logger --window 1m',
    ],
    ['Drop what was delivered twice', 'logkit dedupe --by @id app.log app.log'],
  ],
  sections: {
    Limits: `
A value takes about 100 bytes, however long it is. Past --max-keys, the half that passed longest ago is forgotten. If
that could let a repeat pass, it says so, and the exit status is 1.`,
    Delivery:
      'It holds nothing back. It remembers nothing across a restart, which can pass a repeat and never loses a first record.',
  },
  async build({ args, flags, report }) {
    const { parsing, ...input } = await eventInput(args, flags, report);
    return { ...input, stages: [...input.stages, dedupeStage({ ...flags, parsing }, report)] };
  },
});
