import { readFileSync } from 'node:fs';
import { Trouble } from '../base/errors.ts';
import { packagePath } from '../base/paths.ts';
import type { Command } from './declaration.ts';

/** Each file in src/commands is a command. The build lists them. */
const commandNames = (): string[] => JSON.parse(readFileSync(packagePath('dist', 'commands.json'), 'utf8'));

/** Jobs that people look for under a name of their own. */
const DONE_BY = new Map([
  ['mask', 'replace --mask'],
  ['redact', 'replace --mask'],
  ['hash', 'replace --mask --hash'],
  ['grep', 'filter'],
  ['health', 'status'],
  ['replay', 'dead-letters --resend'],
]);

/** A command, and what it depends on, is loaded only when it is used. */
export async function loadCommand(name: string): Promise<Command> {
  const names = commandNames();
  if (names.includes(name)) return (await import(`../commands/${name}.ts`)).default;
  const { nearest } = await import('../base/nearest.ts');
  const near = DONE_BY.has(name) ? [DONE_BY.get(name)] : nearest(name, names);
  const hint = near.length > 0 ? `Did you mean ${near.join(' or ')}? ` : '';
  throw new Trouble(`there is no command '${name}'. ${hint}See logkit --help.`);
}

export function loadAllCommands(): Promise<Command[]> {
  return Promise.all(commandNames().map(loadCommand));
}
