import { Trouble } from '../base/errors.ts';
import { toNumber } from '../base/number.ts';
import { type Period, parseCount, parseDuration, parsePeriod, parseSize, within } from '../base/units.ts';
import { defineCommand, list, nonEmpty, value } from '../cli/declaration.ts';
import { FILES } from '../cli/flags/common.ts';
import { filterFlag } from '../cli/flags/reading.ts';
import { summaryFlags, summaryInput, summaryPart } from '../cli/flags/summary.ts';
import { threadFlags } from '../cli/flags/threads.ts';
import { overTime } from '../cli/terminal/arrangements.ts';
import { namedFiles } from '../input/finding/named-files.ts';
import { threadedSource } from '../input/threads/threaded-source.ts';
import { suitsThreads } from '../questions/jobs/filter.ts';
import { statsJob } from '../questions/jobs/stats.ts';
import { shifted } from '../questions/stats/comparison.ts';
import { columnsOf } from '../questions/stats/groups.ts';
import { STATS_DEFAULTS, statsStage } from '../questions/stats/stage.ts';
import { lengthOf } from '../questions/stats/windows/windows.ts';
import { parseTimeRange } from '../reading/time/typed-time.ts';

function parsePercent(text: string): number {
  const percent = toNumber(text.replace(/^p/i, '')) ?? -1;
  if (percent < 0 || percent > 100) throw new Trouble('expected numbers from 0 to 100');
  return percent;
}

function parseWindow(text: string): Period {
  const period = parsePeriod(text);
  const whole = Number.isInteger(['mo', 'y'].includes(period.unit) ? period.amount : lengthOf(period));
  if (!whole || period.amount === 0 || lengthOf(period) > parseDuration('100y'))
    throw new Trouble('expected 1ms to 100y, with months and years whole');
  return period;
}

