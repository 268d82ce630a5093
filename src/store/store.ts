import { Trouble } from '../base/errors.ts';
import type { TimeRange } from '../reading/time/instants.ts';
import type { Batch } from '../records/batch.ts';

export type Order = 'newest' | 'oldest';

export const ALL_TIME: TimeRange = { since: Number.NEGATIVE_INFINITY, until: Number.POSITIVE_INFINITY };

/** Records, each with its time in whole epoch milliseconds. */
export interface Rows {
  readonly batch: Batch;
  readonly times: Float64Array;
}

/** Rows to be stored. Record `n` that has no `@id` is known by the stand-in `<origin>:<first + n>`. */
export interface NewRows extends Rows {
  readonly origin: string;
  readonly first: number;
}

export interface StoredRows extends Rows {
  /** For each record, a text that is the same for copies of one event, and differs between the others of a source. */
  readonly keys: readonly string[];
}

export interface Scan {
  readonly range: TimeRange;
  readonly order: Order;
  /**
   * A hint, which a store may ignore. A wanted record's JSON holds one text of each list, in any case of its ASCII
   * letters, unless it has a `\u` escape.
   */
  readonly literals?: readonly (readonly string[])[] | undefined;
  /** Likewise, a regular expression for RE2 that finds something in a wanted record's JSON, in any case. */
  readonly pattern?: string | undefined;
  /** Likewise, whole numbers, one of each list. A record may spell one with an exponent. */
  readonly numbers?: readonly (readonly string[])[] | undefined;
  /** Ends the scan, which then throws the signal's reason. */
  readonly signal?: AbortSignal | undefined;
}

/** A figure is absent if the store cannot tell it quickly. */
export interface SourceInfo {
  readonly name: string;
  /** Copies that are not merged yet count too. */
  readonly events?: number | undefined;
  readonly bytes?: number | undefined;
  /** The times of its oldest and newest events. */
  readonly first?: number | undefined;
  readonly last?: number | undefined;
}

/** Gives, at each call, the rows of a source that were stored since the call before, whatever their times. */
export type Arrivals = () => AsyncIterable<StoredRows>;

/**
 * Where events are kept. A source comes to be with its first row; until then it reads as empty. Damage that a store can
 * read around goes to its report as an alert. Any other failure is thrown, and never gives a short answer.
 */
export interface Store {
  /** As a user would type it. */
  readonly location: string;
  /** True if it is another system. */
  readonly remote: boolean;
  /** Resolves once the rows are durable and searchable. Rows with the same time and key are one row. */
  append(source: string, rows: readonly NewRows[]): Promise<void>;
  /** The rows in a range of time, each once, in order of time, in batches of a few megabytes at most. */
  scan(source: string, scan: Scan): AsyncIterable<StoredRows>;
  /** In order of name. */
  sources(): Promise<SourceInfo[]>;
  /** The names of `sources`, for a store that can tell them more quickly. */
  names?(): Promise<string[]>;
  /** False if there was no such source. */
  drop(source: string): Promise<boolean>;
  /** Lets go of the events older than `ms`. A writer calls it as it starts, and then every few minutes. */
  retain(source: string, ms: number): Promise<void>;
  /** How many rows each `step` milliseconds from the epoch hold, by the step's start, without reading the records. */
  counts?(source: string, range: TimeRange, step: number, signal?: AbortSignal): Promise<Map<number, number>>;
  /** Starts to watch a source. Without this, following looks at the latest times only. */
  watch?(source: string): Promise<Arrivals>;
  /** Merges and compresses all that it can. A store that needs it also does so by itself, while it is appended to. */
  compact?(source: string, signal?: AbortSignal): Promise<void>;
  /** Nothing more is coming, so an outage should not be waited out for ever. */
  bound?(): void;
  /** Finishes the upkeep that appending has left. `close` cuts it short. */
  settle?(signal?: AbortSignal): Promise<void>;
  close(): Promise<void>;
}

export const isSourceName = (text: string): boolean => /^\w[\w.-]{0,63}$/.test(text);

/** Checks a source's name, which is then safe as a folder, a table and a part of a URL. */
export function sourceName(text: string): string {
  if (isSourceName(text)) return text;
  throw new Trouble("a source's name is 1 to 64 letters, digits, _, - and dots, and does not start with - or a dot");
}
