import { MiB } from '../../base/units.ts';
import type { LogRecord } from '../../reading/event.ts';

/** Up to this many records are all kept, so that the figures are exact. */
export const WHOLE_SIZE = 50_000;
/** Once the figures cannot be exact, fewer records will do. */
export const SAMPLE_SIZE = 20_000;
export const SAMPLE_BYTES = 48 * MiB;

export interface Sampled {
  /** Its place in the whole input. */
  order: number;
  /** The record and its newline, as latin1. */
  line: string;
  file: string | undefined;
}

/** An even sample of any number of records, by reservoir sampling. The same input always gives the same sample. */
export class Sample {
  /** How many records it was offered. */
  total = 0;
  readonly records: Sampled[] = [];
  private bytes = 0;
  private state = 0x2545f491;
  private size = WHOLE_SIZE;

  constructor(private readonly sampleSize = SAMPLE_SIZE) {}

  get isWhole(): boolean {
    return this.records.length === this.total;
  }

  offer(record: LogRecord, order: number): void {
    const { records } = this;
    const place = ++this.total <= this.size ? records.length : this.below(this.total);
    if (place >= this.size) return;
    const { batch } = record;
    const line = batch.bytes.toString('latin1', record.start, record.end);
    this.bytes += line.length - (records[place]?.line.length ?? 0);
    records[place] = { order, line, file: batch.provenance?.file };
    // Leaving out a member at random keeps the rest an even sample.
    while (records.length > 1 && (this.bytes > SAMPLE_BYTES || (!this.isWhole && records.length > this.sampleSize))) {
      const out = this.below(records.length);
      this.bytes -= records[out]!.line.length;
      records[out] = records.at(-1)!;
      this.size = --records.length;
    }
  }

  private below(limit: number): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    const once = Math.imul(this.state ^ (this.state >>> 16), 0x21f0aaad);
    const twice = Math.imul(once ^ (once >>> 15), 0x735a2d97);
    return Math.floor((((twice ^ (twice >>> 15)) >>> 0) / 2 ** 32) * limit);
  }
}
