import type { Sender } from './sender.ts';

/** After this many requests in a row have been taken, a size that was too large is doubled again. */
const REQUESTS_TO_GROW = 200;

/** One `post` to the driver. It is delivered when none of its entries is left. */
export interface Parcel {
  left: number;
  readonly size: number;
}

export interface Entry<Item> {
  readonly item: Item;
  readonly parcel: Parcel;
}

/** What waits for one destination, in order, and how large a request that destination takes. */
export class Queue<Item, Destination> {
  /** A request is under way, or is waiting to be made again. */
  busy = false;
  failures = 0;
  private entries: Entry<Item>[] = [];
  /** The largest request that the destination is believed to take, and the size to try next. */
  private limit: number;
  private bytes: number;
  private taken = 0;

  constructor(
    readonly destination: Destination,
    private readonly sender: Sender<Item, Destination>,
  ) {
    this.limit = this.bytes = sender.limits.bytes;
  }

  get isEmpty(): boolean {
    return this.entries.length === 0;
  }

  /** Whether it has learned nothing of its destination, so that it need not be kept. */
  get isIdle(): boolean {
    return this.isEmpty && !this.busy && this.limit === this.sender.limits.bytes;
  }

  add(entry: Entry<Item>): void {
    this.entries.push(entry);
  }

  /** Removes the entries for one request: as many as fit, and one record at least. */
  take(): Entry<Item>[] {
    const { entries, sender } = this;
    const most = Math.min(entries.length, sender.limits.items ?? entries.length);
    let [count, room] = [0, this.bytes];
    while (count < most && sender.sizeOf(entries[count]!.item) <= room) room -= sender.sizeOf(entries[count++]!.item);
    const taken = entries.splice(0, count);
    if (count === most) return taken;
    const { item, parcel } = entries[0]!;
    const [first, rest] = sender.cut?.(item, room) ?? [item];
    if (count > 0 && sender.sizeOf(first) > room) return taken;
    if (rest === undefined) entries.shift();
    else {
      entries[0] = { item: rest, parcel };
      parcel.left++;
    }
    return [...taken, { item: first, parcel }];
  }

  putBack(entries: Entry<Item>[]): void {
    if (entries.length > 0) this.entries = entries.concat(this.entries);
  }

  /** Makes the next request half as large as this one. If that is `lasting`, later ones stay so for a while. */
  halve(request: readonly Entry<Item>[], lasting: boolean): void {
    this.bytes = Math.floor(request.reduce((sum, { item }) => sum + this.sender.sizeOf(item), 0) / 2);
    if (!lasting) return;
    this.limit = Math.min(this.limit, Math.max(1, this.bytes));
    this.taken = 0;
  }

  grow(): void {
    if (++this.taken % REQUESTS_TO_GROW === 0) this.limit = Math.min(this.sender.limits.bytes, 2 * this.limit);
    this.bytes = Math.min(this.limit, 2 * this.bytes + 1);
  }
}
