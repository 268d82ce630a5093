import { Trouble } from '../base/errors.ts';
import { parseSize, within } from '../base/units.ts';
import { defineCommand, list, nonEmpty, toggle, value } from '../cli/declaration.ts';
import { FILES } from '../cli/flags/common.ts';
import { eventInput } from '../cli/flags/events.ts';
import { readingFlags } from '../cli/flags/reading.ts';
import { type JoinKey, joinStage, readLookup } from '../questions/streaming/join.ts';

function parseKey(text: string): JoinKey {
  const [field = '', column = field, ...more] = text.split('=');
  if (field === '' || column === '' || more.length > 0) throw new Trouble('expected FIELD, or FIELD=COLUMN');
  return { field, column };
}

export default defineCommand({
  name: 'join',
  kind: 'transform',
  summary: 'add to each record the fields of its row in a table',
  description: `
Looks each record up in a table of CSV or NDJSON, and adds the other cells of the row whose --on column has the same
value. A record with no row passes unchanged, unless --only-matching is given. 404 and "404" are one value, and 007 and
7 are two. If rows share a key, the first counts, and standard error says so.

A cell never replaces what an event has. If the event has another value under its name, or the name would pass for the
event's time, level or message, the cell is added as _name.`,
  args: [FILES],
  flags: {
    with: value('FILE', 'the table: CSV with a header, or NDJSON; plain, gzip or zstd', nonEmpty),
    on: list('FIELD[=COLUMN],...', 'the field to look up, and its column if that has another name', parseKey),
    onlyMatching: toggle('drop the records that have no row'),
    maxMemory: value('SIZE', 'the most that the table may take', within(parseSize, '1MiB', '4GiB'), {
      default: '1GiB',
    }),
    ...readingFlags,
  },
  examples: [
    [
      'Errors by the team that owns the service',
      'logkit join --with owners.csv --on service app.json | logkit stats --where level=ERROR --by team',
    ],
    [
      'Only the events of the services in a table',
      'logkit join --with owners.csv --on service --only-matching app.json',
    ],
  ],
  sections: {
    Limits: `
The table is read once, at the start, and kept in memory; one that needs more than --max-memory is refused. The records
stream through, however many there are.`,
    Delivery: 'It holds nothing back, and so keeps the promise of its source.',
  },
  async build({ args, flags, report }) {
    if (flags.with === undefined || flags.on.length === 0)
      throw new Trouble('--with and --on are needed, as in: logkit join --with users.csv --on user app.log');
    if (flags.with === '-' && args.every((path) => path === '-'))
      throw new Trouble('the table and the records cannot both come from standard input');
    const lookup = await readLookup(flags.with, flags.on, flags.maxMemory, report);
    const { parsing, ...input } = await eventInput(args, flags, report);
    return { ...input, stages: [...input.stages, joinStage(lookup, { ...flags, parsing }, report)] };
  },
});
