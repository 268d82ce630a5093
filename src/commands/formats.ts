import { Trouble } from '../base/errors.ts';
import { plural } from '../base/text.ts';
import { type Call, choice, defineCommand, toggle } from '../cli/declaration.ts';
import { readingFlags, readingOptions } from '../cli/flags/reading.ts';
import { tableDrawer } from '../cli/terminal/rows.ts';
import { print } from '../delivery/standard-output.ts';
import { namedFiles } from '../input/finding/named-files.ts';
import { readRecords } from '../input/read-file.ts';
import { checkSamples, FormatCensus, knownFormats, SAMPLED_EVENTS } from '../questions/formats.ts';
import { forgetCatalogue } from '../reading/formats/catalogue.ts';
import { addOwnFolders, configFolder, formatFilesIn, ownFormatFiles } from '../reading/formats/files/format-folders.ts';

const { layout: _, ...reading } = readingFlags;
const flags = {
  check: toggle('run the samples of your own formats, or of the format files given'),
  output: choice(['auto', 'table', 'json'], 'the form of the output; auto is a table on a terminal', {
    default: 'auto',
  }),
  ...reading,
};

export default defineCommand({
  name: 'formats',
  kind: 'operation',
  summary: 'list the known log formats, say which a log has, or check your own',
  description: `
With no argument, lists the formats that every command reads by itself, and the fields that each gives. With a FILE,
it gives a row for each format in that log: how many events have it, why, their fields and an example.

A format is one YAML file, which docs/formats.md describes. Your own go in ~/.config/logkit/formats, or under
$XDG_CONFIG_HOME if that is set, or in a folder that --formats or $LOGKIT_FORMATS names. They are tried before the
built-in ones. --check reads each of their samples as a log, and names any field that comes out wrong.`,
  args: [{ name: '[FILE...]', help: 'logs to look at, or with --check, format files or folders of them' }],
  flags,
  examples: [
    ['What can it read?', 'logkit formats --output table'],
    ['What is this log, and which fields does it have?', 'logkit formats access.log'],
  ],
  sections: {
    Limits: `The first ${SAMPLED_EVENTS.toLocaleString('en-US')} events of each log are looked at.`,
    'Exit status': '0 if all is well, 1 if a sample comes out wrong, 2 on trouble, such as a broken format file.',
  },
  async run(call) {
    if (call.flags.check) return check(call);
    const rows: object[] = call.args.length > 0 ? await census(call) : knownFormats();
    if (call.flags.output === 'json' || (call.flags.output === 'auto' && !call.terminal))
      return print(rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
    const columns = call.args.length > 0 ? ['file', 'events', 'format', 'why'] : ['format', 'about'];
    const cells = rows.map((row) => columns.map((name) => String(row[name as keyof object]).replaceAll('`', '')));
    await print((await tableDrawer())(columns, cells, {}));
  },
});

async function census({ args, flags: given, report }: Call<typeof flags>): Promise<object[]> {
  const options = await readingOptions({ ...given, layout: undefined }, report);
  const rows: object[] = [];
  for (const file of await namedFiles(args, report)) {
    const counted = new FormatCensus(options, report);
    for await (const batch of readRecords(file, { ...options, onTable: (header) => counted.takeHeader(header) })) {
      counted.take(batch);
      if (counted.isFull) break;
    }
    if (counted.rows().length === 0) report.warn(`${file} has no events`);
    rows.push(...counted.rows().map((row) => ({ file, ...row })));
  }
  return rows;
}

async function check({ args, report }: Call<typeof flags>): Promise<void> {
  addOwnFolders(args);
  forgetCatalogue();
  const files = args.length > 0 ? args.flatMap(formatFilesIn) : ownFormatFiles();
  if (files.length === 0)
    throw new Trouble(`there is no format file to check. Name one, or put it in ${configFolder()} as NAME.yaml.`);
  const results = files.map(checkSamples);
  const problems = results.flatMap((result) => result.problems);
  for (const problem of problems) report.alert(problem);
  const samples = results.reduce((sum, result) => sum + result.samples, 0);
  await print(
    `${plural(files.length, 'format')}, ${plural(samples, 'sample')}, ${plural(problems.length, 'problem')}\n`,
  );
}
