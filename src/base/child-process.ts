import { type ChildProcess, spawn } from 'node:child_process';
import type { Emit } from '../delivery/contracts.ts';
import { Batch } from '../records/batch.ts';
import { LineReader, type ReadOptions, type Run } from '../records/line-reader.ts';
import { errorCode, reason, Trouble } from './errors.ts';

/** A status, or the signal that ended the process. */
export type Exit = number | NodeJS.Signals;

export function describeExit(exit: Exit): string {
  return typeof exit === 'number' ? `ended with status ${exit}` : `was ended by ${exit}`;
}

/** Rejects if the program could not be started. */
export function exitOf(child: ChildProcess, program: string): Promise<Exit> {
  const exit = new Promise<Exit>((resolve, reject) => {
    child.on('exit', (status, signal) => resolve(status ?? signal!));
    child.on('error', (error) => {
      const advice = /\s/.test(program) ? "For a shell line, write: -- sh -c '…'" : 'Check its name and PATH.';
      reject(new Trouble(`cannot run ${program}: ${reason(error)}. ${advice}`));
    });
  });
  exit.catch(() => {});
  return exit;
}

/** Signals a child that was started `detached`, and all that it started. */
export function signalGroup({ pid }: ChildProcess, signal: NodeJS.Signals): void {
  try {
    if (pid !== undefined) process.kill(-pid, signal);
  } catch (error) {
    if (errorCode(error) !== 'ESRCH' && errorCode(error) !== 'EPERM') throw error;
  }
}

const WATCHDOG = `trap '' TERM INT HUP; read -r word || { kill -TERM "-$1" && sleep 3 && kill -KILL "-$1"; }`;

/**
 * Has a `detached` child's group ended if this process dies first, even by `kill -9`: a shell waits for our end of a
 * pipe to close. Returns the function that dismisses it.
 */
export function tether({ pid }: ChildProcess): () => void {
  if (pid === undefined) return () => {};
  const watchdog = spawn('/bin/sh', ['-c', WATCHDOG, 'logkit-watchdog', String(pid)], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  watchdog.stdin.on('error', () => {});
  return () => void watchdog.stdin.end('\n');
}

/** Emits a program's output as records, up to its end. */
export async function emitOutput(output: AsyncIterable<Buffer>, options: ReadOptions, emit: Emit): Promise<void> {
  const reader = new LineReader(options);
  const pass = (runs: Run[]) => emit(Batch.concat(runs.map(({ batch }) => batch)));
  for await (const chunk of output) await pass(reader.push(chunk));
  await pass(reader.end());
}
