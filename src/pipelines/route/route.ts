import { Alarm } from '../../base/alarm.ts';
import { backOff } from '../../base/back-off.ts';
import { Trouble } from '../../base/errors.ts';
import type { Report } from '../../base/report.ts';
import { excerpt } from '../../base/text.ts';
import { formatDuration, formatSize, MiB } from '../../base/units.ts';
import type { Controls, Ending, Sink } from '../../delivery/contracts.ts';
import { TICK_MS } from '../../delivery/feeds/feed.ts';
import type { Mark } from '../../delivery/marks/mark.ts';
import { Outage } from '../../delivery/sinks/outage.ts';
import { Batch } from '../../records/batch.ts';
import type { Parcel } from './backlog.ts';
import { Branch, type BranchEvents, SILENT_ADVICE } from './branch.ts';
import { MarkNumbers } from './mark-numbers.ts';
import type { RouteMode } from './modes.ts';

const MAX_BACKLOG = 64 * MiB;
const SILENT_MS = 10_000;
const REST_MS = { least: 1000, most: 300_000, allDown: 2000 };
/** What a shell exits with when it cannot find or run a command. */
const NO_SUCH_COMMAND: unknown[] = [126, 127];

export interface RouteOptions {
  commands: readonly string[];
  deal: RouteMode;
  /** Whether branches stand in for each other. If not, the failure of one is that of all. */
  spares: boolean;
  noConfirm: boolean;
  timeout: number;
  retryFor: number | undefined;
}

/** A command, and its present run if it has one. */
interface Slot {
  readonly command: string;
  branch?: Branch | undefined;
  failures: number;
  restUntil: number;
}

/** A sink to what is before it, and a source to each of its branches. */
export class Route implements Sink {
  readonly forward: Sink['forward'];
  private readonly slots: Slot[];
  private readonly markNumbers = new MarkNumbers();
  private readonly outage: Outage;
  private readonly changed = new Alarm();
  /** Records whose branch failed, or that have had none yet. */
  private orphans: Parcel[] = [];
  /** What branches that have finished left for the next run. */
  private readonly leftHeld: string[] = [];
  private finishedFloor = Number.POSITIVE_INFINITY;
  private controls!: Controls;
  private timer: NodeJS.Timeout | undefined;
  private starting: Promise<void> | undefined;
  private ending: Ending | undefined;
  private markedAt = 0;
  private writtenAt = 0;
  private writing = false;
  private problem = '';
  private failure: unknown;

  constructor(
    private readonly options: RouteOptions,
    private readonly report: Report,
  ) {
    this.slots = options.commands.map((command) => ({ command, failures: 0, restUntil: 0 }));
    this.outage = new Outage(report, options.retryFor);
    if (options.noConfirm) return;
    this.forward = async (mark, confirm) => {
      await this.starting;
      const own = this.markNumbers.forward(mark, confirm);
      if (!mark.last) this.broadcast(own);
      this.settle();
    };
  }

  open(controls: Controls): void {
    this.controls = controls;
    this.guarded(() => this.startRested());
    this.timer = setInterval(() => this.guarded(() => this.tick()), TICK_MS);
  }

  async write(batch: Batch): Promise<void> {
    await this.starting;
    this.writing = true;
    this.orphans.push({ batch, markNumber: this.markNumbers.newest + 1 });
    this.deal();
    const hasRoom = (branch: Branch) => !branch.blocked && branch.backlog.size <= MAX_BACKLOG;
    await this.until(() => this.orphans.length === 0 && this.running.every(hasRoom));
    this.writing = false;
    this.writtenAt = performance.now();
  }

  async flush(): Promise<void> {
    await this.until(() => this.running.every(({ unsent }) => unsent === 0));
  }

  bound(): void {
    this.outage.bound();
  }

  /** A branch that fails now leaves orphans, for which branches are started again. */
  async end(ending: Ending): Promise<void> {
    await this.starting;
    this.ending = ending;
    this.review();
    await this.until(() => !this.owes && !this.starting && this.running.length === 0);
    this.settle(this.markNumbers.upstream?.last);
  }

  close(): void {
    clearInterval(this.timer);
    this.failure ??= new Trouble('the route is closed');
    for (const branch of this.running) branch.fail('was stopped');
  }

  private get running(): Branch[] {
    return this.slots.flatMap(({ branch }) => (branch?.running ? branch : []));
  }

  /** Whether orphans must find a branch. After a stop, a source that has marks will give them again. */
  private get owes(): boolean {
    return this.orphans.length > 0 && ((this.ending ?? 'complete') === 'complete' || !this.markNumbers.upstream);
  }

  private async until(done: () => boolean): Promise<void> {
    await this.changed.until(() => this.failure !== undefined || done());
    if (this.failure) throw this.failure;
  }

  private guarded(step: () => void): void {
    try {
      if (!this.failure) step();
    } catch (error) {
      this.failure = error;
      this.controls.fail(error);
    }
    this.changed.ring();
  }

  private startRested(): void {
    const now = performance.now();
    const due = this.slots.filter(({ branch, restUntil }) => !branch && restUntil <= now);
    if (this.starting || due.length === 0) return;
    const events: BranchEvents = {
      changed: () => this.guarded(() => this.review()),
      stop: this.controls.stop,
      vitals: (vitals) => this.report.hear(vitals),
    };
    this.starting = Promise.all(due.map(({ command }) => Branch.start(command, events))).then((branches) => {
      for (const [at, slot] of due.entries()) slot.branch = branches[at];
      this.starting = undefined;
      // A stage takes a stream to have marks only if it begins with one.
      if (this.options.spares) this.broadcast(this.markNumbers.extra(true));
      events.changed();
    });
    this.starting.catch(this.controls.fail);
  }

