import type { Job, TaskKind } from '../../input/threads/job.ts';
import { Selector } from '../../language/filter/selector.ts';
import type { Expression } from '../../language/filter/syntax.ts';
import { Batch } from '../../records/batch.ts';
import { type ChoiceFindings, ChosenEvents } from '../chosen-events.ts';
import { type Extract, type ExtractFields, Extractor } from '../stats/extract.ts';
import type { StatsStage } from '../stats/stage.ts';
import { blockSizeFor } from './filter.ts';

interface Plan extends ExtractFields {
  expression: Expression | undefined;
}

interface Findings {
  extract: Extract;
  choice: ChoiceFindings;
}

export const STATS: TaskKind<Plan, Findings> = {
  name: 'stats',
  make({ expression, by, of, distinct }, parsing, report) {
    const selector = expression && new Selector({ ...parsing, expression }, report);
    const chosen = new ChosenEvents({ selector, parsing }, [...by, ...of, ...distinct], report);
    const extractor = new Extractor({ by, of, distinct });
    return {
      prefilter: selector?.prefilter,
      push(batch) {
        chosen.visit(batch, extractor.add);
        return Batch.empty;
      },
      takeFindings: () => ({ extract: extractor.take(), choice: chosen.findings() }),
    };
  },
};

/** The threads only pick out the values. The stage adds them up in order, so that even its rounding is the same. */
export function statsJob(plan: Plan, absorb: NonNullable<StatsStage['absorb']>): Job<Plan, Findings> {
  return {
    kind: STATS,
    plan,
    blockSize: blockSizeFor(plan.expression),
    absorb: ({ extract, choice }) => absorb(extract, choice),
  };
}
