import { realpathSync } from 'node:fs';

/** Where files may be read. All are folders, with links resolved. */
export interface Fence {
  inside: readonly string[];
  except: readonly string[];
}

export const BEYOND_FENCE = 'it leads outside the folders given by --allow-path';

export const isUnder = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(folder.replace(/\/?$/, '/'));

/** Whether a path, with links resolved, is beyond a fence. One that leads nowhere is not, and cannot be opened. */
export function leadsOut(path: string, fence: Fence | undefined): boolean {
  if (!fence) return false;
  let real: string;
  try {
    real = realpathSync.native(path);
  } catch {
    return false;
  }
  const holds = (folder: string) => isUnder(real, folder);
  return !fence.inside.some(holds) || fence.except.some(holds);
}
