import { createHash } from 'node:crypto';
import { KiB } from '../base/units.ts';
import type { Content } from './content.ts';
import { inodeOf } from './disk.ts';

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

const PACKED = /\.(?:gz|bz2|xz|zst|zip|lz4|Z)$/;
const NUMBERED = /(?<=\.[a-z]\w*|\/[^/.]+)[._-](?:\d[\d._:T-]*|old)$/i;
const DATED = /[._-]\d{4}-?\d\d-?\d\d[\d._:T-]*(?=\.[a-z]+$)/i;

/** The path that a rotated file once had: `a.log` for `a.log.2.gz`, `a.log-20260101` and `a-2026-01-01.1.log`. */
export function unrotated(path: string): string {
  return path.replace(PACKED, '').replace(NUMBERED, '').replace(DATED, '');
}

/** Every path that a file could have been rotated from, nearest first. */
export function formerPaths(path: string): string[] {
  const plain = path.replace(PACKED, '');
  return [plain, plain.replace(/\.\d+$/, ''), plain.replace(/[._-]\d{8,10}$/, ''), unrotated(path)].filter(
    (former) => former !== path,
  );
}
