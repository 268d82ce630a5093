import { Trouble } from '../base/errors.ts';
import { defineCommand, nonEmpty, pair, repeated, value } from '../cli/declaration.ts';
import { deadLetterFlags, FILES, KIND_FLAGS } from '../cli/flags/common.ts';
import { parseFlags, parseOptions } from '../cli/flags/reading.ts';
import { reviveDeadLetters } from '../delivery/sinks/dead-letters.ts';
import { fileSource } from '../input/file-arguments.ts';
import { SetAside } from '../transforms/set-aside.ts';

export default defineCommand({
  name: 'map',
  kind: 'transform',
  summary: 'change records with your own JavaScript',
  description: `
Calls the default export of MODULE with each record. The function returns a record, an array of them, or null to drop
it; if it returns nothing, the record goes on with the changes made to it. It cannot be async. The module may also
export setup(options) and close(), which can be.

    export default (record) => ({ ...record, slow: record.latency_ms > 1000 });

A field that the record lacks is read from its message when the function asks for it, as filter would read it. Only the
record's own fields are listed or copied with it; to have them all, put parse first. A field that the function
removes with delete goes from the whole record, as with annotate --drop. Any other change leaves the message as it is.

With -e, every argument is a file, and JS is a function, or statements or an expression in which the record is r.

Results keep the @id, with .1, .2 and so on if there are several. An integer too long for a number is a BigInt.
console.log goes to standard error.`,
  args: [{ name: '[MODULE]', help: 'a JavaScript file' }, FILES],
  flags: {
    eval: value('JS', 'the code, in place of a module', nonEmpty, { short: 'e' }),
    option: repeated('NAME=VALUE', "pass this to the module's setup", pair),
    ...deadLetterFlags,
    ...parseFlags,
    raw: KIND_FLAGS.transform.raw,
  },
  examples: [
    ['Add a computed field', "logkit map -e 'r.seconds = r.latency_ms / 1000' app.json"],
    [
      'Reshape some records and drop the rest',
      "logkit map -e 'r.status >= 500 ? { failed: r.service } : null' app.json",
    ],
  ],
  sections: {
    Delivery: `
A record on which the function throws goes to the dead-letter file, the rest go on, and the exit status is 1. To try
again, use logkit dead-letters --resend. The function may see a record twice after a crash, and has no time limit.`,
  },
  async build({ args, flags, report }) {
    const files = [...args];
    const path = flags.eval === undefined ? files.shift() : undefined;
    if (!path && flags.eval === undefined) throw new Trouble("give a module, or code as in: logkit map -e 'r.n = 1'");
    const aside = new SetAside('map', flags.deadLetter, files, report);
    const { inlineMapper, loadMapper } = await import('../transforms/map-module.ts');
    const { MapStage } = await import('../transforms/map.ts');
    const mapper = await (path ? loadMapper(path, Object.fromEntries(flags.option)) : inlineMapper(flags.eval!));
    return {
      source: fileSource(files, { raw: flags.raw, report }),
      stages: [reviveDeadLetters(), new MapStage(mapper, aside, parseOptions(flags), report)],
    };
  },
});
