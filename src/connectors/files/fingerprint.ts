import { createHash } from 'node:crypto';
import { KiB } from '../../base/units.ts';
import { inodeOf } from '../../input/finding/disk-file.ts';
import type { Content } from './content.ts';

/** A file is known by its first bytes, and by the last that were seen of it. */
export const HEAD_BYTES = 4 * KiB;
export const ANCHOR_BYTES = KiB;

/** A hash of the bytes from `start` to `end`. */
export type Print = readonly [start: number, end: number, hash: string];

const digest = (bytes: Buffer | string) => createHash('sha1').update(bytes).digest('hex').slice(0, 16);

export function printOf(bytes: Buffer, start: number): Print {
  return [start, start + bytes.length, digest(bytes)];
}

export async function bears(content: Content, [start, end, hash]: Print): Promise<boolean> {
  return start === end || digest(await content.read(start, end - start)) === hash;
}

export function headBears(head: Buffer, [, end, hash]: Print): boolean {
  return digest(head.subarray(0, end)) === hash;
}

/** The name of a file in `@id`. It comes from the inode and the first line, so renaming and growing keep it. */
export function streamName(key: string, head: Buffer, taken: (name: string) => boolean = () => false): string {
  const start = head.subarray(0, 256);
  let name = digest(`${inodeOf(key)} ${start.toString('latin1').split('\n', 1)[0]}`);
  while (taken(name)) name = digest(name);
  return name;
}
