import { KiB, MiB } from '../base/units.ts';
import { Batch, type Hints } from './batch.ts';
import { grown } from './kernels/json-scanner.ts';
import type { LogRecord } from './record.ts';

const USUAL_ROOM = 1024 * KiB;
const KEPT_ROOM = 4 * MiB;
/** Copying fewer bytes than this between two buffers costs more in set-up than in copying. */
const SHORT_RUN = 2 * KiB;

/**
 * Builds a batch from runs of another and from new text. A stage keeps one and calls `open`, then `take`, for each
 * batch. The source is laid at the front of the same buffer as the output, where short runs move fastest.
 */
export class BatchWriter {
  private room = Buffer.allocUnsafeSlow(USUAL_ROOM);
  private source: Buffer = Batch.empty.bytes;
  private sourceIsLaid = false;
  private length = 0;
  private runStart = 0;
  private runEnd = 0;
  private ends: Int32Array = new Int32Array(1024);
  private count = 0;

  /** Starts a batch. `copy` and `keep` refer to this source. */
  open(source: Batch = Batch.empty): this {
    this.source = source.bytes;
    this.sourceIsLaid = false;
    this.length = this.source.length;
    this.runStart = this.runEnd = this.count = 0;
    return this;
  }

  /** Adds a span of the source. Adjoining spans are moved as one. */
  copy(start: number, end: number): void {
    if (start !== this.runEnd) {
      this.moveRun();
      this.runStart = start;
    }
    this.runEnd = end;
  }

  /** Adds a record of the source, unchanged. */
  keep(record: LogRecord): void {
    this.copy(record.start, record.end);
  }

  bytes(bytes: Uint8Array): void {
    this.moveRun();
    this.reserve(bytes.length);
    this.room.set(bytes, this.length);
    this.length += bytes.length;
  }

  text(text: string): void {
    this.moveRun();
    this.reserve(text.length * 3);
    this.length += this.room.write(text, this.length);
  }

  /** Adds a record, given as JSON text. */
  record(json: string): void {
    this.text(`${json}\n`);
  }

  /** Notes that a record has ended. If that is done for all of them, the batch need not look for its newlines. */
  ended(): void {
    if (this.count === this.ends.length) this.ends = grown(this.ends);
    this.ends[this.count++] = this.length - this.source.length + this.runEnd - this.runStart;
  }

  take(hints?: Hints): Batch {
    const ends = this.count > 0 ? this.ends.slice(0, this.count) : undefined;
    let bytes: Buffer;
    // A short run is copied too, or keeping it would keep all of its source.
    if (this.length === this.source.length && 2 * (this.runEnd - this.runStart) >= this.source.length) {
      bytes = this.source.subarray(this.runStart, this.runEnd);
    } else {
      this.moveRun();
      bytes = Buffer.allocUnsafe(this.length - this.source.length);
      // Until something is written, the room may be shorter than the source.
      if (bytes.length > 0) this.room.copy(bytes, 0, this.source.length, this.length);
    }
    if (this.room.length > KEPT_ROOM) this.room = Buffer.allocUnsafeSlow(USUAL_ROOM);
    this.open();
    return new Batch(bytes, ends, hints);
  }

  private moveRun(): void {
    const { runStart, runEnd } = this;
    const size = runEnd - runStart;
    if (size === 0) return;
    this.reserve(size);
    if (!this.sourceIsLaid && size < SHORT_RUN) {
      this.room.set(this.source);
      this.sourceIsLaid = true;
    }
    if (this.sourceIsLaid) this.room.copyWithin(this.length, runStart, runEnd);
    else this.source.copy(this.room, this.length, runStart, runEnd);
    this.length += size;
    this.runStart = runEnd;
  }

  private reserve(size: number): void {
    if (this.length + size <= this.room.length) return;
    const larger = Buffer.allocUnsafeSlow(Math.ceil((this.length + size) * 1.5));
    this.room.copy(larger, 0, 0, Math.min(this.length, this.room.length));
    this.room = larger;
  }
}
