// What a command gives the threads to do. Each thread makes its own task from the same plan.
import type { Report } from '../../base/report.ts';
import type { ParseOptions } from '../../reading/formats/line-parser.ts';
import type { Batch } from '../../records/batch.ts';
import type { PrefilterSource } from '../prefiltered-reader.ts';

/** The work on the events of a block. It must not depend on the blocks that the same thread had before. */
export interface Task<Findings> {
  readonly prefilter?: PrefilterSource | undefined;
  /** Gives the records to pass on. */
  push(batch: Batch): Batch;
  /** What it has learnt since the last call, as data that can be sent to another thread. */
  takeFindings(): Findings;
}

/** A kind of task. The worker knows it by its name. */
export interface TaskKind<Plan, Findings> {
  readonly name: string;
  make(plan: Plan, parsing: ParseOptions, report: Report): Task<Findings>;
}

export interface Job<Plan, Findings> {
  kind: TaskKind<Plan, Findings>;
  /** Data that can be sent to another thread. */
  plan: Plan;
  /** How much of a file is worth handing out at a time. Each thread keeps the results of a few blocks in memory. */
  blockSize: number;
  /** Takes the findings of each block, in the order of the input. */
  absorb(findings: Findings): void;
  /** Called after the last block. */
  finish?(): void;
}
