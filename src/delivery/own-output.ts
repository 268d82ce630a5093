import { outputs } from '../base/disk/outputs.ts';
import type { Report } from '../base/report.ts';
import { KiB } from '../base/units.ts';
import { Batch } from '../records/batch.ts';
import { streamOf } from '../records/id.ts';
import { LogRecord } from '../records/record.ts';
import type { Stage } from './contracts.ts';

/** Until a loop is found, only this much at each end of a batch is looked at. A loop soon reaches one of them. */
const GLANCE = KiB;
const ID = /"@id":"([\da-f]{16}):/g;

/**
 * Keeps a pipeline from feeding on itself. A record's `@id` names the file that it was read from, so one that comes
 * from a file that this process writes can be told, whatever the paths and the commands in between.
 */
export function withoutOwnOutput(report: Report): Stage {
  let loops = false;
  const showsLoop = ({ bytes }: Batch) => {
    const ends =
      bytes.toString('latin1', 0, GLANCE) + bytes.toString('latin1', Math.max(GLANCE, bytes.length - GLANCE));
    return [...ends.matchAll(ID)].some(([, stream]) => outputs.has(stream!));
  };
  return {
    push(batch) {
      loops ||= outputs.size > 0 && showsLoop(batch);
      if (!loops) return batch;
      const kept: Batch[] = [];
      for (let number = 0; number < batch.count; number++) {
        const path = outputs.get(streamOf(new LogRecord(batch, number).text('@id') ?? ''));
        if (path === undefined) kept.push(batch.slice(number, number + 1));
        else
          report.warnOnce(
            `${path === '/dev/stdout' ? 'the file behind standard output' : path} is both an input and an output; ` +
              'its lines are not written again. Give it to --exclude.',
          );
      }
      report.count('dropped', batch.count - kept.length);
      return kept.length === batch.count ? batch : Batch.concat(kept);
    },
  };
}
