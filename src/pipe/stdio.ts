import { closeSync, fdatasync, fstatSync, ftruncateSync, openSync, writeFileSync } from 'node:fs';
import { isatty } from 'node:tty';
import { promisify } from 'node:util';
import { errorCode, OutputClosed, reason, Trouble } from '../base/errors.ts';
import type { Batch } from './batch.ts';
import type { Sink } from './contracts.ts';
import { defused, encodeMark, type Mark } from './mark.ts';

/** Standard output, for data. */
export class Stdout {
  private readonly stats = fstatSync(1);

  constructor() {
    // Each write reports its own failure.
    if (!this.stats.isFile()) process.stdout.on('error', () => {});
  }

  /** Whether another program reads what we write. The journal is a socket too, but is where records end. */
  get isPipe(): boolean {
    const { stats } = this;
    return stats.isFIFO() || (stats.isSocket() && process.env.JOURNAL_STREAM !== `${stats.dev}:${stats.ino}`);
  }

  /** Resolves once the system has the bytes. A full pipe does not stop timers and signals meanwhile. */
  async write(data: Uint8Array | string): Promise<void> {
    if (data.length === 0) return;
    try {
      if (this.stats.isFile()) appendWhole(data);
      else
        await new Promise((resolve, reject) =>
          process.stdout.write(data, (error) => (error ? reject(error) : resolve(0))),
        );
    } catch (error) {
      if (errorCode(error) === 'EPIPE' || errorCode(error) === 'ECONNRESET') throw new OutputClosed();
      throw cannotWrite(error);
    }
  }

  /** Ends a pipe while we live on. A foreign command that buffers, as grep does, then passes on what it has. */
  hangUp(): void {
    // Node would put the pipe back into blocking mode at exit, for the others who share it.
    (process.stdout as { _handle?: { setBlocking(on: boolean): void } })._handle?.setBlocking(true);
    closeSync(1);
    openSync('/dev/null', 'w');
  }

  async sync(): Promise<void> {
    if (!this.stats.isFile()) return;
    await promisify(fdatasync)(1).catch((error) => Promise.reject(cannotWrite(error)));
  }
}

function cannotWrite(error: unknown): Trouble {
  return new Trouble(`cannot write to standard output: ${reason(error)}`);
}

/** A full disk must not leave half a line for the next run's first record to be glued to. */
function appendWhole(data: Uint8Array | string): void {
  const { size } = fstatSync(1);
  try {
    writeFileSync(1, data);
  } catch (error) {
    ftruncateSync(1, size);
    throw error;
  }
}

export const stdoutIsTerminal = (): boolean => isatty(1);

/** Writes NDJSON. Into a pipe it passes marks on, unless told to confirm them. */
export function recordSink(confirms: boolean): Sink {
  const stdout = new Stdout();
  const forwards = stdout.isPipe && !confirms;
  const forward = async (mark: Mark) => {
    await stdout.write(encodeMark(mark));
    if (mark.last) stdout.hangUp();
  };
  return {
    write: (batch) => stdout.write(defused(batch).bytes),
    flush: async (confirming) => (confirming ? stdout.sync() : undefined),
    ...(forwards && { forward }),
  };
}

/** Shows records as text. */
export interface View {
  show(batch: Batch): string;
  /** What is left to print when the input is over. */
  end?(): string;
}

/** Writes a view's text, and so confirms. A view that keeps records until its end must not be fed before the end. */
export function textSink(view: View): Sink {
  const stdout = new Stdout();
  return {
    write: (batch) => stdout.write(view.show(batch)),
    end: () => stdout.write(view.end?.() ?? ''),
    flush: async (confirming) => (confirming ? stdout.sync() : undefined),
  };
}

/** Prints the result of a command that is not a pipeline. */
export function print(text: string): Promise<void> {
  return new Stdout().write(text);
}
