import { Trouble } from '../base/errors.ts';
import { parseCount, parseDuration, parseSize, within } from '../base/units.ts';
import { choice, defineCommand, nonEmpty, repeated, toggle, value } from '../cli/declaration.ts';
import { stateFlags } from '../cli/flags/common.ts';
import { logZoneFlags, logZones } from '../cli/flags/reading.ts';
import { openTail, TAIL_DEFAULTS } from '../connectors/files/follow/tail.ts';
import { parseEncoding } from '../connectors/files/line-cutter.ts';
import type { Wanted } from '../input/finding/finder.ts';
import { zoneStage } from '../reading/time/log-zones.ts';

interface Choices {
  pathRegex: string[];
  exclude: string[];
  once: boolean;
  follow: boolean;
  fileKey: string;
}

function wantedOf(args: string[], flags: Choices): Wanted {
  if (args.length + flags.pathRegex.length === 0)
    throw new Trouble("name the files to read, as in: logkit tail '/var/log/*.log'");
  if (flags.once && flags.follow) throw new Trouble('--once and --follow are opposites. Give one of them.');
  if (['message', '@id'].includes(flags.fileKey))
    throw new Trouble(`--file-key ${flags.fileKey}: every record has that field already`);
  return { folder: process.cwd(), globs: args, regexes: flags.pathRegex, excludes: flags.exclude };
}

export default defineCommand({
  name: 'tail',
  kind: 'source',
  summary: 'follow log files through rotation, as records',
  description: `
Writes a record for each line of the files that match, with its message, its file and an @id, and goes on following
them. Quote a glob: logkit then also finds the files and folders that appear later, and reads them from their first
line. Wildcards work in folders too, and ** is any number of folders. Files may be gzip or zstd.

With --state it starts where delivery was last confirmed, and first finishes whatever was rotated meanwhile. On a
terminal without --state it starts with the last 10 lines.`,
  args: [{ name: '[GLOB...]', help: 'the files to read' }],
  flags: {
    once: toggle('read what is there, and end'),
    follow: toggle('go on following, which is the default', { short: 'f' }),
    lines: value('N', 'start with the last N lines of the files there at the very first start', parseCount, {
      short: 'n',
    }),
    from: choice(['beginning', 'end'], 'where to start in the files there at the very first start'),
    ...stateFlags,
    ...logZoneFlags,
    flumePositions: value(
      'FILE',
      "at the very first start, go on from the position file of Flume's Taildir source",
      nonEmpty,
    ),
    pathRegex: repeated('RE', 'also read the files whose whole path matches', nonEmpty),
    exclude: repeated('GLOB', 'leave out these files; a glob with no slash matches their names', nonEmpty),
    ignoreOlder: value('DURATION', 'do not start on files last written longer ago than this', parseDuration),
    encoding: value('NAME', 'the encoding of the files, such as gbk, big5, latin1 or utf-16le', parseEncoding, {
      default: 'utf-8',
    }),
    fileKey: value('KEY', "the field for the file's path", nonEmpty, { default: 'file' }),
    partialWait: value(
      'DURATION',
      'how long a last line may lack its end before it goes on as @partial',
      parseDuration,
      { default: '1m' },
    ),
    maxLine: value('SIZE', 'split longer lines into pieces marked @partial', within(parseSize, '1KiB', '8MiB'), {
      default: '4MiB',
    }),
    maxDeleted: value('SIZE', 'give up deleted files that are not yet read once they hold more than this', parseSize),
  },
  examples: [
    ['Read a file and its rotated generations, oldest first', "logkit tail --once 'app.log*'"],
    ['From cron, take only what is new', 'logkit tail --once --state app.state app.log | logkit to-file copy.ndjson'],
    [
      'Follow dated folders into Kafka',
      "logkit tail --state app.state 'logs/*/app.log' | logkit merge-lines | logkit to-kafka",
    ],
  ],
  sections: {
    Rotation: `
A file is known by its inode and its content, not by its name. Renaming, copytruncate, compression with gzip, and
deleting and creating again are all followed, also when they happen while tail is not running and the old file no
longer matches: it is looked for in the same folder. A new file there that is named after the log, in a way that tail
does not know, is sent or reported. Records keep the path under which the file was first found.
Bytes that are gone before they were delivered are reported with their file and number, and make the exit status 1.

Under --once with --state, a file written to in the last second gets that second to settle, and one more if a later
command holds its last event. That event is left for the next run if it may still grow.`,
    Limits: `
Memory does not grow with the size of files. Up to 4,096 files are kept open, or as many as ulimit -n allows; any
number can be followed. A run of 8 or more NUL bytes is a hole: it is skipped and reported. Bytes that are not valid
in the encoding become U+FFFD and are reported.`,
    Delivery: `
With --state, at least once: a position is saved only when the last command of the pipeline has confirmed all before
it. The state is FILE, with FILE.journal, FILE.prev, FILE.health and FILE.lock beside it. Without --state nothing is saved.`,
  },
  async check({ args, flags, report }) {
    const { checkTail } = await import('../connectors/files/follow/check.ts');
    await logZones(flags);
    checkTail(wantedOf(args, flags), flags.state, report);
  },
  async build({ args, flags, report, terminal }) {
    const wanted = wantedOf(args, flags);
    const glance = terminal && !flags.state && !flags.once && !flags.from ? 10 : undefined;
    const lastLines = flags.lines ?? (flags.from === 'end' ? 0 : glance);
    const zoneOf = await logZones(flags);
    const source = await openTail({ ...TAIL_DEFAULTS, ...flags, wanted, lastLines }, report);
    return { source, stages: zoneOf ? [zoneStage(zoneOf, flags.fileKey)] : [] };
  },
});
