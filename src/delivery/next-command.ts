import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { basename } from 'node:path';
import { ifPossible } from '../base/errors.ts';

/** The commands that confirm whatever marks they are given. */
const CONFIRMING = /^(?:to-[\w-]+|buffer)$/;

/** Whether our standard output is a pipe into a logkit command that confirms. Only Linux can tell. */
export function sinkFollows(): boolean {
  const linkOf = (pid: string, fd: number) => ifPossible(() => readlinkSync(`/proc/${pid}/fd/${fd}`));
  const pipe = linkOf('self', 1);
  if (!pipe?.startsWith('pipe:')) return false;
  const readers = readdirSync('/proc').filter((pid) => Number(pid) && linkOf(pid, 0) === pipe);
  return readers.some((pid) => {
    const words = ifPossible(() => readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0')) ?? [];
    const [runtime = '', program = '', command = ''] = words.slice(basename(words[0] ?? '') === 'env' ? 1 : 0);
    return basename(runtime) === 'node' && basename(program) === 'logkit' && CONFIRMING.test(command);
  });
}
