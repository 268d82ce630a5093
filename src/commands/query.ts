import { Trouble } from '../base/errors.ts';
import { DURATION_UNITS, type Period, parseCount, parsePeriod } from '../base/units.ts';
import { choice, defineCommand, list, toggle, value } from '../cli/declaration.ts';
import { rangeFlags } from '../cli/flags/common.ts';
import { parseFlags, parseOptions } from '../cli/flags/reading.ts';
import { storeFlags } from '../cli/flags/store.ts';
import { rowsSink } from '../cli/terminal/rows.ts';
import { templateView } from '../cli/terminal/template-view.ts';
import { textSink } from '../delivery/standard-output.ts';
import { allOf, parseFilter } from '../language/filter/syntax.ts';
import { Template } from '../language/template.ts';
import { parseTimeRange } from '../reading/time/typed-time.ts';
import { openStore } from '../store/open.ts';
import { followed, keptWindows, querySource, records, total, totalsBy } from '../store/search/query-source.ts';
import { checkSources, NoSource, type Query } from '../store/search/search.ts';
import { sourceName } from '../store/store.ts';

const FOLLOWED_PAST = 10;

function parseWindow(text: string): Period {
  const period = parsePeriod(text);
  if (!Number.isInteger(period.amount) || period.amount * DURATION_UNITS[period.unit] < 1000)
    throw new Trouble('expected a whole number of seconds, minutes, hours, days, weeks, months or years');
  return period;
}

export default defineCommand({
  name: 'query',
  kind: 'source',
  summary: 'search a store by keyword, field and time',
  description: `
Gives the stored records that match, newest first and as they were stored. One whose text, read here and now,
would give another time than it is stored under gets that time as @time. The filter is that of logkit filter,
and reads fields from the message where a record lacks them. With no --since it searches everything, and with no
--source every source. Several arguments must all match.

--follow first gives the past, oldest first: all since --since, or the last --limit events, or else the last 10. Then it
gives each match as it is stored.`,
  args: [{ name: '[EXPR...]', help: 'the filter' }],
  flags: {
    ...storeFlags,
    source: list('NAME,...', 'search only these sources', sourceName),
    ...rangeFlags,
    layout: parseFlags.layout,
    separator: parseFlags.separator,
    limit: value('N', 'stop after N records', parseCount, { short: 'n' }),
    oldestFirst: toggle('go forwards in time'),
    follow: toggle('wait for new records', { short: 'f' }),
    count: toggle('print only how many match', { short: 'c' }),
    window: value(
      'DURATION',
      'with --count, a row of time and count for each 1m, 1h, 1d, 1mo or the like',
      parseWindow,
    ),
    stats: toggle('give the rows that logkit spark submit --window has kept for one source, oldest first'),
    ignoreCase: toggle('ignore case in = and ~ too', { short: 'i' }),
    exitStatus: toggle('exit 1 if nothing matches'),
    output: choice(['auto', 'json', 'text', 'csv'], 'the form of the output; auto is text on a terminal', {
      default: 'auto',
    }),
  },
  examples: [
    ['The latest errors that mention a word', "logkit query --source payments --limit 20 'level=ERROR timeout'"],
    [
      'A quarter of an hour, in order',
      "logkit query --since '2026-01-01 00:00' --until '2026-01-01 00:15' --oldest-first",
    ],
    ['Events by the hour', 'logkit query --count --window 1h'],
    ['Latency by the hour', 'logkit query --since 2026-01-01 | logkit stats --window 1h --of cost'],
    ['Watch for trouble', "logkit query --follow 'level>=WARN'"],
  ],
  sections: {
    Limits: `
A range of time costs only what it holds. Words and values narrow the search before any record is parsed, and a rare one
is looked up in an index; other tests read every record in the range. --count with no filter parses no records at all.
Memory does not grow with the store or the answer.`,
    'Exit status': `
0 if the answer is whole. 1 if a damaged file was left out, if retention or a drop deleted events before they were
read, or if nothing matches under --exit-status. 2 on trouble, such as a source that is not there.`,
  },
  async build({ args, flags, report, terminal }) {
    const { tz: zone, follow, count, window, stats, output } = flags;
    if (stats && (args.length > 0 || follow || count || flags.limit !== undefined || flags.source.length > 1))
      throw new Trouble(
        '--stats gives what the job has summed up. It takes one --source, --since and --until, and no more.',
      );
    if (follow && (count || flags.until))
      throw new Trouble(`--follow has no end, so it cannot go with --${count ? 'count' : 'until'}`);
    if (window && !count)
      throw new Trouble('--window needs --count. For other figures, pipe into logkit stats --window.');
    if (window && flags.limit !== undefined)
      throw new Trouble('--window counts every match, so it cannot go with --limit');
    if (output === 'csv' && !window && !stats) throw new Trouble('--output csv is for --count --window, and --stats');

    const expression = allOf(args.filter((text) => text.trim() !== '').map(parseFilter));
    const query: Query = {
      sources: flags.source.length > 0 ? flags.source : undefined,
      expression,
      range: parseTimeRange(flags.since, flags.until, zone),
      order: flags.oldestFirst ? 'oldest' : 'newest',
      limit: flags.limit ?? (follow && !flags.since ? FOLLOWED_PAST : undefined),
      ignoreCase: flags.ignoreCase,
      ...parseOptions(flags),
      asked: !flags.exitStatus,
    };
    const store = await openStore(flags.store, report);
    if (!stats)
      await checkSources(store, flags.source).catch(async (error) => {
        if (follow && error instanceof NoSource) return report.warn(`${error.message} Waiting for it.`);
        await store.close();
        throw error;
      });

    const answer = stats ? keptWindows : window ? totalsBy(window) : count ? total : follow ? followed : records;
    const source = querySource(store, query, answer, { exitStatus: flags.exitStatus, report });
    if (window || stats)
      return { source, sink: await rowsSink(output === 'text' ? 'table' : output, terminal, { zone }) };
    if (count) return { source, sink: textSink(templateView(Template.parse('{count}'), { zone }, terminal, report)) };
    return { source };
  },
});
