import { RECORD_OVERHEAD, type Records, sizeOf, startOf } from './record-batch.ts';

/** Under the broker's default limit for a batch. */
const USUAL_CAP = 1_000_000;

/** One `write` of the sink. It is delivered when none of its records is left. */
export interface Parcel {
  left: number;
  readonly size: number;
}

export interface Load extends Records {
  readonly parcel: Parcel;
  /** A record as it came in, for the dead-letter file. */
  original(record: number): Buffer;
}

/** The records waiting for one partition, in order. One batch of them is in flight at a time. */
export class PartitionQueue {
  leader = -1;
  busy = false;
  /** The largest batch that the topic is believed to take, and the size to try next. */
  private limit = USUAL_CAP;
  private cap = USUAL_CAP;
  private loads: Load[] = [];
  private heir: PartitionQueue | undefined;

  constructor(
    readonly topic: string,
    readonly partition: number,
  ) {}

  get isEmpty(): boolean {
    return this.loads.length === 0;
  }

  add(load: Load): void {
    this.loads.push(load);
  }

  /** Removes the records for one batch: as many as fit, and at least one. */
  take(): Load[] {
    const taken: Load[] = [];
    let room = this.cap;
    for (const load of this.loads) {
      if (sizeOf(load) > room) break;
      room -= sizeOf(load);
      taken.push(load);
    }
    this.loads = this.loads.slice(taken.length);
    const [next] = this.loads;
    if (!next) return taken;
    let to = next.from + (taken.length === 0 ? 1 : 0);
    while (to < next.to && next.ends[to]! - startOf(next, next.from) + RECORD_OVERHEAD * (to + 1 - next.from) <= room)
      to++;
    if (to > next.from) taken.push({ ...next, to });
    if (to < next.to) this.loads[0] = { ...next, from: to };
    else this.loads.shift();
    return taken;
  }

  putBack(loads: Load[]): void {
    this.loads = [...loads, ...this.loads];
  }

  /** Halves the next batch. If the last was `tooLarge`, later ones stay that small. */
  shrink(refusedSize: number, tooLarge: boolean): void {
    this.cap = Math.floor(refusedSize / 2);
    if (tooLarge) this.limit = Math.min(this.limit, this.cap);
  }

  grow(): void {
    this.cap = Math.min(this.limit, this.cap * 2);
  }

  /** For a partition that no longer exists. */
  divertTo(queue: PartitionQueue): void {
    this.heir = queue;
  }

  /** Hands what it holds to the queue that has taken its place, if there is one, and returns whichever has it. */
  settle(): PartitionQueue {
    if (!this.heir) return this;
    for (const load of this.loads.splice(0)) this.heir.add(load);
    return this.heir.settle();
  }
}
