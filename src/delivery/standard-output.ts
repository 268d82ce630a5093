import { closeSync, fdatasync, fstatSync, ftruncateSync, openSync, writeFileSync } from 'node:fs';
import { isatty } from 'node:tty';
import { promisify } from 'node:util';
import { Alarm } from '../base/alarm.ts';
import { noteOutput } from '../base/disk/outputs.ts';
import { errorCode, OutputClosed, reason, Trouble } from '../base/errors.ts';
import { KiB } from '../base/units.ts';
import type { Sink, View } from './contracts.ts';
import { defused, encodeMark } from './marks/mark.ts';
import { sinkFollows } from './next-command.ts';

const STDOUT = '/dev/stdout';

/** A pipe holds 64 KiB. Working this far ahead of it keeps a stage busy while the next one waits for a core. */
const WRITE_AHEAD = 512 * KiB;

/** Standard output, for data. */
export class Stdout {
  private readonly stats = fstatSync(1);
  private queued = 0;
  private written = 0;
  private failure: unknown;
  private readonly changed = new Alarm();

  constructor() {
    // Each write reports its own failure.
    if (!this.stats.isFile()) process.stdout.on('error', () => {});
    else noteOutput(STDOUT);
  }

  /** Whether another program reads what we write. The journal is a socket too, but is where records end. */
  get isPipe(): boolean {
    const { stats } = this;
    return stats.isFIFO() || (stats.isSocket() && process.env.JOURNAL_STREAM !== `${stats.dev}:${stats.ino}`);
  }

  /** Resolves when there is room for more. A full pipe does not stop timers and signals meanwhile. */
  async write(data: Uint8Array | string): Promise<void> {
    if (data.length === 0) return;
    if (this.stats.isFile()) return appendWhole(data);
    this.queued += data.length;
    process.stdout.write(data, (error) => {
      this.written += data.length;
      this.failure ??= error;
      this.changed.ring();
    });
    await this.until(this.queued - WRITE_AHEAD);
  }

  /** Resolves once the system has all written so far. */
  drained(): Promise<void> {
    return this.until(this.queued);
  }

  /** Ends a pipe while we live on. A foreign command that buffers, as grep does, then passes on what it has. */
  hangUp(): void {
    // Node would put the pipe back into blocking mode at exit, for the others who share it.
    (process.stdout as { _handle?: { setBlocking(on: boolean): void } })._handle?.setBlocking(true);
    closeSync(1);
    openSync('/dev/null', 'w');
  }

  async flush(durably: boolean): Promise<void> {
    await this.drained();
    if (durably && this.stats.isFile())
      await promisify(fdatasync)(1).catch((error) => Promise.reject(cannotWrite(error)));
  }

  private async until(written: number): Promise<void> {
    if (this.written < written) await this.changed.until(() => this.written >= written);
    if (this.failure) throw cannotWrite(this.failure);
  }
}

function cannotWrite(error: unknown): Error {
  if (errorCode(error) === 'EPIPE' || errorCode(error) === 'ECONNRESET') return new OutputClosed();
  return new Trouble(`cannot write to standard output: ${reason(error)}`);
}

/** A full disk must not leave half a line for the next run's first record to be glued to. */
function appendWhole(data: Uint8Array | string): void {
  const { size } = fstatSync(1);
  try {
    writeFileSync(1, data);
  } catch (error) {
    ftruncateSync(1, size);
    throw cannotWrite(error);
  }
  if (size === 0) noteOutput(STDOUT);
}

export const stdoutIsTerminal = (): boolean => isatty(1);

/** Passes marks on into a pipe, or confirms them if nothing behind it will. */
function forwarder(stdout: Stdout, confirms: boolean | Promise<boolean>): NonNullable<Sink['forward']> {
  return async (mark, confirm) => {
    if (await confirms) {
      await stdout.drained();
      return confirm(mark);
    }
    await stdout.write(encodeMark(mark));
    // Marks go on while nothing else does, so they are how an idle stage learns that its reader has gone.
    await stdout.drained();
    if (mark.last) stdout.hangUp();
  };
}

/** Writes NDJSON. Into a pipe it passes marks on, unless told to confirm them. */
export function recordSink(confirms: boolean | Promise<boolean>): Sink {
  const stdout = new Stdout();
  return {
    write: (batch) => stdout.write(defused(batch).bytes),
    flush: (confirming) => stdout.flush(confirming),
    ...(stdout.isPipe && confirms !== true && { forward: forwarder(stdout, confirms) }),
  };
}

/**
 * Writes a view's text, and so confirms, unless a logkit sink reads it: that gets the marks.
 * A view that keeps records until its end must not be fed before the end.
 */
export function textSink(view: View): Sink {
  const stdout = new Stdout();
  const end = () => stdout.write(view.end?.() ?? '');
  const sink: Sink = {
    view,
    write: (batch) => stdout.write(view.show(batch)),
    flush: (confirming) => stdout.flush(confirming),
    end,
  };
  if (!stdout.isPipe || !sinkFollows()) return sink;
  const forward = forwarder(stdout, false);
  let ended: Promise<void> | undefined;
  sink.end = () => (ended ??= end());
  sink.forward = async (mark, confirm) => {
    if (mark.last) await sink.end!(mark.last);
    await forward(mark, confirm);
  };
  return sink;
}

/** Prints the result of a command that is not a pipeline. */
export async function print(text: string): Promise<void> {
  const stdout = new Stdout();
  await stdout.write(text);
  await stdout.drained();
}
