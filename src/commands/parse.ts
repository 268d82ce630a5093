import { Trouble } from '../base/errors.ts';
import { defineCommand, nonEmpty, repeated, toggle, value } from '../cli/declaration.ts';
import { FILES } from '../cli/flags/common.ts';
import { readingFlags, readingOptions } from '../cli/flags/reading.ts';
import { threadFlags } from '../cli/flags/threads.ts';
import { questionInput } from '../input/file-arguments.ts';
import { namedFiles } from '../input/finding/named-files.ts';
import { threadedSource } from '../input/threads/threaded-source.ts';
import { parseJob } from '../questions/jobs/parse.ts';
import { formatNamed } from '../reading/formats/catalogue.ts';
import { grokFormat } from '../reading/formats/grok/grok-format.ts';
import { regexFormat } from '../reading/formats/layout.ts';
import { MAX_PAIRS } from '../reading/formats/pairs.ts';
import { ParseStage } from '../transforms/parse.ts';

export default defineCommand({
  name: 'parse',
  kind: 'transform',
  summary: 'turn the text of a log into fields',
  description: `
Finds the format of each message and adds its fields, with time in UTC and level in capitals. Formats can be layered,
as JSON after a syslog header is. A name stays with the record, or the outermost layer, that has it, and another value
of that name becomes _name; only what --regex, --grok, --layout or --field finds takes the name from the record. A line
that does not parse is kept, marked @unparsed and counted; --verbose says which formats were found.

filter, stats, top, patterns and timeline read the same fields by themselves. Use parse to ship or store the fields,
or for a log that needs --regex or --grok. logkit formats lists the known formats, and docs/formats.md says how to add one.`,
  args: [FILES],
  flags: {
    format: value('NAME', 'try only this format, of those that logkit formats lists', nonEmpty, { default: 'auto' }),
    regex: value('RE', 'a regular expression whose named groups become fields', regexFormat),
    grok: repeated('PATTERN', "a grok pattern, such as '%{IP:client} %{NUMBER:ms:int}'; the first that fits", nonEmpty),
    grokPatterns: repeated('FILE', 'a file or folder of more named patterns for --grok', nonEmpty),
    ...readingFlags,
    field: value('NAME', 'parse this field in place of the message', nonEmpty),
    keepRaw: toggle('keep the line as it was logged, in _message'),
    ...threadFlags,
    strict: toggle('exit 1 if a line or a time does not parse'),
  },
  examples: [
    ['Fields from an access log', 'logkit parse access.log'],
    ['With the pattern that wrote the log', "logkit parse --layout '%d %p [%t] %c - %m%n' app.log"],
    ['Pick out one value', "logkit parse --regex 'cost=(?<ms>[\\d.]+)ms' app.log"],
    ['With a pattern from Logstash', "logkit parse --grok '%{IPORHOST:client} %{USER} %{USER:user}' access.log"],
  ],
  sections: {
    Limits: `
A format is looked for in the first 65,536 characters of a message, and a time of no known format in the first 200.
At most ${MAX_PAIRS} key=value pairs are read from a line. A --regex, --grok or --layout that runs for half a second on one
record is stopped, and the record goes on marked @stuck.`,
  },
  async build({ args, flags, report }) {
    const { regex, layout, separator, field, keepRaw, strict } = flags;
    const { name: format, patterns, keys } = formatNamed(flags.format);
    if ([regex, layout, flags.grok[0], format !== 'auto'].filter(Boolean).length > 1)
      throw new Trouble('--format, --regex, --grok and --layout each say how to read a line. Give one of them.');
    if (flags.grokPatterns.length > 0 && flags.grok.length === 0)
      throw new Trouble("--grok-patterns only names patterns. Say which to use, as in --grok '%{MY_LINE}'.");
    const own = regex ?? layout ?? (flags.grok.length > 0 ? grokFormat(flags.grok, flags.grokPatterns) : undefined);
    const tables = !own && !field && (format === 'auto' || format === 'csv' || keys.length > 0);
    const csv = tables && (format === 'csv' ? { certain: true, separator } : {});
    // A format of one line that is not recognised must not have its lines joined.
    const oneLine = format === 'kv' || (patterns.length > 0 && patterns.every(({ event }) => event === 'one-line'));
    const events = !flags.lines && !oneLine;
    const options = { ...(await readingOptions(flags, report)), own, format, field };
    const paths = await namedFiles(args, report);
    const stage = new ParseStage({ ...options, keepRaw, strict }, report);
    const source = threadedSource(
      paths,
      { ...options, events, csv, threads: flags.threads },
      parseJob({ keepRaw }, stage),
    );
    const input = questionInput(paths, { ...options, events, csv });
    return source ? { source } : { ...input, stages: [...input.stages, stage] };
  },
});
