import { Trouble } from '../base/errors.ts';
import { parseCount, parseDuration, within } from '../base/units.ts';
import { defineCommand, list, nonEmpty, value } from '../cli/declaration.ts';
import { FILES } from '../cli/flags/common.ts';
import { eventInput } from '../cli/flags/events.ts';
import { readingFlags } from '../cli/flags/reading.ts';
import { throttleStage } from '../questions/streaming/thinning.ts';

export default defineCommand({
  name: 'throttle',
  kind: 'transform',
  summary: 'drop the records that come faster than a limit',
  description: `
Passes the first --max records of each period, and drops the rest; it never makes a record wait. Periods go by the
records' own time, so catching up on a backlog drops no more than following the log would have. A record with no time
counts as of when it is read. With --by, each group has a limit of its own.

The records that pass are unchanged. Standard error says how many were dropped, at the end and every ten minutes.`,
  args: [FILES],
  flags: {
    max: value('N', 'pass at most N records in each period', within(parseCount, '1', '1000000000')),
    per: value('DURATION', 'the length of a period', within(parseDuration, '1ms', '1y'), { default: '1s' }),
    by: list('FIELD,...', 'limit each value of these fields by itself', nonEmpty),
    ...readingFlags,
  },
  examples: [
    ['No service may flood the rest', 'logkit throttle --max 10 --per 1s --by service app.json'],
    ['Five errors a minute', 'logkit tail app.json | logkit filter level=ERROR | logkit throttle --max 5 --per 1m'],
  ],
  sections: {
    Limits:
      'It keeps the counts of the latest 100,000 groups and periods, or more. One that it has forgotten starts again from none.',
    Delivery:
      'It holds nothing back. Its counts start afresh at a restart, which can pass more than --max, and never fewer.',
  },
  async build({ args, flags, report }) {
    const { max } = flags;
    if (max === undefined) throw new Trouble('--max is needed, as in: logkit throttle --max 100 --per 1s');
    const { parsing, ...input } = await eventInput(args, flags, report);
    return { ...input, stages: [...input.stages, throttleStage({ ...flags, max, parsing }, report)] };
  },
});
