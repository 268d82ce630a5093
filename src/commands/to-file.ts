import { checkWritable } from '../base/disk/durable.ts';
import { reason, Trouble } from '../base/errors.ts';
import { parseCount, parseDuration, parseSize, within } from '../base/units.ts';
import { defineCommand, nonEmpty, toggle, value } from '../cli/declaration.ts';
import { deadLetterFlags, FILES, KIND_FLAGS, zoneFlags } from '../cli/flags/common.ts';
import { FileSink } from '../connectors/files/write/file-sink.ts';
import type { RollOptions } from '../connectors/files/write/rolling-file.ts';
import { fileSource } from '../input/file-arguments.ts';
import { look } from '../input/finding/disk-file.ts';
import { Template } from '../language/template.ts';

export default defineCommand({
  name: 'to-file',
  kind: 'sink',
  summary: 'append records to files',
  description: `
Appends each record as a line to the file that the template names, and makes the folders that it needs. In a field's
value, slashes, control characters and leading dots become _, so it cannot lead out of the template's folder. A
record that lacks a field with no fallback goes to the dead-letter file.

If the file is renamed or deleted, as logrotate does, a new one is started. A rolled file is named PATH.TIME, in UTC.
If the source also reads a file that to-file writes, those lines are not written again, and it says so.`,
  args: [{ name: '<TEMPLATE>', help: 'the path to write' }, FILES],
  flags: {
    value: value('TEMPLATE', 'the line to write (default: the whole record)', (text) => Template.parse(nonEmpty(text))),
    rollSize: value('SIZE', 'roll a file before it grows past this', within(parseSize, '1', '1TiB')),
    rollAge: value(
      'DURATION',
      'roll a file at the first write after it is this old',
      within(parseDuration, '1s', '10y'),
    ),
    gzip: toggle('compress files once they are rolled'),
    maxOpen: value('N', 'the most files to keep open, as far as ulimit -n allows', within(parseCount, '1', '10000'), {
      default: '64',
    }),
    ...deadLetterFlags,
    ...zoneFlags,
    raw: KIND_FLAGS.sink.raw,
  },
  examples: [
    [
      'Keep a copy, in pieces of 100 MB',
      'logkit tail --once app.log | logkit to-file copy.ndjson --roll-size 100MB --gzip',
    ],
    [
      'A file for each service and day',
      "logkit to-file 'archive/{service}/{time:%Y%m%d}.log' --value '{message}' app.json",
    ],
  ],
  sections: {
    Delivery: `
At least once: a record is confirmed when its file is synced. If a crash left half a line at the end of a file, it is
moved to PATH.torn before anything is added. A full disk ends the command with status 2, and leaves no half line.`,
    Limits: 'With more files in use than --max-open, up to 16 MiB of lines wait in memory, for 2 seconds at most.',
  },
  destination: ({ args }) => args[0],
  check(call) {
    const [target = ''] = call.args;
    const { fixed } = pathOf(call);
    try {
      checkWritable(fixed ?? `${target.slice(0, target.indexOf('{'))}any`);
    } catch (error) {
      throw new Trouble(`cannot write ${target}: ${reason(error)}`);
    }
  },
  build(call) {
    const { args, flags, report } = call;
    const sink = new FileSink({ ...flags, path: pathOf(call), zone: flags.tz }, report);
    return { source: fileSource(args.slice(1), { raw: flags.raw, report }), sink };
  },
});

function pathOf({ args: [target = '', ...files], flags }: { args: string[]; flags: RollOptions }): Template {
  if (target === '') throw new Trouble('the path is empty. Is a shell variable unset?');
  if (target.endsWith('/')) throw new Trouble(`${target} is a folder. Add a file name.`);
  if (flags.gzip && !flags.rollSize && !flags.rollAge)
    throw new Trouble('--gzip compresses rolled files. Give --roll-size or --roll-age too.');
  const own = look(target)?.key;
  if (own && files.some((file) => look(file)?.key === own))
    throw new Trouble(`${target} is both an input and the output`);
  return Template.parse(target);
}
