import type { Report } from '../base/report.ts';
import { FieldWatch, MISS, type Selector } from '../expression/selector.ts';
import { Batch } from '../pipe/batch.ts';
import type { Hold, Stage } from '../pipe/contracts.ts';
import { LogRecord } from '../pipe/record.ts';
import { type GroupOptions, Groups } from './groups.ts';

export interface StatsOptions extends GroupOptions {
  selector: Selector | undefined;
  sort: string;
  top: number | undefined;
}

/** Sums up all its input and answers at the end. Until then it holds everything, so nothing is confirmed early. */
export function statsStage(options: StatsOptions, report: Report): Stage {
  const groups = new Groups(options, report);
  const watch = new FieldWatch([...options.by, ...options.of], report);
  let holds: Hold[] = [];
  return {
    push(batch) {
      const verdicts = options.selector?.judge(batch);
      let counted = 0;
      if (holds.length === 0) holds = [{ id: undefined }];
      watch.see(batch);
      for (const record = new LogRecord(batch); record.next(); ) {
        if (verdicts?.[record.number] === MISS) continue;
        groups.add(record);
        counted++;
      }
      report.count('dropped', batch.count - counted);
      report.count('summed up', counted);
      return Batch.empty;
    },
    holds: () => holds,
    end() {
      holds = [];
      options.selector?.finish();
      watch.finish();
      groups.finish();
      return Batch.of(groups.rows(options.sort, options.top));
    },
  };
}
