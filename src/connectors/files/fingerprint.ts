import { digest } from '../../base/disk/stream-name.ts';
import { KiB } from '../../base/units.ts';
import type { Content } from './content.ts';

/** A file is known by its first bytes, and by the last that were seen of it. */
export const HEAD_BYTES = 4 * KiB;
export const ANCHOR_BYTES = KiB;

/** A hash of the bytes from `start` to `end`. */
export type Print = readonly [start: number, end: number, hash: string];

export function printOf(bytes: Buffer, start: number): Print {
  return [start, start + bytes.length, digest(bytes)];
}

export async function bears(content: Content, [start, end, hash]: Print): Promise<boolean> {
  return start === end || digest(await content.read(start, end - start)) === hash;
}

export function headBears(head: Buffer, [, end, hash]: Print): boolean {
  return digest(head.subarray(0, end)) === hash;
}
