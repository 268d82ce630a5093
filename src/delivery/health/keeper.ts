import { OutputClosed, reason } from '../../base/errors.ts';
import type { Report } from '../../base/report.ts';
import type { Ending } from '../contracts.ts';
import { commandsOf, type HealthRecord, holdsDeadLetters, readHealth, totalsOf, writeHealth } from './record.ts';

/** How often a change in health is passed on. */
export const HEALTH_MS = 1000;
/** How often the record is written when nothing changes, to show that the pipeline is alive. */
const HEARTBEAT_MS = 10_000;

/** What a pipeline's source knows of the flow of its records. */
export type Pulse = Pick<HealthRecord, 'read' | 'confirmedAt' | 'waitingSince'>;

/** A text that is the same for as long as nothing but the time of asking changes. */
export const gistOf = (data: unknown): string =>
  JSON.stringify(data, function (this: object, key, value) {
    return key === 'at' && !('message' in this) ? undefined : value;
  });

/** Keeps a pipeline's health record up to date: beside its state if it has one, and for a listener if it has one. */
export class HealthKeeper {
  readonly pulse: Pulse;
  private readonly startedAt = Date.now();
  private readonly earlier: HealthRecord['earlier'];
  private readonly timer = setInterval(() => this.publish(), HEALTH_MS).unref();
  private last = { gist: '', at: 0 };

  constructor(
    private readonly report: Report,
    private readonly state: string | undefined,
    private readonly listener: ((record: HealthRecord) => void) | undefined,
  ) {
    const before = state === undefined ? undefined : readHealth(state);
    const totals = totalsOf(before ? [before.earlier, ...commandsOf(before)] : []);
    this.earlier = { ...totals, deadLetters: totals.deadLetters.filter(holdsDeadLetters) };
    this.pulse = { read: before?.read ?? 0, confirmedAt: before?.confirmedAt };
    this.publish();
  }

  end(ended: Ending, error: unknown): void {
    clearInterval(this.timer);
    const failure = error instanceof OutputClosed ? 'the command that read its output has gone' : reason(error);
    this.publish(error ? { ended: 'failed', failure } : { ended });
  }

  private publish(outcome: Pick<HealthRecord, 'ended' | 'failure'> = {}): void {
    const { startedAt, earlier, pulse, state, report } = this;
    const at = Date.now();
    const record = { pid: process.pid, startedAt, at, ...outcome, ...pulse, commands: report.vitals(), earlier };
    const gist = gistOf(record);
    if (gist === this.last.gist && Math.abs(at - this.last.at) < HEARTBEAT_MS) return;
    this.last = { gist, at };
    this.listener?.(record);
    try {
      if (state !== undefined) writeHealth(state, record);
    } catch (error) {
      report.warnOnce(`cannot save the pipeline's health beside ${state}: ${reason(error)}`);
    }
  }
}
