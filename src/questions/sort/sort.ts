import type { Report } from '../../base/report.ts';
import { detached } from '../../base/text.ts';
import { rankOf } from '../../reading/value/group.ts';
import { type ChoiceOptions, ChosenEvents } from '../chosen-events.ts';
import type { Gatherer } from '../gathering.ts';
import { DiskSorter } from './disk-sorter.ts';

export interface SortOptions extends ChoiceOptions {
  by: readonly string[];
  reverse: boolean;
  maxMemory: number;
}

/** Gives the records as they came, in the order of some fields. */
export function sorting({ by, reverse, maxMemory, ...reading }: SortOptions, report: Report): Gatherer {
  const chosen = new ChosenEvents(reading, by, report);
  const sorter = new DiskSorter(maxMemory, reverse ? -1 : 1);
  return {
    push(batch) {
      const taken = chosen.visit(batch, (event) => {
        const ranks = by.map((field) => {
          const rank = rankOf(field, event.text(field));
          return typeof rank === 'string' ? detached(rank) : rank;
        });
        sorter.add(ranks, batch.bytes.toString('latin1', event.record.start, event.record.end - 1));
        return true;
      });
      report.count('dropped', batch.count - taken);
    },
    rest() {
      chosen.finish();
      return sorter.batches();
    },
    close: () => sorter.close(),
  };
}
