import { closeSync, fstatSync, openSync, readSync, statSync } from 'node:fs';
import { isAbsolute, relative, resolve } from 'node:path';
import { Trouble } from '../../base/errors.ts';
import type { Report } from '../../base/report.ts';
import { isCompressed } from '../../reading/decode/compression.ts';
import { whyNotText } from '../../reading/decode/not-text.ts';
import { type DiskFile, describe } from './disk-file.ts';

/**
 * The files that `FILE` arguments name. A folder stands for all the files under it, and a quoted glob for its matches,
 * each from the oldest to the newest. Any other argument stays as it is, for its reader to open or to complain of.
 */
export async function namedFiles(args: readonly string[], report: Report): Promise<string[]> {
  const paths: string[] = [];
  for (const arg of args) {
    const kind = kindOf(arg);
    if (kind === 'file') paths.push(arg);
    else for (const path of await expand(arg, kind === 'folder', report)) paths.push(path);
  }
  return paths;
}

function kindOf(arg: string): 'file' | 'folder' | 'glob' {
  try {
    return arg !== '-' && statSync(arg).isDirectory() ? 'folder' : 'file';
  } catch {
    return /[*?[{]/.test(arg) ? 'glob' : 'file';
  }
}

async function expand(arg: string, isFolder: boolean, report: Report): Promise<string[]> {
  const { Finder } = await import('./finder.ts');
  const [folder, glob] = isFolder ? [resolve(arg), '**'] : [process.cwd(), arg];
  const { files, problems } = new Finder({ folder, globs: [glob], regexes: [], excludes: [] }).find();
  for (const [path, why] of problems) report.alert(`cannot read ${path}: ${why}`);
  // The answer may be on its way into the same folder, and a link must not count a file twice.
  const seen = new Set([describe('', fstatSync(1, { bigint: true })).key]);
  const typed = ({ path }: DiskFile) => (isAbsolute(arg) ? path : relative('', path));
  const paths = files
    .map(([file]) => file)
    .sort((a, b) => a.mtime - b.mtime || (a.path < b.path ? -1 : 1))
    .filter((file) => !seen.has(file.key) && seen.add(file.key))
    .map(typed)
    .filter((path) => {
      const binary = isFolder && isBinary(path);
      if (binary) report.warn(`left out ${path}, which is not text`);
      return !binary;
    });
  if (paths.length === 0) throw new Trouble(isFolder ? `the folder ${arg} has no log in it` : `no file matches ${arg}`);
  return paths;
}

/** A file that cannot be opened, or that is a log in a form that cannot be read, is left for its reader to name. */
function isBinary(path: string): boolean {
  let fd: number | undefined;
  try {
    fd = openSync(path, 'r');
    const room = Buffer.alloc(512);
    const head = room.subarray(0, readSync(fd, room));
    // A log that was truncated under its writer starts with a hole, which is nothing but NULs.
    return head.includes(0) && head.some(Boolean) && !isCompressed(head) && !whyNotText(head);
  } catch {
    return false;
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}
