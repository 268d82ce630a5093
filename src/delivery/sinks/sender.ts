// What a sink that delivers to another system has to write. The driver does the rest.

/** What became of a request, or of one item in it. `why` says what, where and what to try. */
export type Answer =
  | { kind: 'delivered' }
  | Retry
  /** The request is halved, and later ones stay smaller. A record that is too large alone is set aside. */
  | { kind: 'too large'; why: string }
  /** Refused for good. The record is set aside; said of a whole request, that is halved until the record is found. */
  | { kind: 'rejected'; why: string }
  /** The destination takes no record at all, so each one in the request is set aside. Said only of a whole request. */
  | { kind: 'denied'; why: string }
  /** The set-up is wrong, and the pipeline ends. */
  | { kind: 'fatal'; why: string };

/** A passing condition. The items are sent again after a wait. */
export interface Retry {
  kind: 'retry';
  why: string;
  /** It is mentioned only if it lasts, as a change of leader is. */
  routine?: boolean;
  /** The size of the request may be the cause, so the next is half as large. */
  smaller?: boolean;
  /** Another server can take it, so there is no outage and no wait. */
  elsewhere?: boolean;
}

export const DELIVERED: Answer = { kind: 'delivered' };

export interface Limits {
  /** The most in one request. It always has one record at least. */
  bytes: number;
  items?: number;
  /** Writing waits while this many bytes are not delivered. */
  undelivered: number;
  /** How many destinations may have a request under way. Each has one at most, which keeps its order. */
  atOnce?: number;
  /** Items wait this long for company, unless there are this many bytes of them. */
  linger?: { ms: number; bytes: number };
}

/** An item is a record in the form in which it is sent. A destination is a partition, a file or the like. */
export interface Sender<Item, Destination = void> {
  readonly limits: Limits;
  sizeOf(item: Item): number;
  /** Makes one request. Gives one answer for all of it, or one for each item. To throw is to answer `fatal`. */
  send(items: Item[], destination: Destination): Promise<Answer | Answer[]>;
  /** The record as it came, for the dead-letter file. A sender that never refuses one needs none. */
  recordOf?(item: Item): Buffer;
  /** For an item that is a run of records: its first part of up to `bytes`, or one record, and the rest if any. */
  cut?(item: Item, bytes: number): [first: Item, rest?: Item];
  /** Called after the wait and before the next try, to look a server up again. */
  beforeRetry?(): Promise<void>;
  /** Lets go of its connections. */
  close?(): Promise<void> | void;
}
