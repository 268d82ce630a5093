import { KiB } from '../../base/units.ts';
import type { Job, TaskKind } from '../../input/threads/job.ts';
import { type Failures, ParseStage } from '../../transforms/parse.ts';

interface Plan {
  keepRaw: boolean;
}

export const PARSE: TaskKind<Plan, Failures> = {
  name: 'parse',
  make(plan, parsing, report) {
    const stage = new ParseStage({ ...parsing, ...plan }, report);
    return { push: (batch) => stage.push(batch), takeFindings: () => stage.takeFailures() };
  },
};

/** Does the work of this stage. Its blocks are small, since parsing makes them several times larger. */
export function parseJob(plan: Plan, stage: ParseStage): Job<Plan, Failures> {
  return {
    kind: PARSE,
    plan,
    blockSize: 512 * KiB,
    absorb: (failures) => stage.absorb(failures),
    finish: () => void stage.end(),
  };
}
