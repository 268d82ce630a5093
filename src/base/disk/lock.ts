import { spawnSync } from 'node:child_process';
import { closeSync, constants, existsSync, openSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode, reason, Trouble } from '../errors.ts';

const BSD_EXCLUSIVE_LOCK = 0x20;

/**
 * A descriptor that holds the kernel's lock on a file, which goes when the process does; undefined if it is taken.
 * Node has no flock(). The lock belongs to the open file, so flock(1) can take it for us and exit.
 */
function tryLock(path: string, create: number): number | undefined {
  if (process.platform !== 'linux') {
    try {
      return openSync(path, create | constants.O_NONBLOCK | BSD_EXCLUSIVE_LOCK);
    } catch (error) {
      if (errorCode(error) === 'EAGAIN') return undefined;
      throw error;
    }
  }
  const fd = openSync(path, create);
  const env = { PATH: `${process.env.PATH}:/usr/bin:/bin` };
  const { status, error, stderr } = spawnSync('flock', ['-n', '3'], { env, stdio: ['ignore', 'ignore', 'pipe', fd] });
  if (status === 0) return fd;
  closeSync(fd);
  if (status === 1 && stderr.length === 0) return undefined;
  const why = error ? `flock: ${reason(error)}. Install util-linux.` : String(stderr).trim();
  throw new Trouble(`cannot lock ${path}: ${why}`);
}

/** Takes a lock and returns the function that frees it, or undefined if another process keeps it for half a second. */
export async function lock(path: string): Promise<(() => void) | undefined> {
  for (let tries = 0; tries < 5; tries++) {
    const fd = tryLock(path, constants.O_RDWR | constants.O_CREAT);
    if (fd !== undefined) return () => closeSync(fd);
    await sleep(100);
  }
  return undefined;
}

export function isLocked(path: string): boolean {
  if (!existsSync(path)) return false;
  const fd = tryLock(path, constants.O_RDONLY);
  if (fd !== undefined) closeSync(fd);
  return fd === undefined;
}
