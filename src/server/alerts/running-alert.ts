import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Alarm } from '../../base/alarm.ts';
import { backOff } from '../../base/back-off.ts';
import { reason } from '../../base/errors.ts';
import { RelayedReport, type Report } from '../../base/report.ts';
import { filesOfState, StateFile } from '../../delivery/state-file.ts';
import { STEPS } from '../../questions/alert/rule.ts';
import type { SavedAlert } from '../data.ts';
import { revisionOf } from '../revisions.ts';
import type { Settings } from '../settings.ts';
import type { Alert } from '../shapes.ts';
import type { WorkerPool } from '../workers/pool.ts';
import type { Change, Judged } from './judge.ts';
import { readRule } from './rule.ts';
import { bodyOf, post } from './webhook.ts';

const FORMAT = { name: 'serve alert', version: 1 };
const LONGEST_PAUSE_MS = 30_000;
/** How many changes are kept, and how many while they wait for the webhook. */
const KEPT = { history: 200, waiting: 5000 };

interface State {
  /** Of the rule by which it was judged. */
  revision: string;
  judged?: Judged | undefined;
  /** The change that began each thing that is firing. */
  firing: Change[];
  /** Oldest first. */
  history: Change[];
}

const waits = ({ delivery }: Change) => delivery === 'waiting';

/** Judges one alert again and again. A change is on disk before its webhook is called, and is sent until it is taken. */
export class RunningAlert {
  private state: State = { revision: '', firing: [], history: [] };
  private readonly problems: Record<'judging' | 'webhook', string | undefined> = {
    judging: undefined,
    webhook: undefined,
  };
  private readonly file: StateFile<State>;
  private readonly report: Report;
  private readonly stopping = new AbortController();
  private readonly changed = new Alarm();
  private readonly ended: Promise<void>;

  constructor(
    readonly alert: SavedAlert,
    private readonly settings: Settings,
    private readonly pool: WorkerPool,
    report: Report,
  ) {
    this.report = new RelayedReport((text) => report.warn(`the alert '${alert.spec.title}': ${text}`));
    this.file = new StateFile(join(settings.data, 'alerts', `${alert.id}.state`), FORMAT, this.report);
    this.ended = this.run().catch((error) => this.note('judging', reason(error)));
  }

  get history(): Change[] {
    return this.state.history;
  }

  get status(): Pick<Alert, 'state' | 'problem' | 'judged' | 'last'> {
    const { firing, judged, history } = this.state;
    const problem = this.problems.judging ?? this.problems.webhook;
    const state = firing.length > 0 ? 'firing' : problem ? 'failing' : judged ? 'quiet' : 'starting';
    return { state, problem, judged: judged?.until, last: history.at(-1) };
  }

  async stop(deleted: boolean): Promise<void> {
    this.stopping.abort();
    this.changed.ring();
    await this.ended;
    this.file.close();
    for (const path of deleted ? filesOfState(this.file.path) : []) await rm(path, { force: true });
  }

  private async run(): Promise<void> {
    const { signal } = this.stopping;
    const pause = Math.min(LONGEST_PAUSE_MS, readRule(this.alert.spec).window / STEPS);
    this.state = (await this.file.open()).data ?? this.state;
    this.followRule();
    for (let failures = 0; !signal.aborted; ) {
      const behind = await this.judge().catch((error) => this.note('judging', reason(error)));
      await this.save()
        .then(() => this.deliver())
        .catch((error) => this.note('judging', reason(error)));
      failures = this.problems.webhook ? failures + 1 : 0;
      if (!behind && !signal.aborted)
        await this.changed.wait(failures ? backOff(failures, pause, LONGEST_PAUSE_MS) : pause);
    }
  }

  /** Counts of another rule mean nothing, so what was firing ends. */
  private followRule(): void {
    const revision = revisionOf({ ...this.alert.spec, title: undefined });
    if (revision === this.state.revision) return;
    const [time, alert, name] = [Date.now(), 'resolved' as const, this.alert.spec.title];
    this.keep(
      this.state.firing.map((change) => {
        const message = `${name} resolved${change.subject && ` for ${change.subject}`}: the alert was changed`;
        return {
          ...change,
          time,
          alert,
          message,
          record: JSON.stringify({ time: new Date(time), alert, name, message }),
        };
      }),
    );
    Object.assign(this.state, { revision, judged: undefined });
  }

  /** True if there is more of the past to judge. */
  private async judge(): Promise<boolean> {
    const { source, spec } = this.alert;
    const signal = AbortSignal.any([this.stopping.signal, AbortSignal.timeout(this.settings.deadline)]);
    const { judged, changes, behind, doubt } = await this.pool.run(
      'judge',
      { source, spec, before: this.state.judged },
      { signal },
    );
    this.state.judged = judged;
    this.keep(changes);
    this.note('judging', doubt);
    return behind;
  }

  private keep(changes: Change[]): void {
    const { state } = this;
    const firing = new Map(state.firing.map((change) => [change.subject, change]));
    for (const change of changes) {
      if (change.alert === 'firing') firing.set(change.subject, change);
      else if (!firing.delete(change.subject)) continue;
      state.history.push({ ...change, delivery: this.alert.webhook ? 'waiting' : undefined });
    }
    state.firing = [...firing.values()];
    const excess = state.history.length - KEPT.history;
    state.history = state.history.filter((change, at) => at >= excess || waits(change));
    const lost = state.history.splice(0, state.history.length - KEPT.waiting).length;
    if (lost > 0)
      this.report.warn(`${KEPT.waiting} changes wait for the webhook, so ${lost} older ones will not be sent`);
  }

  private async deliver(): Promise<void> {
    const { webhook, source } = this.alert;
    const waiting = this.state.history.filter(waits);
    for (const change of waiting) {
      const { problem, refused } = webhook
        ? await post(webhook, bodyOf(change.record, source), this.stopping.signal)
        : {};
      this.note('webhook', problem);
      if (problem && !refused) break;
      change.delivery = !webhook ? 'withdrawn' : refused ? 'refused' : 'sent';
    }
    if (waiting.length > 0) await this.save();
  }

  private save(): Promise<void> {
    return this.file.save(this.state);
  }

  private note(about: keyof typeof this.problems, problem: string | undefined): void {
    if (this.stopping.signal.aborted) return;
    if (problem && problem !== this.problems[about]) this.report.warn(problem);
    this.problems[about] = problem;
  }
}
