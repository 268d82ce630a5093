import { OutputClosed, reason } from '../../base/errors.ts';
import { Latest } from '../../base/latest.ts';
import { onHangUp } from '../../delivery/signals.ts';
import { readSteps, runCommands } from './builder.ts';
import { checkInChild } from './child.ts';
import { isEndless, isSamePlan, type Plan } from './plans.ts';
import { REFUSED, Supervisor, type SupervisorOptions } from './supervisor.ts';

/**
 * Runs the pipeline of one file in this process. If it follows its input and ends in a sink, SIGHUP reads the file
 * again. A changed pipeline then runs under a supervisor, since this process cannot unload the modules of the old one.
 */
export async function runReloading(plan: Plan, options: SupervisorOptions): Promise<void> {
  const { report } = options;
  const steps = await readSteps(plan.lists, options);
  const stop = new AbortController();
  options.stop.addEventListener('abort', () => stop.abort());
  if (options.stop.aborted) stop.abort();
  let next: Plan[] | undefined;
  const reloads = new Latest<void>(async () => {
    try {
      const plans = options.readPlans();
      if (!next && isSamePlan(plan, plans[0])) return report.warn('reloaded; nothing has changed');
      await checkInChild(plans[0]!);
      next = plans;
      stop.abort();
    } catch (error) {
      report.warn(`${REFUSED}: ${reason(error)}`);
    }
  });
  const { command } = steps.at(-1)!;
  if (isEndless(steps) && command.kind === 'sink' && command.name !== 'format')
    onHangUp(() => void reloads.offer(undefined));
  try {
    await runCommands(plan.lists, { ...options, stop: stop.signal });
  } catch (error) {
    if (!next || error instanceof OutputClosed) throw error;
    report.warn(reason(error));
  }
  report.noteCounts();
  if (!next || options.stop.aborted) return;
  report.warn(`reloaded; stopped ${plan.name}; started ${plan.name}`);
  await new Supervisor(options).run(next);
}
