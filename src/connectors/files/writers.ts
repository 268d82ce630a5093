// Which files other processes have open for writing. Only Linux can tell, and only of the processes that we may see.
import { lstatSync, readdirSync, readlinkSync } from 'node:fs';
import { ifPossible } from '../../base/errors.ts';

const OWNER_WRITE = 0o200;

/** Descriptors that are open for writing on a wanted path, each as its link under /proc and that path. */
export function writersOf(wanted: (path: string) => boolean): [link: string, path: string][] {
  const writers: [string, string][] = [];
  for (const pid of ifPossible(() => readdirSync('/proc'))?.filter(Number) ?? []) {
    for (const fd of ifPossible(() => readdirSync(`/proc/${pid}/fd`)) ?? []) {
      const link = `/proc/${pid}/fd/${fd}`;
      ifPossible(() => {
        const path = readlinkSync(link);
        if (wanted(path) && lstatSync(link).mode & OWNER_WRITE) writers.push([link, path]);
      });
    }
  }
  return writers;
}
