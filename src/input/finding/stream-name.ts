import { createHash } from 'node:crypto';
import { inodeOf } from './disk-file.ts';

export const digest = (bytes: Buffer | string): string => createHash('sha1').update(bytes).digest('hex').slice(0, 16);

/** The name of a file in `@id`. It comes from the inode and the first line, so renaming and growing keep it. */
export function streamName(key: string, head: Buffer, taken: (name: string) => boolean = () => false): string {
  const start = head.subarray(0, 256);
  let name = digest(`${inodeOf(key)} ${start.toString('latin1').split('\n', 1)[0]}`);
  while (taken(name)) name = digest(name);
  return name;
}
