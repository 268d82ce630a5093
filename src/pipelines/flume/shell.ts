// Writing shell. Nothing from a configuration reaches the script except through `quote` or `comment`.
import { harmless } from '../../base/text.ts';

const WIDTH = 110;

/** A command, in pieces that each stay on one line. */
export type Step = readonly string[];

export function quote(text: string): string {
  if (/^[\w@%+=:,./-]+$/.test(text)) return text;
  return text.includes("'") && !/["$`\\!]/.test(text) ? `"${text}"` : `'${text.replaceAll("'", "'\\''")}'`;
}

/** Nothing if there is no value. */
export function option(name: string, value: string | number | undefined | false): string[] {
  return value === undefined || value === false ? [] : [`--${name} ${quote(String(value))}`];
}

export const toggled = (name: string, on: boolean): string[] => (on ? [`--${name}`] : []);

/** Arguments that might start with a dash. They go last. */
export function operands(...words: string[]): string {
  return [...(words.some((word) => word.startsWith('-')) ? ['--'] : []), ...words.map(quote)].join(' ');
}

export const step = (command: string, ...pieces: (string | string[])[]): Step => [
  `logkit ${command}`,
  ...pieces.flat(),
];

/** A name that is safe as a file's, and that no other name shares. */
export const fileName = (name: string): string =>
  name.replace(/[^\w-]/g, (character) => `%${character.charCodeAt(0).toString(16)}`);

/** A file in the script's folder of state. */
export const stateFile = (...names: string[]): string => `"$STATE/${names.map(fileName).join('.')}"`;

export const onOneLine = (steps: readonly Step[]): string => steps.map((each) => each.join(' ')).join(' | ');

export function pipeline(steps: readonly Step[]): string {
  const laidOut = steps.map((each) => each.join(each.join(' ').length > WIDTH ? ' \\\n    ' : ' '));
  return laidOut.join(' |\n  ');
}

export function comment(text: string, bullet = ''): string {
  const lines =
    harmless(text)
      .replace(/\s+/g, ' ')
      .match(/\S.{0,105}(?= |$)|\S+/g) ?? [];
  return lines.map((line, at) => `# ${at === 0 ? bullet : ' '.repeat(bullet.length)}${line}`).join('\n');
}
