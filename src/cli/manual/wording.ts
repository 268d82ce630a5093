// The words that help, man pages and completions have in common.
import type { Command, Flag } from '../declaration.ts';

export const TAGLINE = 'ship, search and sum up logs with shell pipes';

export const KIND_TITLES: Record<Command['kind'], string> = {
  source: 'Sources',
  transform: 'Transforms',
  summary: 'Summaries',
  sink: 'Sinks',
  operation: 'Operations',
};

export const HEADLINE = "logkit tail '/app/logs/*/app.log' | logkit merge-lines --pattern '^\\d' | logkit to-kafka";

export function byKind(commands: readonly Command[]): [title: string, commands: Command[]][] {
  return Object.entries(KIND_TITLES).map(([kind, title]) => [
    title,
    commands.filter((command) => command.kind === kind),
  ]);
}

export function describeFlag(flag: Flag<unknown>): string {
  const notes = [
    flag.choices?.join(', '),
    flag.default && `default: ${flag.default}`,
    flag.env && `variable: ${flag.env}`,
  ];
  const said = notes.filter(Boolean).join('; ');
  return said ? `${flag.help} (${said})` : flag.help;
}

/** Flowing text is joined into one line; an indented paragraph keeps its lines. */
export function paragraphs(text: string): { verbatim: boolean; text: string }[] {
  return text
    .replace(/^\n+|\s+$/g, '')
    .split(/\n\n+/)
    .map((part) =>
      part.startsWith(' ') ? { verbatim: true, text: part } : { verbatim: false, text: part.replaceAll('\n', ' ') },
    );
}
