import { Trouble } from '../base/errors.ts';
import type { Command } from './declaration.ts';

/** Every command, in the order of the help. Each is loaded only when it is used. */
const COMMANDS: Record<string, () => Promise<{ default: Command }>> = {
  tail: () => import('../commands/tail.ts'),
  'merge-lines': () => import('../commands/merge-lines.ts'),
  'annotate-host': () => import('../commands/annotate-host.ts'),
  filter: () => import('../commands/filter.ts'),
  stats: () => import('../commands/stats.ts'),
  format: () => import('../commands/format.ts'),
  'to-kafka': () => import('../commands/to-kafka.ts'),
  'to-file': () => import('../commands/to-file.ts'),
  status: () => import('../commands/status.ts'),
  completion: () => import('../commands/completion.ts'),
};

export async function loadCommand(name: string): Promise<Command> {
  if (Object.hasOwn(COMMANDS, name)) return (await COMMANDS[name]!()).default;
  const { nearest } = await import('../base/nearest.ts');
  const near = nearest(name, Object.keys(COMMANDS));
  throw new Trouble(
    `there is no command '${name}'. ${near.length > 0 ? `Did you mean ${near.join(' or ')}? ` : ''}See logkit --help.`,
  );
}

export function loadAllCommands(): Promise<Command[]> {
  return Promise.all(Object.keys(COMMANDS).map(loadCommand));
}
