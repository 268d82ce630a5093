import { createHash } from 'node:crypto';
import type { BigIntStats } from 'node:fs';

/** The most of a file's start that its name depends on. */
export const NAMING_BYTES = 256;

/** Tells a file from all others on this machine, under whatever name. */
export const keyOf = (stats: BigIntStats): string => `${stats.dev}:${stats.ino}:${stats.birthtimeNs}`;

/** A key without its device number, which can change when a disk is mounted again. */
export const inodeOf = (key: string): string => key.slice(key.indexOf(':') + 1);

export const digest = (bytes: Buffer | string): string => createHash('sha1').update(bytes).digest('hex').slice(0, 16);

/** The name of a file in `@id`. It comes from the inode and the first line, so renaming and growing keep it. */
export function streamName(key: string, head: Buffer, taken: (name: string) => boolean = () => false): string {
  const start = head.subarray(0, NAMING_BYTES);
  let name = digest(`${inodeOf(key)} ${start.toString('latin1').split('\n', 1)[0]}`);
  while (taken(name)) name = digest(name);
  return name;
}
