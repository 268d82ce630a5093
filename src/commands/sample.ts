import { Trouble } from '../base/errors.ts';
import { parseCount, within } from '../base/units.ts';
import { defineCommand, list, nonEmpty, value } from '../cli/declaration.ts';
import { FILES } from '../cli/flags/common.ts';
import { eventInput } from '../cli/flags/events.ts';
import { readingFlags } from '../cli/flags/reading.ts';
import { sampleStage } from '../questions/streaming/thinning.ts';

export default defineCommand({
  name: 'sample',
  kind: 'transform',
  summary: 'keep one record in so many',
  description: `
Passes one record out of each N in a row. With --by, it passes all the records of about one value in N, so that a request
or a user is followed whole. The choice depends on the value alone, so it is the same in every log and on every host.
The same input always gives the same sample.

The records that pass are unchanged. Standard error says how many were dropped, at the end and every ten minutes.`,
  args: [FILES],
  flags: {
    oneIn: value('N', 'keep one in N', within(parseCount, '1', '1000000000')),
    by: list('FIELD,...', 'keep or drop together the records with the same values of these fields', nonEmpty),
    ...readingFlags,
  },
  examples: [
    ['A hundredth of a log', 'logkit sample --one-in 100 app.log'],
    ['All that a tenth of the users did', 'logkit sample --one-in 10 --by user app.json'],
  ],
  sections: {
    Limits: 'Memory does not grow with the input.',
    Delivery: 'It holds nothing back. With --by, a restart chooses the same records; without, it may choose others.',
  },
  async build({ args, flags, report }) {
    const { oneIn } = flags;
    if (oneIn === undefined) throw new Trouble('--one-in is needed, as in: logkit sample --one-in 100 app.log');
    const { parsing, ...input } = await eventInput(args, flags, report);
    return { ...input, stages: [...input.stages, sampleStage({ ...flags, oneIn, parsing }, report)] };
  },
});
