import { formatSize, parseDuration } from '../base/units.ts';
import { defineCommand, value } from '../cli/declaration.ts';
import { KIND_FLAGS, rangeFlags } from '../cli/flags/common.ts';
import { filterFlag, readingFlags, readingOptions, seekFlags } from '../cli/flags/reading.ts';
import { recordView, showsText } from '../cli/terminal/record-view.ts';
import { timelineRecord } from '../cli/terminal/timeline-view.ts';
import { textSink } from '../delivery/standard-output.ts';
import { namedFiles } from '../input/finding/named-files.ts';
import { highlightsOf } from '../language/filter/highlights.ts';
import { Selector } from '../language/filter/selector.ts';
import { MAX_OPEN_FILES, timelineSource } from '../questions/timeline/merge.ts';
import { MAX_HELD } from '../questions/timeline/sorter.ts';
import { parseTimeRange } from '../reading/time/typed-time.ts';

export default defineCommand({
  name: 'timeline',
  kind: 'source',
  summary: 'merge the events of many files in order of time',
  description: `
Reads whole events from files of any formats and gives them in order of time, each with its file and its time. An
event with no time stays behind the one before it. With --since or --until and 256 MiB of files or more, it finds its place in each by
bisection, so a few minutes of a very large log come back at once.

As text, each line has its file, its time on the clock of --tz, its level, its message, and then its other fields.`,
  args: [{ name: '<FILE...>', help: 'files to merge, plain, gzip or zstd, or folders or quoted globs' }],
  flags: {
    where: filterFlag('keep only the events that match this filter'),
    ...rangeFlags,
    ...seekFlags,
    lateness: value('DURATION', 'how far a file may step back in time and still come out in order', parseDuration, {
      default: '2m',
    }),
    ...readingFlags,
    output: KIND_FLAGS.source.output,
  },
  examples: [
    [
      'What happened, across three logs',
      "logkit timeline --since '2026-01-01 00:00' --until '2026-01-01 00:10' app.log access.log app.json",
    ],
    ['Logs of two zones', "logkit timeline --log-tz 'access.log=UTC' --log-tz 'app.log=Asia/Tokyo' app.log access.log"],
    ['Only the errors of each day', "logkit timeline --where 'level>=ERROR' logs/*/app.log"],
  ],
  sections: {
    Limits: `
It holds at most ${formatSize(MAX_HELD)} of events to put them in order. Events that come too late for their place are given
where they are found, and counted on standard error. More than ${MAX_OPEN_FILES} files are read one at a time and sorted
whole, through $TMPDIR if need be, so there can be any number, and the answer starts once all are read.`,
  },
  async build({ args, flags, report, terminal }) {
    const { where: expression, lateness } = flags;
    const options = await readingOptions(flags, report);
    const files = await namedFiles(args, report);
    const range = parseTimeRange(flags.since, flags.until, options.zone);
    const selector = expression && new Selector({ ...options, expression, asked: true }, report);
    const reading = { ...options, range, selector, lateness, seek: !flags.noSeek };
    if (!showsText(flags.output, terminal)) return { source: timelineSource(files, reading) };
    const source = timelineSource(files, { ...reading, recordOf: timelineRecord(options.zone) });
    const highlights = expression ? highlightsOf(expression, false) : [];
    return { source, sink: textSink(await recordView({ highlights, files, timed: true })) };
  },
});
