// Reads blocks for `threadedSource` until it is terminated.

import { parentPort, workerData } from 'node:worker_threads';
import { reason } from '../../base/errors.ts';
import { Report } from '../../base/report.ts';
import { Batch } from '../../records/batch.ts';
import { BlockQueue } from './block-queue.ts';
import { BlockReader } from './blocks.ts';
import type { Assignment, Outcome } from './threaded-source.ts';

class KeptReport extends Report {
  readonly warnings: string[] = [];

  override warn(message: string): void {
    this.warnings.push(message);
  }
}

async function work({ question, blocks, cells }: Assignment): Promise<void> {
  const report = new KeptReport('');
  const reader = new BlockReader(question, report);
  for (const queue = new BlockQueue(cells); ; ) {
    const number = queue.claimOrWait();
    const result = await reader.read(blocks[number]!).then(
      (batches) => ({ bytes: Batch.concat(batches).bytes }),
      (error) => ({ failure: reason(error) }),
    );
    const said = { warnings: report.warnings.splice(0), status: report.status, satisfied: reader.isSatisfied };
    parentPort!.postMessage({ number, ...result, ...said } satisfies Outcome);
  }
}

void work(workerData);
