import { existsSync, statSync } from 'node:fs';
import { isatty } from 'node:tty';
import { Trouble } from '../base/errors.ts';
import { compileRegex } from '../base/regex.ts';
import type { Report } from '../base/report.ts';
import { escapeRegex } from '../base/text.ts';
import { parseCount, within } from '../base/units.ts';
import { defineCommand, nonEmpty, repeated, toggle, value } from '../cli/declaration.ts';
import { FILES, KIND_FLAGS, rangeFlags } from '../cli/flags/common.ts';
import { listedFlags } from '../cli/flags/listed.ts';
import { readingFlags, readingOptions, seekFlags } from '../cli/flags/reading.ts';
import { threadFlags } from '../cli/flags/threads.ts';
import { recordView, showsText } from '../cli/terminal/record-view.ts';
import { templateView } from '../cli/terminal/template-view.ts';
import { textSink } from '../delivery/standard-output.ts';
import { questionInput } from '../input/file-arguments.ts';
import { namedFiles } from '../input/finding/named-files.ts';
import { threadedSource } from '../input/threads/threaded-source.ts';
import { highlightsOf } from '../language/filter/highlights.ts';
import { Selector } from '../language/filter/selector.ts';
import { type Expression, parseFilter } from '../language/filter/syntax.ts';
import { Template } from '../language/template.ts';
import { filterJob, suitsThreads } from '../questions/jobs/filter.ts';
import { LOGGED } from '../reading/event.ts';
import { parseTimeRange } from '../reading/time/typed-time.ts';
import { countStage, FilterStage } from '../transforms/filter.ts';

const events = within(parseCount, '0', '10000');
const inMessage = (pattern: string): Expression => ({
  kind: 'match',
  field: LOGGED,
  pattern: compileRegex(pattern) && pattern,
});

const isFile = (path: string) => existsSync(path) && !statSync(path).isDirectory();

const isFolderOrGlob = (arg: string) => /^[^\s=<>~]*\/[^\s=<>~]*$/.test(arg) && (arg.includes('*') || existsSync(arg));

/** A word can be both a filter and a file, so it stops only where going on would hang or fail. */
function hintIfFile([first, ...rest]: string[], report: Report): void {
  if (!isFile(first!)) return;
  const hint = `${first} is a file, and the filter comes first: logkit filter EXPR ${first}`;
  if (rest.length === 0 ? isatty(0) : !rest.every((path) => path === '-' || existsSync(path))) throw new Trouble(hint);
  report.warn(`${hint}. To search for its name, use -e.`);
}

export default defineCommand({
  name: 'filter',
  kind: 'transform',
  summary: 'keep the records that match',
  description: `
Passes on, unchanged, the records that match a filter such as

    level>=WARN and (status>=500 or path~'^/pay') and not "health check"

    = != < <= > >=    numbers, durations and sizes by size, levels by severity,
                      time as --since takes it; = takes a network, 10.0.0.0/8
    ~ !~              a regular expression, anywhere in the value
    field in (a,b)    one of several values
    field=*           the field is there
    word "a phrase"   in any value but file and the @ keys, whatever its case
    and or not ( )    terms side by side mean and

A field that a record lacks is read from its text, as parse would read it, and text is merged into whole events.
message is an event's own words, without its header; --regex and -F search the whole line. A test of a list holds if
it does for a member. A test of a field that is absent is false, so != and !~ are true. After =, a quoted value is
text even if it looks like a number. With -e, --regex, -F or -f, every argument is a file, and a record passes if any
of them matches.`,
  args: [{ name: '[EXPR]', help: 'the filter' }, FILES],
  flags: {
    expression: repeated('EXPR', 'a filter', parseFilter, { short: 'e' }),
    regex: repeated('RE', 'a regular expression for the text as it was logged', (text) => inMessage(nonEmpty(text))),
    fixed: repeated('TEXT', 'exact text in what was logged', (text) => inMessage(escapeRegex(nonEmpty(text))), {
      short: 'F',
    }),
    ...listedFlags,
    invert: toggle('keep the records that do not match', { short: 'v' }),
    ignoreCase: toggle('ignore case in = and ~ too', { short: 'i' }),
    count: toggle('print only how many match', { short: 'c' }),
    after: value('N', 'also keep N events after each match', events, { short: 'A' }),
    before: value('N', 'also keep N events before each match', events, { short: 'B' }),
    context: value('N', 'also keep N events before and after each match', events, { short: 'C' }),
    ...rangeFlags,
    ...seekFlags,
    ...readingFlags,
    ...threadFlags,
    exitStatus: toggle('exit 1 if nothing matches'),
    output: KIND_FLAGS.transform.output,
  },
  examples: [
    ['Whole events that mention a word', 'logkit filter timeout app.log'],
    ['Errors with their stack traces, and two events around each', "logkit filter 'level>=ERROR' -C 2 app.log"],
    ['Slow or failed requests', "logkit filter 'status>=500 or latency_ms>1000' app.json"],
    ['The events of a list of users', "logkit filter -f <(printf 'u1\\nu2\\n') app.json"],
    ['Count the warnings and worse', "logkit filter -c 'level>=WARN' app.json"],
  ],
  async build({ args, flags, report, terminal }) {
    const { ignoreCase, invert, exitStatus } = flags;
    const options = await readingOptions(flags, report);
    const range = parseTimeRange(flags.since, flags.until, options.zone);
    const terms = [...flags.expression, ...flags.regex, ...flags.fixed, ...flags.fixedFrom];
    const files = [...args];
    if (terms.length === 0 && args[0] !== undefined && !(range && (isFile(args[0]) || isFolderOrGlob(args[0])))) {
      hintIfFile(args, report);
      terms.push(parseFilter(files.shift()!));
    }
    if (terms.length === 0 && !range) throw new Trouble("give a filter, as in: logkit filter 'level>=WARN' app.log");
    const any: Expression | undefined = terms.length > 1 ? { kind: 'or', terms } : terms[0];
    const expression: Expression | undefined = any && invert ? { kind: 'not', term: any } : any;
    const selector = new Selector({ ...options, expression, range, ignoreCase, asked: !exitStatus }, report);
    const { before = flags.context, after = flags.context } = flags.count ? { before: 0, after: 0 } : flags;
    const paths = await namedFiles(files, report);
    const input = questionInput(paths, {
      ...options,
      range: flags.noSeek ? undefined : range,
      prefilter: before || after ? undefined : selector.prefilter,
    });
    const stage = new FilterStage(selector, { exitStatus, before, after }, report);
    const job =
      expression &&
      !before &&
      !after &&
      suitsThreads(expression) &&
      filterJob({ expression, ignoreCase }, selector, stage);
    const threaded = job ? threadedSource(paths, { ...options, range, threads: flags.threads }, job) : undefined;
    input.source = threaded ?? input.source;
    const stages = threaded ? [] : [...input.stages, stage];
    if (flags.count) {
      const view = templateView(Template.parse('{count}'), options, terminal, report);
      return { ...input, stages: [...stages, countStage(report)], sink: textSink(view) };
    }
    if (!showsText(flags.output, terminal)) return { ...input, stages };
    const highlights = expression ? highlightsOf(expression, ignoreCase) : [];
    return { ...input, stages, sink: textSink(await recordView({ highlights })) };
  },
});
