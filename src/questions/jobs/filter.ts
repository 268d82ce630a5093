import { MiB } from '../../base/units.ts';
import type { Stage } from '../../delivery/contracts.ts';
import type { Job, TaskKind } from '../../input/threads/job.ts';
import { Selector, type SelectorFindings } from '../../language/filter/selector.ts';
import { type Expression, fieldsOf } from '../../language/filter/syntax.ts';
import { prefilterFor } from '../../language/prefilter.ts';
import { FilterStage } from '../../transforms/filter.ts';

interface Plan {
  expression: Expression;
  ignoreCase: boolean;
}

export const FILTER: TaskKind<Plan, SelectorFindings> = {
  name: 'filter',
  make(plan, parsing, report) {
    const selector = new Selector({ ...parsing, ...plan }, report);
    const stage = new FilterStage(selector, {}, report);
    return {
      prefilter: selector.prefilter,
      push: (batch) => stage.push(batch),
      takeFindings: () => selector.findings(),
    };
  },
};

/** A filter that has the time may count from now, and threads would not agree on when that is. */
export const suitsThreads = (expression: Expression | undefined): boolean =>
  !expression || !fieldsOf(expression).some((field) => /^_*time$/.test(field));

/** Blocks are larger if most of each can be skipped. */
export const blockSizeFor = (expression: Expression | undefined): number =>
  expression && prefilterFor(expression) ? 4 * MiB : MiB;

/** Does the work of a `FilterStage` that keeps no neighbours. */
export function filterJob(plan: Plan, selector: Selector, stage: Stage): Job<Plan, SelectorFindings> {
  return {
    kind: FILTER,
    plan,
    blockSize: blockSizeFor(plan.expression),
    absorb: (findings) => selector.absorb(findings),
    finish: () => void stage.end?.({ keeps: () => false }),
  };
}
