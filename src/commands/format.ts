import { existsSync } from 'node:fs';
import { defineCommand } from '../cli/declaration.ts';
import { FILES, KIND_FLAGS } from '../cli/flags/common.ts';
import { parseFlags, parseOptions } from '../cli/flags/reading.ts';
import { recordView } from '../cli/terminal/record-view.ts';
import { templateView } from '../cli/terminal/template-view.ts';
import { textSink } from '../delivery/standard-output.ts';
import { fileSource } from '../input/file-arguments.ts';
import { Template } from '../language/template.ts';

export default defineCommand({
  name: 'format',
  kind: 'sink',
  summary: 'print records as text',
  description: `
Prints the template for each record. {field} is a field's value, or nothing if it is absent; {field|TEXT} has a
fallback; {time:%H:%M} formats a time as strftime does; \\t and \\n are a tab and a newline. A field that a record lacks
is read from its message, as parse would read it; {message} itself is the whole line. With no template it prints time, level and message, then the other
fields.`,
  args: [{ name: '[TEMPLATE]', help: 'what to print; a first argument with no { is a file' }, FILES],
  flags: { ...parseFlags, raw: KIND_FLAGS.sink.raw },
  examples: [
    ['Make a JSON log readable', 'logkit format app.json'],
    ['Choose the columns', "logkit format '{time:%H:%M:%S}\\t{status}\\t{user|-}' app.json"],
  ],
  sections: {
    Delivery:
      'It confirms what it has written, so any command can follow it. A logkit sink right behind it confirms in its place.',
  },
  async build({ args, flags, report, terminal }) {
    const [first = ''] = args;
    const text =
      first.includes('{') && !existsSync(first) ? first.replaceAll('\\t', '\t').replaceAll('\\n', '\n') : undefined;
    const view =
      text === undefined
        ? await recordView()
        : templateView(Template.parse(text), parseOptions(flags), terminal, report);
    return {
      source: fileSource(args.slice(text === undefined ? 0 : 1), { raw: flags.raw, report }),
      sink: textSink(view),
    };
  },
});
