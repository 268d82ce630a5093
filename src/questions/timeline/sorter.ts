import { MiB } from '../../base/units.ts';
import { Batch } from '../../records/batch.ts';

/** Past this many bytes, the earliest half goes out whether or not it is due. */
export const MAX_HELD = 64 * MiB;
/** The time of the events with none at the start of a file. */
export const BEFORE_ALL = -Number.MAX_VALUE;
const LEAST_SORTED = 2 * MiB;
const BATCH_RECORDS = 2000;
/** What an entry takes beside its text. */
const OVERHEAD = 150;

interface Entry {
  time: number;
  /** Settles ties between files. */
  rank: number;
  /** The record, as latin1. */
  line: string;
}

/** Holds records until no earlier one is expected, and gives them out in order of time. */
export class Sorter {
  /** Records that went out after a later one. */
  late = 0;
  private entries: Entry[] = [];
  private held = 0;
  private sortAt = LEAST_SORTED;
  private latest = Number.NEGATIVE_INFINITY;

  add(time: number, rank: number, line: string): void {
    this.entries.push({ time, rank, line });
    this.held += line.length + OVERHEAD;
  }

  /** Sorts only once half as much again has come, so that the work stays in step with the input. */
  takeDue(before: number): Iterable<Batch> {
    return this.held < this.sortAt ? [] : this.take(before);
  }

  takeAll(): Iterable<Batch> {
    return this.take(Number.POSITIVE_INFINITY);
  }

  private *take(before: number): Generator<Batch> {
    const sorted = this.entries.sort((a, b) => a.time - b.time || a.rank - b.rank);
    const due = sorted.findIndex(({ time }) => time >= before);
    const count = Math.max(due < 0 ? sorted.length : due, this.held >= MAX_HELD ? (sorted.length + 1) >> 1 : 0);
    this.entries = sorted.slice(count);
    for (let from = 0; from < count; from += BATCH_RECORDS) {
      let text = '';
      for (const { time, line } of sorted.slice(from, Math.min(count, from + BATCH_RECORDS))) {
        if (time < this.latest && time !== BEFORE_ALL) this.late++;
        this.latest = Math.max(this.latest, time);
        this.held -= line.length + OVERHEAD;
        text += `${line}\n`;
      }
      yield new Batch(Buffer.from(text, 'latin1'));
    }
    this.sortAt = Math.min(MAX_HELD, Math.max(LEAST_SORTED, 1.5 * this.held));
  }
}
