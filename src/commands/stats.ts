import { Trouble } from '../base/errors.ts';
import { toNumber } from '../base/number.ts';
import { parseTimeRange } from '../base/time.ts';
import { parseCount, within } from '../base/units.ts';
import { defineCommand, list, nonEmpty, value } from '../cli/declaration.ts';
import { eventFlags, FILES, KIND_FLAGS, rangeFlags } from '../cli/flags.ts';
import { Selector } from '../expression/selector.ts';
import { parseFilter } from '../expression/syntax.ts';
import { fileSource } from '../files/inputs.ts';
import { rowsSink } from '../output/rows.ts';
import { columnsOf } from '../stats/groups.ts';
import { statsStage } from '../stats/stage.ts';

function parsePercent(text: string): number {
  const percent = toNumber(text.replace(/^p/i, '')) ?? -1;
  if (percent < 0 || percent > 100) throw new Trouble('expected numbers from 0 to 100');
  return percent;
}

export default defineCommand({
  name: 'stats',
  kind: 'summary',
  summary: 'count records and sum up their numbers, by group',
  description: `
Gives a row for each value of the --by fields, the largest count first. Each --of field F adds F_sum, F_min, F_max,
F_mean, F_p50, F_p90, F_p95 and F_p99. Records that lack a --by field are counted under null. Values that are not
numbers are left out of the figures, and reported.`,
  args: [FILES],
  flags: {
    by: list('FIELD,...', 'group by these fields', nonEmpty),
    of: list('FIELD,...', 'sum up these numeric fields', nonEmpty),
    percentiles: list('P,...', 'which percentiles to give', parsePercent, { default: '50,90,95,99' }),
    top: value('N', 'only the first N rows', within(parseCount, '1', '1000000000')),
    sort: value('COLUMN', 'largest first by a figure, or rising by a --by field', nonEmpty, { default: 'count' }),
    where: value('EXPR', 'count only the records that match this filter', parseFilter),
    ...rangeFlags,
    maxGroups: value('N', 'count further groups together as "(other)"', within(parseCount, '1', '10000000'), {
      default: '1000000',
    }),
    ...eventFlags,
    ...KIND_FLAGS.summary,
  },
  examples: [
    ['Count by level', 'logkit stats --by level app.json'],
    [
      'The five services with the worst latency',
      'logkit stats --of latency_ms --by service --sort latency_ms_p99 --top 5 app.json',
    ],
  ],
  sections: {
    Limits: `
Percentiles are by nearest rank: exact up to 512 values a group, and within 0.1% beyond. Memory grows with the number
of groups, and not with the number of records.`,
    Delivery: 'Behind a source with --state, the position is saved once the answer is written.',
  },
  async build({ args, flags, report, terminal }) {
    const { where: expression, tz: zone, raw } = flags;
    if (!columnsOf(flags).includes(flags.sort))
      throw new Trouble(`--sort ${flags.sort}: the columns are ${columnsOf(flags).join(', ')}`);
    const range = parseTimeRange(flags.since, flags.until, zone);
    const selector = expression || range ? new Selector({ expression, range, zone }, report) : undefined;
    const library = flags.of.length > 0 ? await import('../stats/distribution.ts') : undefined;
    return {
      source: fileSource(args, { raw, report, events: !flags.lines }),
      stages: [statsStage({ ...flags, selector, newDistribution: () => new library!.Distribution() }, report)],
      sink: await rowsSink(flags.output, terminal),
      confirms: true,
    };
  },
});
