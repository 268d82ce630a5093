import { KiB, MiB } from '../base/units.ts';
import { Batch, type Hints } from './batch.ts';
import { grown } from './kernels/json-scanner.ts';
import { gather } from './kernels/spans.ts';
import type { LogRecord } from './record.ts';

const USUAL_ROOM = 16 * KiB;
const KEPT_ROOM = 4 * MiB;

/**
 * Builds a batch from spans of another and from new text. A stage keeps one and calls `open`, then `take`, for each
 * batch. It only lists the spans as it goes, and moves them all at the end.
 */
export class BatchWriter {
  private source: Buffer = Batch.empty.bytes;
  /** The new bytes. As `gather` has it, their positions start one past the end of the source. */
  private added = Buffer.allocUnsafeSlow(USUAL_ROOM);
  private addedSize = 0;
  private spans: Int32Array = new Int32Array(1024);
  private listed = 0;
  private spanEnd = -1;
  private size = 0;
  private ends: Int32Array = new Int32Array(1024);
  private count = 0;

  /** Starts a batch. `copy` and `keep` refer to this source. */
  open(source: Batch = Batch.empty): this {
    this.source = source.bytes;
    this.addedSize = this.listed = this.size = this.count = 0;
    this.spanEnd = -1;
    return this;
  }

  /** Adds a span of the source. Adjoining spans are moved as one. */
  copy(start: number, end: number): void {
    if (start !== this.spanEnd) {
      if (this.listed === this.spans.length) this.spans = grown(this.spans);
      this.spans[this.listed] = start;
      this.listed += 2;
    }
    this.spans[this.listed - 1] = end;
    this.spanEnd = end;
    this.size += end - start;
  }

  /** Adds a record of the source, unchanged. */
  keep(record: LogRecord): void {
    this.copy(record.start, record.end);
  }

  /** Adds the source's records from `from` up to `to` unchanged, and notes their ends. */
  keepAll(source: Batch, from: number, to: number): void {
    const { ends } = source;
    const shift = this.size - source.start(from);
    while (this.count + to - from > this.ends.length) this.ends = grown(this.ends);
    for (let record = from, own = this.ends; record < to; record++) own[this.count++] = ends[record]! + shift;
    this.copy(source.start(from), source.start(to));
  }

  /** Takes in bytes that many records of this batch need, and gives a position from which `copy` can add them. */
  lay(bytes: Uint8Array): number {
    const start = this.reserve(bytes.length);
    this.added.set(bytes, this.addedSize);
    this.addedSize += bytes.length;
    return start;
  }

  bytes(bytes: Uint8Array): void {
    const start = this.lay(bytes);
    this.copy(start, start + bytes.length);
  }

  text(text: string): void {
    const start = this.reserve(text.length * 3);
    const size = this.added.write(text, this.addedSize);
    this.addedSize += size;
    this.copy(start, start + size);
  }

  /** Adds a record, given as JSON text. */
  record(json: string): void {
    this.text(`${json}\n`);
  }

  /** Notes that a record has ended. If that is done for all of them, the batch need not look for its newlines. */
  ended(): void {
    if (this.count === this.ends.length) this.ends = grown(this.ends);
    this.ends[this.count++] = this.size;
  }

  take(hints?: Hints): Batch {
    const { source, spans, size } = this;
    const ends = this.count > 0 ? this.ends.slice(0, this.count) : undefined;
    // A short span is copied too, or keeping it would keep all of its source.
    const bytes =
      this.listed === 2 && this.spanEnd <= source.length && 2 * size >= source.length
        ? source.subarray(spans[0], spans[1])
        : gather(source, this.added.subarray(0, this.addedSize), spans.subarray(0, this.listed), size);
    if (this.added.length > KEPT_ROOM) this.added = Buffer.allocUnsafeSlow(USUAL_ROOM);
    this.open();
    return new Batch(bytes, ends, hints);
  }

  /** Makes room for more new bytes, and gives their position. */
  private reserve(size: number): number {
    if (this.addedSize + size > this.added.length) {
      const larger = Buffer.allocUnsafeSlow(Math.ceil((this.addedSize + size) * 1.5));
      this.added.copy(larger, 0, 0, this.addedSize);
      this.added = larger;
    }
    return this.source.length + 1 + this.addedSize;
  }
}
