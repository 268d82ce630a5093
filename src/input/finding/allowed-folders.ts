import { realpathSync } from 'node:fs';

/** Where files may be read. All are folders, with links resolved. */
export interface AllowedFolders {
  inside: readonly string[];
  except: readonly string[];
}

export const OUTSIDE_ALLOWED = 'it leads outside the folders given by --allow-path';

export const isUnder = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(folder.replace(/\/?$/, '/'));

/** Whether a path, with links resolved, is outside the allowed folders. One that leads nowhere is not, and cannot be opened. */
export function leadsOut(path: string, allowed: AllowedFolders | undefined): boolean {
  if (!allowed) return false;
  let real: string;
  try {
    real = realpathSync.native(path);
  } catch {
    return false;
  }
  const holds = (folder: string) => isUnder(real, folder);
  return !allowed.inside.some(holds) || allowed.except.some(holds);
}
