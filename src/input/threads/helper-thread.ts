// The two ends of a thread that reads blocks.
import { parentPort, Worker, workerData } from 'node:worker_threads';
import { packagePath } from '../../base/paths.ts';
import { Batch } from '../../records/batch.ts';
import { BlockQueue } from './block-queue.ts';
import { BlockReader, type Outcome, type Reading } from './block-reader.ts';
import type { Block } from './blocks.ts';
import type { TaskKind } from './job.ts';

export interface Assignment {
  kind: string;
  plan: unknown;
  reading: Reading;
  blocks: Block[];
  cells: BlockQueue['cells'];
}

interface Message<Findings> {
  number: number;
  outcome: Outcome<Findings> | undefined;
  /** The outcome's batches, which are moved and not copied. */
  moved: ArrayBuffer[];
}

/** Starts a thread, which hands over what `BlockReader.apart` makes of each block that it claims. */
export function startThread<Findings>(
  assignment: Assignment,
  receive: (number: number, outcome: Outcome<Findings> | undefined) => void,
): Worker {
  const worker = new Worker(packagePath('dist', 'blocks.worker.cjs'), { workerData: assignment });
  return worker.on('message', ({ number, outcome, moved }: Message<Findings>) =>
    receive(number, outcome && { ...outcome, batches: moved.map((bytes) => new Batch(Buffer.from(bytes))) }),
  );
}

/** The life of such a thread, until it is terminated. */
export async function readAssignedBlocks(kinds: readonly TaskKind<never, unknown>[]): Promise<void> {
  const { kind, plan, reading, blocks, cells }: Assignment = workerData;
  const reader = new BlockReader(kinds.find(({ name }) => name === kind)!, plan as never, reading);
  for (const queue = new BlockQueue(cells); ; ) {
    const number = queue.claimOrWait();
    const outcome = await reader.apart(blocks[number]!);
    const moved = outcome?.batches.map(({ bytes }) => new Uint8Array(bytes).buffer) ?? [];
    const message: Message<unknown> = { number, outcome: outcome && { ...outcome, batches: [] }, moved };
    parentPort!.postMessage(message, moved);
  }
}
