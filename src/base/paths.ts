import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** A path inside the installed package. This file is two folders deep as source, and one when bundled. */
export function packagePath(...parts: string[]): string {
  const root = new URL(import.meta.url.endsWith('.ts') ? '../..' : '..', import.meta.url);
  return join(fileURLToPath(root), ...parts);
}

/** A path under `$XDG_STATE_HOME/logkit`. */
export function statePath(...parts: string[]): string {
  return join(process.env.XDG_STATE_HOME || join(homedir(), '.local', 'state'), 'logkit', ...parts);
}