  private tick(): void {
    const now = performance.now();
    const { running, options } = this;
    if (!this.ending || this.owes) this.startRested();
    for (const branch of running) {
      const { command, backlog, heardAt } = branch;
      if (branch.marked && !branch.confirmed && now - branch.startedAt > SILENT_MS)
        this.report.warnOnce(`${excerpt(command)} has confirmed nothing. ${SILENT_ADVICE}`);
      const hasStandIn = this.ending ? this.slots.length > 1 : running.length > 1;
      const isAwaited = (!backlog.isEmpty || this.ending) && !branch.confirmed?.last;
      if (hasStandIn && isAwaited && options.spares && now - heardAt > options.timeout)
        branch.fail(`has confirmed nothing for ${formatDuration(options.timeout)}`);
      else if (backlog.size > MAX_BACKLOG && heardAt - this.writtenAt > options.timeout)
        throw new Trouble(`${excerpt(command)} holds over ${formatSize(MAX_BACKLOG)}. Merge and sum up before route.`);
    }
    if (!options.spares) return;
    const waiting = running.some(({ backlog, confirmed }) => !backlog.isEmpty || !confirmed);
    if (waiting && now - this.markedAt >= TICK_MS) this.broadcast(this.markNumbers.extra(this.writing));
    const owed = this.orphans.length > 0 || running.some(({ backlog }) => !backlog.isEmpty);
    if (owed && this.slots.every(({ failures }) => failures > 0))
      this.outage.failed(`every branch is down; ${this.problem}`, true);
    else this.outage.succeeded();
    this.deal();
  }

  /** Takes stock after any change in a branch. */
  private review(): void {
    for (const slot of this.slots) {
      const { branch } = slot;
      if (branch?.proven && slot.failures > 0) this.report.warn(`${excerpt(slot.command)} is delivering again`);
      if (branch?.proven) {
        slot.failures = 0;
        this.report.problems.delete(slot.command);
      }
      if (!branch || branch.running) continue;
      slot.branch = undefined;
      this.report.bury(branch.commands);
      if (branch.state === 'failed') this.replace(slot, branch);
      else this.retire(branch);
    }
    this.deal();
    for (const branch of this.running) {
      if (!this.ending || branch.state !== 'open' || this.owes) continue;
      if (branch.marked || (this.markNumbers.upstream && this.forward))
        branch.mark(this.markNumbers.extra(false, this.ending));
      if (branch.backlog.isEmpty) branch.heardAt = performance.now();
      branch.end();
    }
    this.settle();
  }

  private retire({ command, exit, confirmed, backlog }: Branch): void {
    if (exit === 1) this.report.flag(`${excerpt(command)} ended with status 1`);
    this.leftHeld.push(...(confirmed?.holds ?? []));
    const floor = this.options.spares ? backlog.floor : (confirmed?.seq ?? 0);
    this.finishedFloor = Math.min(this.finishedFloor, floor);
  }

  private replace(slot: Slot, branch: Branch): void {
    this.problem = `${excerpt(slot.command)} ${branch.problem}`;
    if (!this.options.spares || NO_SUCH_COMMAND.includes(branch.exit)) throw new Trouble(`the branch ${this.problem}.`);
    // A branch's command line may hold a secret, and others may read the health.
    this.report.problems.set(slot.command, `branch ${this.slots.indexOf(slot) + 1} ${branch.problem}`);
    const now = performance.now();
    // Trying a branch that hangs holds records up for the whole timeout, so it rests for at least that long.
    const least = branch.exit === undefined ? this.options.timeout : REST_MS.least;
    const rest = backOff(slot.failures++, least, REST_MS.most);
    slot.restUntil = now + rest;
    if (this.running.length > 0 || this.ending) {
      this.report.warn(`${this.problem}; the other branches take its records. It rests for ${formatDuration(rest)}.`);
    }
    this.orphans = [...branch.backlog.parcels, ...this.orphans];
    if (this.running.length === 0)
      for (const each of this.slots) each.restUntil = Math.min(each.restUntil, now + REST_MS.allDown);
  }

  /** Gives the orphans to branches. One that has failed before must first answer a mark. */
  private deal(): void {
    if (this.orphans.length === 0) return;
    const up = this.slots.flatMap(({ branch, failures }, at) =>
      branch?.state === 'open' && (failures === 0 || branch.confirmed) ? at : [],
    );
    if (up.length === 0) return;
    for (const { batch, markNumber } of this.orphans.splice(0)) {
      for (const [at, share] of this.options.deal(batch, up).entries()) {
        const { branch } = this.slots[at]!;
        if (share.isEmpty || !branch) continue;
        if (branch.backlog.isEmpty) branch.heardAt = performance.now();
        if (this.options.spares)
          branch.backlog.add({ batch: new Batch(share.bytes), markNumber }, this.markNumbers.newest + 1);
        branch.write(share);
      }
    }
  }

  private broadcast(mark: Mark): void {
    this.markedAt = performance.now();
    for (const branch of this.running) if (branch.state === 'open' && !branch.blocked) branch.mark(mark);
  }

  private settle(last?: Ending): void {
    const { spares } = this.options;
    const { running } = this;
    const floors = [
      this.finishedFloor,
      ...running.map(({ backlog, confirmed }) => (spares ? backlog.floor : (confirmed?.seq ?? 0))),
    ];
    const floor = this.orphans.reduce((least, { markNumber }) => Math.min(least, markNumber - 1), Math.min(...floors));
    const holds = running.flatMap(({ backlog, confirmed }) =>
      spares && backlog.isEmpty ? [] : (confirmed?.holds ?? []),
    );
    this.markNumbers.settle(floor, [...this.leftHeld, ...holds], last);
  }
}
