import { randomBytes } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { reason, Trouble } from '../../base/errors.ts';

/** A file of lines that only its maker can read. It loses its name at once, so nothing is left after a kill. */
export class ScratchFile {
  size = 0;
  private readonly fd: number;

  constructor(private readonly folder: string) {
    const path = join(folder, `logkit-sort-${randomBytes(8).toString('hex')}`);
    this.fd = this.attempt(() => openSync(path, 'wx+', 0o600));
    unlinkSync(path);
  }

  append(text: string): void {
    const bytes = Buffer.from(text);
    this.attempt(() => writeFileSync(this.fd, bytes));
    this.size += bytes.length;
  }

  /** The lines between two offsets, without their newlines. */
  *lines(start: number, end: number, room: Buffer): Generator<string> {
    const decoder = new StringDecoder();
    for (let [at, rest] = [start, '']; at < end; ) {
      const read = this.attempt(() => readSync(this.fd, room, 0, Math.min(room.length, end - at), at));
      if (read === 0) throw new Trouble(`a temporary file in ${this.folder} was cut short`);
      at += read;
      const lines = decoder.write(room.subarray(0, read)).split('\n');
      lines[0] = rest + lines[0];
      rest = lines.pop()!;
      yield* lines;
    }
  }

  close(): void {
    closeSync(this.fd);
  }

  private attempt<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw new Trouble(
        `cannot sort in ${this.folder}: ${reason(error)}. Set TMPDIR to a folder with room for the input.`,
      );
    }
  }
}
