import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from '../declaration.ts';
import { flagsOf } from '../flags/common.ts';
import { loadAllCommands } from '../registry.ts';
import { EXIT_STATUS, OVERVIEW } from './overview.ts';
import { byKind, describeFlag, HEADLINE, paragraphs, TAGLINE } from './wording.ts';

const ROFF: Record<string, string> = {
  '\\': '\\e',
  '-': '\\-',
  "'": '\\(aq',
  '`': '\\(ga',
  '^': '\\(ha',
  '~': '\\(ti',
};

function roff(text: string): string {
  return text
    .replace(/[\\\-'`^~]/g, (character) => ROFF[character]!)
    .replace(/[^\0-\x7f]/gu, (wide) => `\\[u${wide.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}]`)
    .replace(/^\./gm, '\\&.');
}

const verbatim = (text: string) => `.PP\n.nf\n${roff(text)}\n.fi`;
const item = (term: string, text: string) => `.TP\n\\fB${roff(term)}\\fR\n${roff(text)}`;
const prose = (text: string) =>
  paragraphs(text).map((part) => (part.verbatim ? verbatim(part.text) : `.PP\n${roff(part.text)}`));

function page(name: string, summary: string, sections: [title: string, body: string[]][]): string {
  const body = sections.flatMap(([title, lines]) => (lines.length > 0 ? [`.SH ${title.toUpperCase()}`, ...lines] : []));
  const head = [
    '.\\" Written by npm run build, from src/commands.',
    `.TH ${name.toUpperCase()} 1 "" logkit`,
    '.nh',
    '.ad l',
  ];
  return `${[...head, '.SH NAME', `${name} \\- ${roff(summary)}`, ...body].join('\n').replace(/^(\.SH .*)\n\.PP$/gm, '$1')}\n`;
}

function proseSections(sections: Readonly<Record<string, string>>): [string, string[]][] {
  return Object.entries(sections).map(([title, text]) => [title, prose(text)]);
}

function commandPage(command: Command): string {
  const args = command.args ?? [];
  const bare = (name: string) => name.replace(/[<>]/g, '');
  const flags = flagsOf(command).map((flag) =>
    item([flag.short && `-${flag.short},`, flag.long, flag.placeholder].filter(Boolean).join(' '), describeFlag(flag)),
  );
  return page(`logkit-${command.name}`, command.summary, [
    ['Synopsis', [roff(['logkit', command.name, '[options]', ...args.map(({ name }) => bare(name))].join(' '))]],
    ['Description', prose(command.description)],
    ['Arguments', args.map(({ name, help }) => item(name.replace(/[<>[\]]/g, ''), help))],
    ['Options', flags],
    ['Examples', command.examples.flatMap(([about, line]) => [`.PP\n${roff(`${about}:`)}`, verbatim(`    ${line}`)])],
    ...proseSections({ ...command.sections, 'Exit status': command.sections?.['Exit status'] ?? EXIT_STATUS }),
    ['See also', ['.BR logkit (1)']],
  ]);
}

function mainPage(commands: Command[]): string {
  const groups = byKind(commands).flatMap(([title, group]) => [
    `.SS ${title}`,
    ...group.map(({ name, summary }) => item(`logkit-${name}(1)`, summary)),
  ]);
  return page('logkit', TAGLINE, [
    ['Synopsis', [roff('logkit COMMAND [options] [arguments]'), verbatim(HEADLINE)]],
    ['Commands', groups],
    ...proseSections({ ...OVERVIEW, 'Exit status': EXIT_STATUS }),
  ]);
}

export async function writeManPages(folder: string): Promise<void> {
  const commands = await loadAllCommands();
  const pages = new Map(commands.map((command) => [`logkit-${command.name}.1`, commandPage(command)]));
  pages.set('logkit.1', mainPage(commands));
  for (const file of readdirSync(folder)) if (!pages.has(file)) rmSync(join(folder, file));
  for (const [file, text] of pages) writeFileSync(join(folder, file), text);
}
