import { Batch } from '../../records/batch.ts';
import { heldOffsets, offsetOf, streamOf } from '../../records/id.ts';
import { LogRecord } from '../../records/record.ts';
import { BatchWriter } from '../../records/writer.ts';

/** Records, and the number of the first mark that followed them into the route. */
export interface Parcel {
  readonly batch: Batch;
  readonly markNumber: number;
}

const writer = new BatchWriter();

/** The records of a batch that pass a test. */
export function pick(batch: Batch, test: (record: LogRecord) => boolean): Batch {
  writer.open(batch);
  for (const record = new LogRecord(batch); record.next(); ) if (test(record)) writer.keep(record);
  return writer.take();
}

/** What a branch was sent and has not delivered, kept so that another branch can take it over. */
export class Backlog {
  /** Each with the number of the first mark that followed it into this branch. */
  private unconfirmed: (Parcel & { sent: number })[] = [];
  /** Confirmed, but still in a stage of the branch, as an open event is. */
  private held: Parcel[] = [];

  get parcels(): Parcel[] {
    return [...this.held, ...this.unconfirmed];
  }

  get size(): number {
    return this.parcels.reduce((sum, { batch }) => sum + batch.bytes.length, 0);
  }

  get isEmpty(): boolean {
    return this.held.length + this.unconfirmed.length === 0;
  }

  /** The newest mark that nothing unconfirmed here came before. */
  get floor(): number {
    return this.unconfirmed.reduce(
      (least, { markNumber }) => Math.min(least, markNumber - 1),
      Number.POSITIVE_INFINITY,
    );
  }

  add(parcel: Parcel, sent: number): void {
    this.unconfirmed.push({ ...parcel, sent });
  }

  confirm(seq: number, holds: readonly string[]): void {
    const from = heldOffsets(holds);
    const isHeld = (record: LogRecord) => {
      const id = record.text('@id') ?? '';
      return offsetOf(id) >= (from.get(streamOf(id)) ?? Number.POSITIVE_INFINITY);
    };
    const passed = from.size === 0 ? [] : [...this.held, ...this.unconfirmed.filter(({ sent }) => sent <= seq)];
    this.held = passed
      .map(({ batch, markNumber }) => ({ batch: pick(new Batch(batch.bytes), isHeld), markNumber }))
      .filter(({ batch }) => !batch.isEmpty);
    this.unconfirmed = this.unconfirmed.filter(({ sent }) => sent > seq);
  }
}
