// Reads blocks for `threadedSource` until it is terminated.

import { parentPort, workerData } from 'node:worker_threads';
import { reason } from '../../base/errors.ts';
import { RelayedReport } from '../../base/report.ts';
import { Batch } from '../../records/batch.ts';
import { BlockQueue } from './block-queue.ts';
import { BlockReader } from './blocks.ts';
import type { Assignment, Outcome } from './threaded-source.ts';

async function work({ question, blocks, cells }: Assignment): Promise<void> {
  const warnings: string[] = [];
  const report = new RelayedReport((warning) => warnings.push(warning));
  const reader = new BlockReader(question, report);
  for (const queue = new BlockQueue(cells); ; ) {
    const number = queue.claimOrWait();
    const result = await reader.read(blocks[number]!).then(
      (batches) => ({ bytes: Batch.concat(batches).bytes }),
      (error) => ({ failure: reason(error) }),
    );
    const said = { warnings: warnings.splice(0), status: report.status, sightings: reader.selector?.watch.sightings };
    parentPort!.postMessage({ number, ...result, ...said } satisfies Outcome);
  }
}

void work(workerData);
