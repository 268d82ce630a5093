import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { ifPossible } from '../../base/errors.ts';

const MAX_COMMANDS = 20;

/**
 * Whether standard output leads through logkit's own commands to one of its sinks, which can confirm what it is sent.
 * A mark must not be written to find that out, since a command such as `mail` would take it for an alert. Only Linux
 * shows who reads a pipe.
 */
export function leadsToASink(): boolean {
  const pids = ifPossible(() => readdirSync('/proc'))?.filter((name) => /^\d+$/.test(name)) ?? [];
  const end = (pid: string, fd: number) => ifPossible(() => readlinkSync(`/proc/${pid}/fd/${fd}`));
  for (let [writer, passed] = ['self', 0]; passed < MAX_COMMANDS; passed++) {
    const pipe = end(writer, 1);
    const readers = pipe?.startsWith('pipe:') ? pids.filter((pid) => end(pid, 0) === pipe) : [];
    const next = readers.find(commandOf);
    if (next === undefined) return false;
    if (/^(?:to-|route$|buffer$)/.test(commandOf(next) ?? '')) return true;
    writer = next;
  }
  return false;
}

/** The name of the logkit command that a process runs. */
function commandOf(pid: string): string | undefined {
  const words = ifPossible(() => readFileSync(`/proc/${pid}/cmdline`, 'utf8')) ?? '';
  return /(?:^|[/\0])logkit[-\0]([a-z\d-]+)\0/.exec(words)?.[1];
}
