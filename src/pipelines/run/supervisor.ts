import { Alarm } from '../../base/alarm.ts';
import { reason, Trouble } from '../../base/errors.ts';
import { plural } from '../../base/text.ts';
import type { Address } from '../../connectors/listening/address.ts';
import { onHangUp } from '../../delivery/signals.ts';
import { Stdout } from '../../delivery/standard-output.ts';
import type { Overview } from '../health/listener.ts';
import type { Setting, Step } from './builder.ts';
import { checkInChild } from './child.ts';
import { isEndless, isSamePlan, type Plan, stepsOf } from './plans.ts';
import { Supervised } from './supervised.ts';

export const REFUSED = 'the reload is refused, and the pipelines go on as they were';

export interface SupervisorOptions extends Setting {
  /** Reads the pipelines again, at each reload. */
  readPlans(): Plan[];
  metrics: Address | undefined;
  stop: AbortSignal;
}

/** Keeps pipelines running side by side, and brings them in line with their files at each SIGHUP. */
export class Supervisor {
  private readonly pipelines = new Map<string, Supervised>();
  private readonly stdout = new Stdout();
  private readonly changed = new Alarm();
  private reloadWanted = false;
  private refusal: string | undefined;

  constructor(private readonly options: SupervisorOptions) {}

  /** Ends when it is stopped, or when every pipeline has ended for good. */
  async run(plans: Plan[]): Promise<void> {
    const { metrics, stop, report } = this.options;
    onHangUp(() => {
      this.reloadWanted = true;
      this.changed.ring();
    });
    stop.addEventListener('abort', this.changed.ring);
    const steps = await stepsOf(plans, this.options);
    const server = metrics && (await (await import('../health/listener.ts')).serveHealth(metrics, () => this.survey()));
    this.start(plans, steps);
    const isOver = () => stop.aborted || [...this.pipelines.values()].every(({ over }) => over);
    while (!isOver()) {
      await this.changed.until(() => isOver() || this.reloadWanted);
      if (!isOver()) await this.reload();
    }
    const all = [...this.pipelines.values()];
    const statuses = await Promise.all(all.map((pipeline) => pipeline.stop()));
    server?.close();
    await this.stdout.drained();
    const failed = all.filter((_, at) => statuses[at] === 2).map(({ plan }) => plan.name);
    if (failed.length > 0) throw new Trouble(`${plural(failed.length, 'pipeline')} failed: ${failed.join(', ')}`);
    if (statuses.includes(1)) report.status = 1;
  }

  private readonly output = (lines: Buffer) => this.stdout.write(lines);

  private start(plans: readonly Plan[], steps: readonly Step[][]): void {
    for (const [at, plan] of plans.entries()) {
      if (this.pipelines.has(plan.name) || this.options.stop.aborted) continue;
      const pipeline = new Supervised(plan, isEndless(steps[at]!), this.output, this.options.report);
      this.pipelines.set(plan.name, pipeline);
      void pipeline.ended.then(this.changed.ring);
    }
  }

  /** Nothing is stopped until all the new pipelines have passed their check. */
  private async reload(): Promise<void> {
    const { report } = this.options;
    this.reloadWanted = false;
    let [plans, steps, fresh]: [Plan[], Step[][], Plan[]] = [[], [], []];
    try {
      plans = this.options.readPlans();
      steps = await stepsOf(plans, this.options);
      fresh = plans.filter((plan) => !isSamePlan(plan, this.pipelines.get(plan.name)?.plan));
      for (const plan of fresh) await checkInChild(plan);
    } catch (error) {
      this.refusal = `${REFUSED}: ${reason(error)}`;
      report.warn(this.refusal);
      return;
    }
    this.refusal = undefined;
    // All stop before any starts, since a state or a port may have moved from one pipeline to another.
    const stale = [...this.pipelines.values()].filter(({ plan }) => !plans.some((other) => isSamePlan(plan, other)));
    await Promise.all(stale.map((pipeline) => pipeline.stop()));
    for (const { plan } of stale) this.pipelines.delete(plan.name);
    for (const pipeline of this.pipelines.values()) pipeline.hurry();
    this.start(plans, steps);
    const names = (some: Plan[]) => some.map(({ name }) => name).join(', ') || 'none';
    report.warn(`reloaded; stopped ${names(stale.map(({ plan }) => plan))}; started ${names(fresh)}`);
  }

  private async survey(): Promise<Overview> {
    const pipelines = await Promise.all([...this.pipelines.values()].map((pipeline) => pipeline.health()));
    const problems = this.refusal ? [this.refusal] : [];
    return { healthy: problems.length === 0 && pipelines.every(({ healthy }) => healthy), problems, pipelines };
  }
}
