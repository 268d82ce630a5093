import { reason, Trouble } from '../../base/errors.ts';
import { toStderr } from '../../base/report.ts';
import { harmless, plural } from '../../base/text.ts';
import { print } from '../../delivery/standard-output.ts';
import { checkSteps, readSteps, type Setting } from './builder.ts';
import { type Plan, stepsOf } from './plans.ts';

/** Checks every pipeline, and gives a verdict on each. */
export async function checkPlans(plans: readonly Plan[], setting: Setting): Promise<void> {
  const { report } = setting;
  let refused = 0;
  for (const { name, lists } of plans) {
    try {
      const steps = await readSteps(lists, {
        ...setting,
        terminal: false,
        print: (line) => toStderr(`${name}: ${line}`),
      });
      await checkSteps(steps);
      const doubtful = steps.some(({ call }) => call.report.status === 1);
      if (doubtful) report.status = 1;
      await print(`${harmless(name)}: ${doubtful ? 'would start, but needs a look' : 'ok'}\n`);
    } catch (error) {
      const { path } = error as NodeJS.ErrnoException;
      report.warn(`${name}: ${path ? `${path}: ` : ''}${reason(error)}`);
      refused++;
    }
  }
  if (refused > 0) throw new Trouble(`${plural(refused, 'pipeline')} would not start`);
  await stepsOf(plans, setting);
}
