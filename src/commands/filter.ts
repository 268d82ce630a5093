import { existsSync } from 'node:fs';
import { isatty } from 'node:tty';
import { Trouble } from '../base/errors.ts';
import { compileRegex } from '../base/regex.ts';
import { escapeRegex } from '../base/text.ts';
import { parseTimeRange } from '../base/time.ts';
import { parseCount, within } from '../base/units.ts';
import { defineCommand, nonEmpty, repeated, toggle, value } from '../cli/declaration.ts';
import { eventFlags, FILES, KIND_FLAGS, rangeFlags } from '../cli/flags.ts';
import { countStage, FilterStage } from '../expression/filter-stage.ts';
import { Selector } from '../expression/selector.ts';
import { type Expression, parseFilter } from '../expression/syntax.ts';
import { Template } from '../expression/template.ts';
import { fileSource } from '../files/inputs.ts';
import { templateView } from '../output/template-view.ts';
import { textSink } from '../pipe/stdio.ts';

const events = within(parseCount, '0', '10000');
const inMessage = (pattern: string): Expression => ({
  kind: 'match',
  field: 'message',
  pattern: compileRegex(pattern) && pattern,
});

export default defineCommand({
  name: 'filter',
  kind: 'transform',
  summary: 'keep the records that match',
  description: `
Passes on, unchanged, the records that match a filter such as

    level>=WARN and (status>=500 or path~'^/pay') and not "health check"

    = != < <= > >=    numbers by size, levels by severity, time as an instant
    ~ !~              a regular expression, anywhere in the value
    field in (a,b)    one of several values
    field=*           the field is there
    word "a phrase"   in any value but file and the @ keys, whatever its case
    and or not ( )    terms side by side mean and

A test of a field that is absent is false, so != and !~ are true. A quoted value is text even if it looks like a
number. With -e, --regex or -F, every argument is a file, and a record passes if any of them matches.`,
  args: [{ name: '[EXPR]', help: 'the filter' }, FILES],
  flags: {
    expression: repeated('EXPR', 'a filter', parseFilter, { short: 'e' }),
    regex: repeated('RE', 'a regular expression for the message', (text) => inMessage(nonEmpty(text))),
    fixed: repeated('TEXT', 'exact text in the message', (text) => inMessage(escapeRegex(nonEmpty(text))), {
      short: 'F',
    }),
    invert: toggle('keep the records that do not match', { short: 'v' }),
    ignoreCase: toggle('ignore case in = and ~ too', { short: 'i' }),
    count: toggle('print only how many match', { short: 'c' }),
    after: value('N', 'also keep N events after each match', events, { short: 'A' }),
    before: value('N', 'also keep N events before each match', events, { short: 'B' }),
    context: value('N', 'also keep N events before and after each match', events, { short: 'C' }),
    ...rangeFlags,
    exitStatus: toggle('exit 1 if nothing matches'),
    ...eventFlags,
    raw: KIND_FLAGS.transform.raw,
  },
  examples: [
    ['Whole events that mention a word', 'logkit filter timeout app.log'],
    ['Slow or failed requests', "logkit filter 'status>=500 or latency_ms>1000' app.json"],
    ['Count the warnings and worse', "logkit filter -c 'level>=WARN' app.json"],
  ],
  build({ args, flags, report, terminal }) {
    const { tz: zone, ignoreCase, invert, exitStatus, raw } = flags;
    const range = parseTimeRange(flags.since, flags.until, zone);
    const terms = [...flags.expression, ...flags.regex, ...flags.fixed];
    const files = [...args];
    if (terms.length === 0 && args[0] !== undefined && !(range && existsSync(args[0])))
      terms.push(parseFilter(files.shift()!));
    if (terms.length === 0 && !range) throw new Trouble("give a filter, as in: logkit filter 'level>=WARN' app.log");
    if (files.length === 0 && args.length === 1 && existsSync(args[0]!) && isatty(0)) {
      throw new Trouble(`${args[0]} is a file, and the filter comes first: logkit filter EXPR ${args[0]}`);
    }
    const any: Expression | undefined = terms.length > 1 ? { kind: 'or', terms } : terms[0];
    const expression: Expression | undefined = any && invert ? { kind: 'not', term: any } : any;
    const context = flags.count ? {} : { before: flags.before ?? flags.context, after: flags.after ?? flags.context };
    const stage = new FilterStage(
      new Selector({ expression, range, ignoreCase, zone }, report),
      { exitStatus, ...context },
      report,
    );
    const source = fileSource(files, { raw, report, events: !flags.lines });
    if (!flags.count) return { source, stages: [stage] };
    return {
      source,
      stages: [stage, countStage(report)],
      sink: textSink(templateView(Template.parse('{count}'), zone, terminal, report)),
    };
  },
});
