import { homedir } from 'node:os';
import { isAbsolute, relative } from 'node:path';
import { parse, type SyntaxNode, type Word, type WordPart } from 'unbash';
import { Trouble } from '../../base/errors.ts';
import { excerpt } from '../../base/text.ts';
import { Finder } from '../../input/finding/finder.ts';

/**
 * The words of each command of a pipeline in shell syntax, less any leading `logkit`. Variables, `~` and globs are
 * expanded as the shell would; whatever else only a shell can do is refused.
 */
export function splitPipeline(script: string, origin: string): string[][] {
  const text = script
    .replace(/^\ufeff/, '')
    .replaceAll('\r\n', '\n')
    .replace(QUOTED_OR_SELECT, (found) => (found === 'select' ? '\\select' : found));
  const place = (pos: number) => `${origin}, line ${text.slice(0, pos).split('\n').length}`;
  const refuse = (node: Pick<SyntaxNode, 'pos' | 'end'>, problem: string): never => {
    throw new Trouble(`${place(node.pos)}, at ${excerpt(text.slice(node.pos, node.end))}: ${problem}`);
  };

  // The shell would join such a name, which the parser does not.
  const cut = /\$\w*(?:\\\n)+[\w{]/.exec(text);
  if (cut) throw new Trouble(`${place(cut.index)}: a variable runs on into the next line. Put a space before the \\.`);

  const { commands: statements, errors = [] } = parse(text);
  if (errors[0]) throw new Trouble(`${place(errors[0].pos)}: ${errors[0].message}`);
  const [first, second] = statements;
  if (!first) throw new Trouble(`${origin} holds no command`);
  if (second) refuse(second, 'only one pipeline can be run. End a line with | or \\ to continue it.');
  const { command } = first;
  if (first.background || (command.type === 'Pipeline' && command.prefixes.length > 0)) refuse(first, NEEDS_SHELL);
  if (command.type === 'Pipeline' && command.operators.includes('|&')) refuse(first, NEEDS_SHELL);

  return (command.type === 'Pipeline' ? command.commands : [command]).map((node) => {
    if (node.type !== 'Command' || !node.name) return refuse(node, NEEDS_SHELL);
    if (node.redirects[0]) refuse(node.redirects[0], 'redirect logkit run as a whole, or use to-file, or quote this');
    const words = [...node.prefix, node.name, ...node.args].flatMap((word) =>
      word.type === 'Word' ? expand(word, refuse) : refuse(word, 'set variables before logkit run starts'),
    );
    return /(?:^|\/)logkit$/.test(words[0] ?? '') ? words.slice(1) : words;
  });
}

/** To a shell, a bare `select` opens a loop. Quotes, escapes and comments are matched only to pass over them. */
const QUOTED_OR_SELECT = /'[^']*'|"(?:\\.|[^"\\])*"|\\.|(?<!\S)#[^\n]*|(?<![^\s|])select(?=\s)/gs;

const NEEDS_SHELL = 'this needs a shell. logkit run takes logkit commands joined by |.';

type Refuse = (node: SyntaxNode, problem: string) => never;

function expand(word: Word, refuse: Refuse): string[] {
  const { pos, end } = word;
  const parts = word.parts ?? [{ type: 'Literal', pos, end, text: word.text, value: word.value }];
  /** Each word so far, as text and as a glob. An unquoted variable can make several, or none. */
  const words = [{ text: '', glob: '', wild: false, quoted: false }];
  for (const [index, part] of parts.entries()) {
    let value = textOf(part, refuse);
    if (index === 0 && /^~(?:\/|$)/.test(part.text)) value = homedir() + value.slice(1);
    const loose = part.type === 'SimpleExpansion' || part.type === 'ParameterExpansion';
    for (const [at, piece] of (loose ? value.split(/[ \t\n]+/) : [value]).entries()) {
      if (at > 0) words.push({ text: '', glob: '', wild: false, quoted: false });
      const last = words.at(-1)!;
      const wild = part.type === 'Glob' || (loose && /[*?[]/.test(piece));
      last.text += piece;
      last.glob += wild ? piece : piece.replace(/[*?[\]{}()!]/g, '\\$&');
      last.wild ||= wild;
      last.quoted ||= part.type.endsWith('Quoted');
    }
  }
  return words.flatMap(({ text, glob, wild, quoted }) => {
    const paths = wild ? matches(glob.replace(/\*{2,}/g, '*')) : [];
    return paths.length > 0 ? paths : text !== '' || quoted ? text : [];
  });
}

function textOf(part: WordPart, refuse: Refuse): string {
  const variable = (name: string) =>
    process.env[name] ?? refuse(part, `the variable ${name} is not set. For a dollar sign, use single quotes.`);
  if ('value' in part) return part.value;
  if (part.type === 'DoubleQuoted') return part.parts.map((inner) => textOf(inner, refuse)).join('');
  if (part.type === 'SimpleExpansion') return variable(part.text.slice(1));
  if (part.type !== 'ParameterExpansion' || part.prefix || part.index) return refuse(part, NEEDS_SHELL);
  const { parameter, operation } = part;
  if (!operation) return variable(parameter);
  if (operation.type !== 'Default' || operation.operator !== ':-') return refuse(part, NEEDS_SHELL);
  const { parts, value } = operation.operand;
  return process.env[parameter] || (parts?.map((inner) => textOf(inner, refuse)).join('') ?? value);
}

function matches(glob: string): string[] {
  const folder = process.cwd();
  const { files } = new Finder({ folder, globs: [glob], regexes: [], excludes: [] }).find();
  return files.map(([{ path }]) => (isAbsolute(glob) ? path : relative(folder, path))).sort();
}
