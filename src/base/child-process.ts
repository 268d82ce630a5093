import { type ChildProcess, fork, spawn } from 'node:child_process';
import { accessSync, constants, statSync } from 'node:fs';
import { getPriority, setPriority } from 'node:os';
import { resolve } from 'node:path';
import { errorCode, ifPossible, reason, Trouble } from './errors.ts';
import { packagePath } from './paths.ts';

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

export interface WorkerOptions {
  /** How much lower its priority is than this process's. */
  niceness: number;
  stderr: 'inherit' | 'ignore';
  env?: Record<string, string>;
}

/** Starts one of the `*.worker.ts` programs as a child process. Messages to and from it may hold buffers and maps. */
export function startWorker(name: string, { niceness, stderr, env }: WorkerOptions): ChildProcess {
  const child = fork(packagePath('dist', `${name}.worker.cjs`), {
    execArgv: [],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', stderr, 'ipc'],
    env: { ...process.env, ...env },
  });
  if (child.pid && niceness > 0) setPriority(child.pid, Math.min(19, getPriority() + niceness));
  return child;
}

/** A worker calls this first. To exit in good order it would wait for the store's native threads, so it does not. */
export function endWithParent(): void {
  process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
}

/** Throws if there is no such program to run. */
export function checkProgram(program: string): void {
  const folders = program.includes('/') ? [''] : (process.env.PATH ?? '/usr/bin:/bin').split(':');
  const runs = (path: string) => ifPossible(() => accessSync(path, constants.X_OK) ?? statSync(path).isFile());
  if (!folders.some((folder) => runs(resolve(folder, program))))
    throw new Trouble(`cannot run ${program}. Check its name, its mode and PATH.`);
}
