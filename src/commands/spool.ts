import { resolve } from 'node:path';
import { Trouble } from '../base/errors.ts';
import { parseDuration, parseSize, within } from '../base/units.ts';
import { choice, defineCommand, nonEmpty, repeated, toggle, value } from '../cli/declaration.ts';
import { stateFlags } from '../cli/flags/common.ts';
import { logZoneFlags, logZones } from '../cli/flags/reading.ts';
import { parseEncoding } from '../connectors/files/line-cutter.ts';
import { openSpool } from '../connectors/files/spool/source.ts';
import { zoneStage } from '../reading/time/log-zones.ts';

export default defineCommand({
  name: 'spool',
  kind: 'source',
  summary: 'read the files dropped into a folder, and finish each once it is delivered',
  description: `
Writes a record for each line of each file in DIR, as tail does, and waits for more files. Once all of a file is
confirmed, it gets the suffix .COMPLETED, or is deleted or kept, as --done says. Files may be gzip or zstd. Dotfiles and *.tmp
are left alone, so write under such a name and then rename.

A file is read once it has not changed for --settle and, on Linux, no process that we can see has it open for writing.
A name may be used again. A file that cannot be read is named, left where it is and tried again when it changes; the
rest go on, and the exit status is 1.`,
  args: [{ name: '<DIR>', help: 'the folder' }],
  flags: {
    once: toggle('read what is there, and end'),
    done: choice(['rename', 'delete', 'keep'], 'what becomes of a delivered file', { default: 'rename' }),
    suffix: value('TEXT', 'what a delivered file has added to its name', nonEmpty, { default: '.COMPLETED' }),
    dryRun: toggle('print the records of what is there, and change nothing'),
    exclude: repeated('GLOB', 'also leave out these files; a glob with no slash matches their names', nonEmpty),
    pathRegex: repeated('RE', 'read only the files, at any depth, whose whole path matches', nonEmpty),
    recursive: toggle('read the folders in DIR too'),
    order: choice(['oldest', 'youngest', 'name'], 'which of the waiting files comes first', { default: 'oldest' }),
    settle: value('DURATION', 'how long a file must stay unchanged before it is read', parseDuration, {
      default: '2s',
    }),
    ...stateFlags,
    ...logZoneFlags,
    state: value('FILE', 'where to save how far delivery is confirmed (default: in $XDG_STATE_HOME/logkit)', nonEmpty),
    encoding: value('NAME', 'the encoding of the files, such as gbk or latin1', parseEncoding, { default: 'utf-8' }),
    fileKey: value('KEY', "the field for the file's path", nonEmpty, { default: 'file' }),
    maxLine: value('SIZE', 'split longer lines into pieces marked @partial', within(parseSize, '1KiB', '8MiB'), {
      default: '4MiB',
    }),
  },
  examples: [
    ['See what would be sent', 'logkit spool --dry-run logs/20260101'],
    ['Ship whatever is dropped into a folder', 'logkit spool logs/20260101 --done delete | logkit to-kafka'],
  ],
  sections: {
    Delivery: `
At least once. After a crash, a file goes on from its last confirmed record. A writer on another host that pauses for
longer than --settle can have its file finished early. spool watches the last 1,000 for an hour, also from one run to
the next, and takes back one that grows. With --done delete it cannot, so have such a writer rename its files.`,
    Limits: 'One file is open at a time. The state has a line for each file that is started and still in the folder.',
  },
  async check({ args: [folder = ''], flags, report }) {
    await logZones(flags);
    await openSpool({ ...flags, folder: resolve(nonEmpty(folder)), dryRun: true }, report);
  },
  async build({ args: [folder = ''], flags, report, terminal }) {
    if (folder === '') throw new Trouble('the folder is empty text. Is a shell variable unset?');
    if (terminal && !flags.dryRun)
      throw new Trouble('files would count as delivered to this terminal. Pipe into a sink, or look with --dry-run.');
    if (flags.suffix.includes('/')) throw new Trouble('--suffix cannot hold a slash');
    if (['message', '@id'].includes(flags.fileKey))
      throw new Trouble(`--file-key ${flags.fileKey}: every record has that field already`);
    const zoneOf = await logZones(flags);
    const source = await openSpool({ ...flags, folder: resolve(folder) }, report);
    return { source, stages: zoneOf ? [zoneStage(zoneOf, flags.fileKey)] : [] };
  },
});
