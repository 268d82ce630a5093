import { detached } from '../../base/text.ts';
import type { Event } from '../../reading/event.ts';
import { offsetOf, streamOf } from '../../records/id.ts';
import { hashOf } from '../stats/distinct.ts';

const MAX_STREAMS = 20_000;
const MAX_TIED = 100_000;

/** How far the records have been counted. */
export interface Reached {
  /** The furthest offset in each stream. */
  offsets: [stream: string, offset: number][];
  /** The latest time, and a hash of each record of that very time. */
  time: number | null;
  tied: number[];
}

/**
 * Tells the records that an earlier run has counted, so that a file can be read again from its start. A record is known
 * by its `@id` if its stream is, and otherwise by its time.
 */
export class Repeats {
  private readonly offsetsBefore: Map<string, number>;
  private readonly timeBefore: number;
  /** How many records with each hash the earlier runs counted at `timeBefore`, and have not come again yet. */
  private readonly tiedBefore = new Map<number, number>();
  private readonly offsets: Map<string, number>;
  private time: number;
  private tied: number[];

  constructor(reached?: Reached) {
    this.offsetsBefore = new Map(reached?.offsets);
    this.offsets = new Map(reached?.offsets);
    this.timeBefore = reached?.time ?? Number.NEGATIVE_INFINITY;
    this.time = this.timeBefore;
    this.tied = [...(reached?.tied ?? [])];
    for (const hash of this.tied) this.tiedBefore.set(hash, (this.tiedBefore.get(hash) ?? 0) + 1);
  }

  /** Notes the event, unless it is a repeat. `time` is undefined if it has none that is believed. */
  isRepeat(event: Event, time: number | undefined): boolean {
    const id = event.record.text('@id');
    const offset = id === undefined ? Number.NaN : offsetOf(id);
    const stream = Number.isNaN(offset) ? undefined : streamOf(id!);
    const before = stream === undefined ? undefined : this.offsetsBefore.get(stream);
    if (stream !== undefined) this.reach(stream, offset);
    if (time === undefined) return before !== undefined && offset <= before;
    if (time < this.time && time > this.timeBefore) return false;

    const hash = time < this.timeBefore ? 0 : hashOf((id !== undefined && event.logged()) || String(event.record));
    const copies = time === this.timeBefore ? (this.tiedBefore.get(hash) ?? 0) : 0;
    if (time <= this.timeBefore && (before === undefined ? time < this.timeBefore || copies > 0 : offset <= before)) {
      if (copies > 0) this.tiedBefore.set(hash, copies - 1);
      return true;
    }
    if (time > this.time) [this.time, this.tied] = [time, []];
    if (time === this.time && this.tied.length < MAX_TIED) this.tied.push(hash);
    return false;
  }

  reached(): Reached {
    const time = Number.isFinite(this.time) ? this.time : null;
    return { offsets: [...this.offsets].slice(-MAX_STREAMS), time, tied: [...this.tied] };
  }

  private reach(stream: string, offset: number): void {
    const { offsets } = this;
    const furthest = offsets.get(stream);
    if (furthest === undefined && offsets.size >= 2 * MAX_STREAMS) offsets.delete(offsets.keys().next().value!);
    if (furthest === undefined || offset > furthest)
      offsets.set(furthest === undefined ? detached(stream) : stream, offset);
  }
}
