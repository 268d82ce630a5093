import { existsSync, readFileSync } from 'node:fs';

/** Descriptors left for the state, sockets and, under `run`, the other stages. */
const RESERVED = 96;

/** How many files a command may keep open under `ulimit -n`. */
export function spareDescriptors(): number {
  const limits = existsSync('/proc/self/limits') ? readFileSync('/proc/self/limits', 'latin1') : '';
  return Math.max(8, Number(/Max open files +(\d+)/.exec(limits)?.[1] ?? 256) - RESERVED);
}