export default defineCommand({
  name: 'stats',
  kind: 'summary',
  summary: 'count records and sum up their numbers, by group and over time',
  description: `
Gives a row for each value of the --by fields, the largest count first. Each --of field F adds F_sum, F_min, F_max,
F_mean, F_p50, F_p90, F_p95 and F_p99. Records that lack a --by field are counted under null. Durations such as 13ms,
1.2s and 1m30s are taken as milliseconds, and sizes such as 4KiB as bytes; times have every figure but a sum. Other values are left out of the figures,
and reported.

With --window, records are grouped by their own time too. Each row starts with time, the start of its window, and the
windows come in order. Days, weeks (from Monday), months and years follow the calendar of --tz. --top and --sort work
within each window. A window with no records has no row.

--rate adds matching, the number of a row's records that match a filter, and rate, their share from 0 to 1.

--compare sets the time from --since to --until, or each window, beside the same time a period earlier. Each figure F
gains F_before, and change says how the count has changed: 0.5 is half as many again, and -1 is none left. A group that
only the earlier period has gets a row too. The answer then comes when the input ends.

On a terminal the table has bars, and is redrawn while a pipe goes on.`,
  args: [FILES],
  flags: {
    by: list('FIELD,...', 'group by these fields', nonEmpty),
    of: list('FIELD,...', 'sum up these numeric fields', nonEmpty),
    percentiles: list('P,...', 'which percentiles to give', parsePercent, {
      default: STATS_DEFAULTS.percentiles.join(),
    }),
    distinct: list('FIELD,...', 'count the different values of these fields, as F_distinct', nonEmpty),
    rate: filterFlag('give the share of the records that match this filter'),
    compare: value('DURATION', 'compare with the same time this much earlier, such as 1h, 1d or 1w', parseWindow),
    top: value('N', 'only the first N rows', within(parseCount, '1', '1000000000')),
    sort: value('COLUMN', 'largest first by a figure, or rising by a --by field', nonEmpty, { default: 'count' }),
    window: value('DURATION', 'a set of rows for each 10s, 1m, 1h, 1d, 1w, 1mo, 1y or the like', parseWindow),
    lateness: value(
      'DURATION',
      'how long a live window waits for stragglers (default: its length, from 5s to 1m)',
      parseDuration,
    ),
    maxGroups: value('N', 'count further groups together as "(other)"', within(parseCount, '1', '10000000'), {
      default: String(STATS_DEFAULTS.maxGroups),
    }),
    maxMemory: value('SIZE', 'the most that the groups may take', within(parseSize, '1MiB', '64GiB'), {
      default: '1GiB',
    }),
    ...threadFlags,
    ...summaryFlags,
  },
  examples: [
    ['Count by level', 'logkit stats --by level app.json'],
    [
      'The five services with the worst latency',
      'logkit stats --of latency_ms --by service --sort latency_ms_p99 --top 5 app.json',
    ],
    [
      'Errors and the users that met them, by the minute',
      'logkit stats --where level=ERROR --distinct user --window 1m app.json',
    ],
    [
      'The error rate of each service, by the minute',
      "logkit stats --rate 'status>=500' --by service --window 1m app.json",
    ],
    [
      'Two seconds against the two before',
      "logkit stats --by status --since '2026-01-01 00:00:02' --until '2026-01-01 00:00:04' --compare 2s app.json",
    ],
    ['Follow a log', 'logkit tail app.json | logkit stats --by level --window 10s'],
  ],
  sections: {
    Windows: `
Files are summed up whole, so their order does not matter. The same holds for a pipe as long as it replays a log
faster than it was written, or runs newest first.

In a live pipe, a window comes out once the log's time is --lateness past its end. While the log is silent, its time
runs on with the clock; and if the window is long past, a silence of --lateness (5s at least) closes it. Unless given,
--lateness grows with the disorder seen, up to 1m. A record for a window that has come out is left out and reported,
and the exit status is 1. A stray time far ahead closes nothing. If a pipe stalls between files that overlap in time,
give it a --lateness longer than they span, such as 1y.`,
    Limits: `
Percentiles are by nearest rank: exact up to 8,192 values a group, and within 0.1% beyond. --distinct is exact up to
100,000 values a group, and within about 1% beyond. Memory grows with the number of groups in the open windows. Past
--max-groups, or half of --max-memory, new groups are counted as "(other)" and the exit status is 1. If the others
outgrow --max-memory, it stops.`,
    Delivery: `
Behind a source with --state, the position is saved once the answer is written. With --window it stays before every
open window, so a restart loses none. It may give a window again, whole; if the records of neighbouring windows are
interleaved, it goes back to where they are not. A record dated over a day ahead does not hold the position back.
When the input is complete, as with tail --once, the last window comes out as it is and the next run gives its rest.`,
  },
  async build(call) {
    const { args, flags, report } = call;
    const { window, tz: zone, rate, compare: period } = flags;
    if (period && !window && !flags.since)
      throw new Trouble('--compare needs --since or --window, as in: --since 1h --compare 1d');
    const range = parseTimeRange(flags.since, flags.until, zone);
    const comparison = period && {
      period,
      range: range ?? { since: Number.NEGATIVE_INFINITY, until: Number.POSITIVE_INFINITY },
    };
    const bothPeriods = period && range && { ...range, since: shifted(range.since, period, -1, zone) };
    const [by, of, distinct] = [[...new Set(flags.by)], [...new Set(flags.of)], [...new Set(flags.distinct)]];
    const figures = { by, of, distinct, rate, compared: !!period, percentiles: [...new Set(flags.percentiles)] };
    const columns = columnsOf(figures);
    const sort = window && flags.sort === 'time' ? 'count' : flags.sort;
    if (!columns.includes(sort)) throw new Trouble(`--sort ${sort}: the columns are ${columns.join(', ')}`);
    if (flags.lateness !== undefined && !window) throw new Trouble('--lateness needs --window');
    const files = await namedFiles(args, report);
    const input = await summaryInput(files, { ...flags, range: bothPeriods }, report);
    const stage = statsStage({ ...flags, ...input, ...figures, comparison, sort, zone }, report);
    if (stage.absorb && !rate && suitsThreads(flags.where)) {
      const job = statsJob({ expression: flags.where, by, of, distinct }, stage.absorb);
      input.source = threadedSource(files, { ...input.reading, threads: flags.threads }, job) ?? input.source;
    }
    return summaryPart(call, input, stage, {
      columns: window ? ['time', ...columns] : columns,
      bar:
        !window && by.length === 0 ? undefined : rate && sort === 'count' ? 'rate' : by.includes(sort) ? 'count' : sort,
      families: of,
      spare: ['sum', 'p90', 'min', 'p95', 'mean']
        .flatMap((figure) => of.map((field) => `${field}_${figure}`))
        .concat('matching_before', 'matching')
        .filter((name) => name !== sort),
      scrolls: !!window,
      arrange: window && overTime(window, zone),
      advice: period ? '--compare needs the whole input.' : window ? undefined : 'Add --window 1m for rows as it goes.',
    });
  },
});
