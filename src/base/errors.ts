import { getSystemErrorMap } from 'node:util';

/** A failure that the user can act on. The message says what, where and what to try; the exit status is 2. */
export class Trouble extends Error {}

/** The reader of our output has gone, as `head` does. The pipeline ends quietly. */
export class OutputClosed extends Error {}

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** An error in words: "permission denied" for a system error, else its message. */
export function reason(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const { errno, syscall, code } = error as NodeJS.ErrnoException;
  if (code === 'EMFILE') return 'too many open files (raise ulimit -n)';
  return (syscall && errno !== undefined && getSystemErrorMap().get(errno)?.[1]) || error.message;
}

/** Undefined if the work throws. It is for a look at what may be gone, or closed to us, such as another process. */
export function ifPossible<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** As `reason`, after the path that a system error names. */
export function reasonWithPath(error: unknown): string {
  const { path } = error as NodeJS.ErrnoException;
  return path ? `${path}: ${reason(error)}` : reason(error);
}
