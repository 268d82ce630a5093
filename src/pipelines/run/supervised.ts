import { Alarm } from '../../base/alarm.ts';
import { backOff } from '../../base/back-off.ts';
import { reason } from '../../base/errors.ts';
import { type Report, unheard } from '../../base/report.ts';
import { formatDuration } from '../../base/units.ts';
import { commandsOf, type HealthRecord, totalsOf } from '../../delivery/health/record.ts';
import { type Health, judge, tailAt } from '../health/health.ts';
import { type Child, startChild } from './child.ts';
import type { Plan } from './plans.ts';

/** The waits before a restart. A pipeline that has run for the longest of them has its failures forgotten. */
const RESTART_MS = { least: 1000, most: 60_000 };

/** One pipeline, started again whenever it fails, unless its input has an end. */
export class Supervised {
  /** Resolves to its last exit status, once it will not be started again. */
  readonly ended: Promise<number>;
  over = false;
  private child!: Child;
  private running = false;
  private stopping = false;
  private startedAt = 0;
  private restarts = 0;
  private lastFailure: string | undefined;
  /** The totals of earlier runs, for a pipeline that has no state to keep them in. */
  private earlier = totalsOf([]);
  private readonly alarm = new Alarm();

  constructor(
    readonly plan: Plan,
    private readonly endless: boolean,
    private readonly output: (lines: Buffer) => Promise<void>,
    private readonly report: Report,
  ) {
    this.ended = this.keepRunning().finally(() => {
      this.over = true;
    });
  }

  stop(): Promise<number> {
    this.stopping = true;
    this.child.stop();
    this.alarm.ring();
    return this.ended;
  }

  /** Ends the wait before a restart. */
  hurry(): void {
    this.alarm.ring();
  }

  async health(): Promise<Health> {
    const { running, restarts, startedAt, lastFailure } = this;
    const record = this.record();
    const state = record.commands.find((vitals) => vitals.state)?.state;
    const evidence = { name: this.plan.name, running, record };
    const problems: string[] = [];
    let health: Health;
    try {
      health = judge({ ...evidence, tail: state === undefined ? undefined : await tailAt(state, unheard()) });
    } catch (error) {
      health = judge({ ...evidence, record: { ...record, commands: [] } });
      problems.push(reason(error));
    }
    const recovered = (record.confirmedAt ?? 0) > startedAt || Date.now() - startedAt > RESTART_MS.most;
    if (running && lastFailure && !recovered) problems.push(`it has just been started again after: ${lastFailure}`);
    problems.push(...health.problems);
    return { ...health, healthy: problems.length === 0, problems, restarts, files: [] };
  }

  /** The child's newest record, with what only we can know of its start and its end. */
  private record(): HealthRecord {
    const { record, failure } = this.child.news;
    const { startedAt, earlier } = this;
    const known = record ?? { pid: 0, startedAt, at: startedAt, read: 0, commands: [], earlier };
    const own = known.commands.some(({ state }) => state) ? known : { ...known, earlier };
    return failure === undefined ? own : { ...own, ended: 'failed', failure };
  }

  private async keepRunning(): Promise<number> {
    const { plan, report } = this;
    for (let failures = 0; ; this.restarts++) {
      this.child = startChild({ ...plan, onlyCheck: false, verbose: report.verbose }, this.output);
      this.startedAt = Date.now();
      this.running = true;
      const exit = await this.child.ended;
      this.running = false;
      const { failure, bounded = !this.endless, record } = this.child.news;
      const status = exit === 0 || exit === 1 ? exit : 2;
      if (this.stopping || bounded || (status < 2 && record?.ended !== 'stopped')) {
        if (failure) report.warn(`${plan.name}: ${failure}`);
        return status;
      }
      if (Date.now() - this.startedAt > RESTART_MS.most) failures = 0;
      const wait = backOff(failures++, RESTART_MS.least, RESTART_MS.most);
      const why = failure?.replace(/\.$/, '') ?? 'it was stopped';
      report.warn(`${plan.name}: ${why}. Starting it again in ${formatDuration(wait)}.`);
      await this.alarm.wait(wait);
      if (this.stopping) return status;
      this.lastFailure = failure;
      this.earlier = totalsOf([this.earlier, ...(record ? commandsOf(record) : [])]);
    }
  }
}
