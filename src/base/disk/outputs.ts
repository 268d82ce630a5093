// The files that this process writes, so that it can tell when its own lines come back as input.
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { keyOf, NAMING_BYTES, streamName } from './stream-name.ts';

/** Past this many, the oldest is forgotten. */
const MAX_OUTPUTS = 50_000;

const paths = new Map<string, string>();

/** The path of each, by the name that a source would give the file in `@id`. */
export const outputs: ReadonlyMap<string, string> = paths;

/** Call once a file has its first line. For an archive, `plain` is the file that it was made from. */
export function noteOutput(path: string, plain = path): void {
  let fd: number | undefined;
  try {
    const stats = statSync(path, { bigint: true });
    if (!stats.isFile() || stats.size === 0n) return;
    fd = openSync(plain, 'r');
    const head = Buffer.allocUnsafe(NAMING_BYTES);
    const length = readSync(fd, head, 0, head.length, 0);
    paths.set(streamName(keyOf(stats), head.subarray(0, length)), path);
    if (paths.size > MAX_OUTPUTS) paths.delete(paths.keys().next().value!);
  } catch {
    // A file that is not there, or that we cannot read, is no input of this pipeline.
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}
