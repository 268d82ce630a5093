import type { Job, TaskKind } from '../../input/threads/job.ts';
import { Selector } from '../../language/filter/selector.ts';
import type { Expression } from '../../language/filter/syntax.ts';
import { Batch } from '../../records/batch.ts';
import type { ChoiceFindings } from '../chosen-events.ts';
import { type ShapeExtract, ShapeExtractor } from '../patterns/extract.ts';
import { chosenFor, messageOf, type PatternsStage, shapeIn } from '../patterns/stage.ts';
import { blockSizeFor } from './filter.ts';

interface Plan {
  expression: Expression | undefined;
  field: string | undefined;
}

interface Findings {
  extract: ShapeExtract;
  choice: ChoiceFindings;
}

export const PATTERNS: TaskKind<Plan, Findings> = {
  name: 'patterns',
  make({ expression, field }, parsing, report) {
    const selector = expression && new Selector({ ...parsing, expression }, report);
    const chosen = chosenFor({ selector, parsing, field }, report);
    const extractor = new ShapeExtractor();
    return {
      prefilter: selector?.prefilter,
      push(batch) {
        chosen.visit(batch, (event) => {
          const message = messageOf(event, field);
          if (message !== undefined) extractor.add(shapeIn(event, message, field), message, event.time());
          return true;
        });
        return Batch.empty;
      },
      takeFindings: () => ({ extract: extractor.take(), choice: chosen.findings() }),
    };
  },
};

/** The threads find each message's shape. The stage, which must have no baseline, counts them in order. */
export function patternsJob(plan: Plan, stage: PatternsStage): Job<Plan, Findings> {
  return {
    kind: PATTERNS,
    plan,
    blockSize: blockSizeFor(plan.expression),
    absorb: ({ extract, choice }) => stage.absorb(extract, choice),
  };
}
