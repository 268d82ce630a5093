import { createHash } from 'node:crypto';
import { realpathSync, statSync } from 'node:fs';
import { hostname } from 'node:os';

/**
 * The name under which the records of a `FILE` argument are counted if they have no `@id`. It comes from the host and
 * the path, so storing a file of JSON lines again adds nothing.
 */
export function originOf(path: string): string | undefined {
  try {
    if (path === '-' || !statSync(path).isFile()) return undefined;
    return createHash('sha256')
      .update(`${hostname()}\0${realpathSync(path)}`)
      .digest('hex')
      .slice(0, 16);
  } catch {
    // Reading the file reports why.
    return undefined;
  }
}
