import { Help, Option, Command as Parser } from 'commander';
import { Trouble } from '../base/errors.ts';
import type { Call, Command } from './declaration.ts';
import { flagsOf } from './flags/common.ts';
import { describeFlag, paragraphs } from './manual/wording.ts';

function parserFor(command: Command, typed: [string, string][] = []): Parser {
  const parser = new Parser(`logkit ${command.name}`)
    .helpOption('-h, --help', 'show this help')
    .configureOutput({ outputError() {} })
    .exitOverride(({ code, message }) => {
      if (code === 'commander.helpDisplayed') return;
      const problem = message
        .replace(/^error: /, '')
        .replace(/\n\((.*)\)/, '. $1')
        .replace(/(?<![.?])$/, '.');
      throw new Trouble(`${problem} See logkit ${command.name} --help.`);
    });
  for (const { name, help } of command.args ?? []) parser.argument(name, help);
  for (const flag of flagsOf(command)) {
    const names = `${flag.short ? `-${flag.short}, ` : ''}${flag.long}${flag.placeholder ? ` <${flag.placeholder}>` : ''}`;
    const option = new Option(names, describeFlag(flag));
    // --no-confirm is a flag of its own, not the opposite of --confirm.
    option.negate = false;
    parser.addOption(option).on(`option:${option.name()}`, (text?: string) => typed.push([flag.key, text ?? '']));
  }
  return parser.description(command.summary).addHelpText('after', () => {
    const width = Math.min(process.stdout.columns || 80, 100);
    const about = paragraphs(command.description).map(({ verbatim, text }) =>
      verbatim ? text : new Help().boxWrap(text, width),
    );
    const examples = command.examples.map(([about, line]) => `  # ${about}\n  ${line}`);
    return `\n${about.join('\n\n')}\n\nExamples:\n${examples.join('\n\n')}\n\nMore: man logkit-${command.name}`;
  });
}

/** Reads a command's words. `--help` prints the help and exits. */
export function parseCall(command: Command, words: readonly string[]): Pick<Call, 'args' | 'flags' | 'typed'> {
  const typed: [string, string][] = [];
  const { args } = parserFor(command, typed).parse(words, { from: 'user' });
  const flags = flagsOf(command).map((flag) => {
    const own = typed.filter(([key]) => key === flag.key).map(([, text]) => text);
    const inherited = flag.env && process.env[flag.env];
    const given = own.length > 0 ? own : [inherited || flag.default].filter((text) => text !== undefined);
    try {
      return [flag.key, flag.read(given)];
    } catch (error) {
      if (!(error instanceof Trouble)) throw error;
      const name = own.length === 0 && inherited ? flag.env : flag.long;
      const quoted = error.message.startsWith('expected') ? ` '${given.join(' ')}'` : '';
      throw new Trouble(`${name}${quoted}: ${error.message}`);
    }
  });
  return { args, flags: Object.fromEntries(flags), typed };
}
