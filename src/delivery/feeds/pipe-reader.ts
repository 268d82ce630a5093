import { Socket } from 'node:net';
import { Alarm } from '../../base/alarm.ts';
import { KiB } from '../../base/units.ts';
import { batchMemory } from '../../records/memory.ts';

const SLAB = 384 * KiB;
const LEAST_ROOM = 64 * KiB;
/** How long bytes wait for more to join them. */
const GATHER_MS = 2;

export interface ByteStream extends AsyncIterable<Buffer> {
  destroy(): void;
}

/**
 * Reads a pipe into large chunks that end with a line. A stream would give 64 KiB at a time, cut anywhere, and the
 * work done for each chunk was a quarter of a pipeline's CPU.
 */
export class PipeReader implements ByteStream {
  private slab = batchMemory(SLAB);
  /** The bytes of the slab that are read and not yet given out. */
  private start = 0;
  private end = 0;
  private readonly ready: Buffer[] = [];
  private timer: NodeJS.Timeout | undefined;
  private failure: unknown;
  private over = false;
  private readonly changed = new Alarm();
  private readonly socket: Socket;

  constructor(fd: number) {
    const onread = { buffer: () => this.slab.subarray(this.end), callback: (size: number) => this.received(size) };
    const options = { fd, readable: true, writable: false, onread };
    this.socket = new Socket(options)
      .on('error', (error) => {
        this.failure = error;
      })
      .on('close', () => {
        this.release(this.end);
        this.over = true;
        this.changed.ring();
      });
  }

  async *[Symbol.asyncIterator](): AsyncIterator<Buffer> {
    while (this.ready.length > 0 || !this.over) {
      const chunk = this.ready.shift();
      if (this.ready.length === 0 && this.socket.isPaused()) this.socket.resume();
      if (chunk) yield chunk;
      else await this.changed.wait();
    }
    if (this.failure) throw this.failure;
  }

  destroy(): void {
    clearTimeout(this.timer);
    this.socket.destroy();
  }

  private received(size: number): boolean {
    this.end += size;
    if (SLAB - this.end >= LEAST_ROOM) {
      this.timer ??= setTimeout(() => this.release(this.lastLineEnd()), GATHER_MS);
      return true;
    }
    const lineEnd = this.lastLineEnd();
    this.release(this.end - lineEnd < LEAST_ROOM ? lineEnd : this.end);
    const next = batchMemory(SLAB);
    this.end = this.slab.copy(next, 0, this.start, this.end);
    [this.slab, this.start] = [next, 0];
    if (this.ready.length > 1) this.socket.pause();
    return true;
  }

  private lastLineEnd(): number {
    return this.start + this.slab.subarray(this.start, this.end).lastIndexOf(0x0a) + 1;
  }

  private release(upTo: number): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (upTo > this.start) this.ready.push(this.slab.subarray(this.start, upTo));
    this.start = upTo;
    this.changed.ring();
  }
}
