import type { Batch } from '../records/batch.ts';
import type { Run } from '../records/line-reader.ts';
import type { Mark } from './marks/mark.ts';

/** Why the input is over. Only `complete` means that nothing more was there to read. */
export type Ending = 'complete' | 'stopped' | 'failed';

/** Hands a batch to the pipeline at once. The promise resolves when there is room for another. */
export type Emit = (batch: Batch) => Promise<void>;

/** Where records come from. */
export interface Source<Position = unknown> {
  /** Emits batches until the input is complete or `stop` fires, and throws if it fails. */
  run(emit: Emit, stop: AbortSignal): Promise<void>;
  /** True if `run` ends by itself, so that sinks should not wait out an outage for ever. */
  readonly bounded?: boolean;
  /** True if `run` has returned with more to give, as a queue does when its own input is stopped. */
  readonly stopped?: boolean;
  /** Present if the source can start again where it left off. The runner then writes marks. */
  readonly progress?: Progress<Position> | undefined;
  close?(): Promise<void> | void;
}

export interface Progress<Position> {
  /** True if it can go back to any record that it emitted, given the record's `@id`. */
  readonly seeks: boolean;
  /** True if a sender waits for each batch to be confirmed, so that a mark must follow each at once. */
  readonly awaited?: boolean;
  /** Whether a checkpoint and a save cost next to nothing now, so that a mark may follow every batch. */
  isCheap?(): boolean;
  /** At the end of its input: for how many milliseconds each stream that may yet grow has been silent. */
  silences?(): Record<string, number>;
  /** Whether anything emitted is not saved yet. */
  unsaved(): boolean;
  /**
   * The position just after the batches emitted so far, and the streams that have more waiting to be read
   * (`*` for all). Called at any time, so a source moves its position right before it calls `emit`.
   */
  checkpoint(): { position: Position; behind: string[] };
  /** All before `position` is delivered, except from each held `@id` on in its stream. Calls never overlap. */
  save(position: Position, holds: readonly string[]): Promise<void>;
}

/** Something that a stage keeps and has not passed on, such as an open event. It keeps its identity while held. */
export interface Hold {
  /** The `@id` from which its stream must be read again to rebuild it. */
  readonly id: string | undefined;
  /** Changes when it gains a record, if it must never be rebuilt from its later part alone. */
  readonly size?: number;
}

export interface Tick {
  /** Milliseconds on a clock that measures a silent source and stands still for a blocked pipeline. */
  readonly now: number;
  /** Whether more of a stream is known to be on its way. */
  busy(stream: string | undefined): boolean;
}

export interface End {
  /** Whether the next run will read this stream's held records again, so that they must not be passed on now. */
  keeps(stream: string | undefined): boolean;
}

/** A synchronous step from batches to batches. It never sees a mark. */
export interface Stage {
  push(batch: Batch): Batch;
  /** Called a few times a second while it holds something. */
  tick?(tick: Tick): Batch;
  end?(end: End): Batch;
  holds?(): Iterable<Hold>;
  /** At the end of a run, what it holds of a stream that has been silent for less long is left for the next run. */
  readonly timeout?: number;
  /** Said once if the source cannot seek. */
  readonly relayWarning?: string;
  close?(): Promise<void> | void;
}

export interface Controls {
  /** As a first signal does. */
  stop(): void;
  fail(error: unknown): void;
}

/** Where records end up. */
export interface Sink {
  /** True if it sends records to another system, where a restart without saved state would repeat them. */
  readonly remote?: boolean;
  /**
   * Present if it can confirm after every batch at little cost, so that a kill repeats less. It is the number of
   * flushes that may be under way at once.
   */
  readonly eagerFlushes?: number | undefined;
  /** Called first, with the ways in which a sink that runs other commands ends the pipeline for them. */
  open?(controls: Controls): void;
  /** Resolves when there is room for more. Calls never overlap each other. */
  write(batch: Batch): Promise<void> | void;
  /**
   * Resolves once everything written before the call is durable. Calls overlap only as `eagerFlushes` allows,
   * but later writes go on meanwhile. Without `confirming` nobody will rely on it: the input is idle, or over.
   */
  flush(confirming: boolean): Promise<void>;
  /** If present, the sink passes marks on, in order with its writes, and the runner confirms none. */
  forward?(mark: Mark, confirm: (mark: Mark) => void): Promise<void> | void;
  /** Present if all that it does is print this view, whose text `run` can then hand to a later command itself. */
  readonly view?: View;
  /** The input is known to end, so retrying should too. Called at the latest before `end`. */
  bound?(): void;
  /** Nothing more will be written. A last `flush` follows. */
  end?(ending: Ending): Promise<void> | void;
  /** Lets go of everything, at once, delivered or not. */
  close?(): Promise<void> | void;
}

/** Shows records as text. */
export interface View {
  show(batch: Batch): string;
  /** What is left to print when the input is over. */
  end?(): string;
}

/** How the bytes and the text of a stream become records. */
export interface Decoding {
  unpack(chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer>;
  push(runs: readonly Run[]): Batch[];
  /** Whether it keeps lines that it has not given yet. */
  readonly holds: boolean;
  /** Gives those, since the stream has fallen silent. */
  pause(): Batch;
  end(): Batch;
}

/** What one command adds to a pipeline, in this order. */
export interface Part {
  source?: Source | undefined;
  stages?: Stage[];
  sink?: Sink | undefined;
  /** A source that gives out what the sink took in, as a queue does. It starts a pipeline of its own. */
  relay?: Source;
  /** Where the relay's records end up, if they are not for the next part. */
  relaySink?: Sink | undefined;
  /** The state file of its source or relay, beside which the pipeline's health is kept. */
  state?: string | undefined;
  /** As the last part, it confirms what it has written even into a pipe. A promise is for a part that learns this from its input. */
  confirms?: boolean | Promise<boolean>;
  /** As the first part, it takes every line of standard input as text. */
  raw?: boolean;
  /** As the first part, it has standard input decoded so. */
  decoding?: Decoding | undefined;
}
