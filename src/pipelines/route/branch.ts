import { type ChildProcessByStdio, spawn } from 'node:child_process';
import { delimiter } from 'node:path';
import type { Writable } from 'node:stream';
import { describeExit, type Exit, exitOf, signalGroup } from '../../base/child-process.ts';
import { reason } from '../../base/errors.ts';
import { packagePath } from '../../base/paths.ts';
import { KiB } from '../../base/units.ts';
import type { Vitals } from '../../base/vitals.ts';
import { type Confirmation, listenForStages } from '../../delivery/marks/confirm-socket.ts';
import { defused, encodeMark, type Mark } from '../../delivery/marks/mark.ts';
import type { Batch } from '../../records/batch.ts';
import { Backlog } from './backlog.ts';

const WRITE_AHEAD = 1024 * KiB;
/** How long a branch that has broken off gets to exit, so that its status can be told. */
const EXIT_WAIT_MS = 1000;

export const SILENT_ADVICE =
  'End it with a logkit sink such as to-exec, give its last logkit command --confirm, or give route --no-confirm.';

export interface BranchEvents {
  /** Something about the branch is different. */
  changed(): void;
  /** One of its stages got a signal. */
  stop(): void;
  vitals(vitals: Vitals[]): void;
}

/** One run of a branch's shell command. It is sent marks of our own, and answers them over a link of its own. */
export class Branch {
  state: 'open' | 'ending' | 'finished' | 'failed' = 'open';
  /** Why it failed. */
  problem = '';
  exit: Exit | undefined;
  confirmed: Confirmation | undefined;
  readonly startedAt = performance.now();
  /** When it last answered, or was last given work while it had none. */
  heardAt = this.startedAt;
  /** Whether it has confirmed any record. */
  proven = false;
  marked = false;
  private last: Mark['last'];
  /** The ids of its commands, from their vitals. */
  readonly commands = new Set<string>();
  readonly backlog = new Backlog();
  private readonly child: ChildProcessByStdio<Writable, null, null>;

  private constructor(
    readonly command: string,
    private readonly link: Awaited<ReturnType<typeof listenForStages>>,
    private readonly events: BranchEvents,
  ) {
    // In a group of its own, Ctrl-C reaches it only as our last mark. The trap keeps its shell waiting under systemd.
    this.child = spawn('/bin/sh', ['-c', `trap : INT TERM HUP; ${command}`], {
      stdio: ['pipe', 'inherit', 'inherit'],
      detached: true,
      env: { ...process.env, PATH: `${process.env.PATH}${delimiter}${packagePath('bin')}` },
    });
    this.child.stdin.on('error', () => this.brokeOff('stopped reading'));
    exitOf(this.child, '/bin/sh').then(
      (exit) => this.exited(exit),
      (error) => this.fail(reason(error)),
    );
  }

  static async start(command: string, events: BranchEvents): Promise<Branch> {
    const link = await listenForStages({
      confirm: (confirmation) => branch.hear(confirmation),
      stop: events.stop,
      vitals(vitals) {
        if (!branch.running) return;
        for (const { id } of vitals) branch.commands.add(id);
        events.vitals(vitals);
      },
      sinkGone: () => branch.confirmed?.last || branch.brokeOff('lost its last command'),
    });
    const branch: Branch = new Branch(command, link, events);
    return branch;
  }

  get running(): boolean {
    return this.state === 'open' || this.state === 'ending';
  }

  /** Bytes that the system has yet to take. */
  get unsent(): number {
    return this.child.stdin.writableLength;
  }

  get blocked(): boolean {
    return this.unsent > WRITE_AHEAD;
  }

  write(batch: Batch): void {
    this.child.stdin.write(defused(batch).bytes, this.events.changed);
  }

  mark(mark: Mark): void {
    const { socket, token } = this.link;
    this.marked = true;
    this.last = mark.last;
    this.child.stdin.write(encodeMark({ ...mark, socket, token }));
  }

  end(): void {
    this.state = 'ending';
    this.child.stdin.end();
  }

  /** Ends all its processes. */
  fail(problem: string): void {
    if (!this.running) return;
    this.state = 'failed';
    this.problem = problem;
    signalGroup(this.child, 'SIGKILL');
    this.child.stdin.destroy();
    void this.link.close('failed');
    this.events.changed();
  }

  private hear(confirmation: Confirmation): void {
    if (!this.running) return;
    const { floor } = this.backlog;
    this.confirmed = confirmation;
    this.heardAt = performance.now();
    this.backlog.confirm(confirmation.seq, confirmation.holds);
    this.proven ||= this.backlog.floor > floor;
    // A sink waits for this word before it exits.
    if (confirmation.last) void this.link.close('saved');
    this.events.changed();
  }

  private brokeOff(problem: string): void {
    if (this.state === 'open' || this.marked) setTimeout(() => this.fail(problem), EXIT_WAIT_MS).unref();
  }

  private exited(exit: Exit): void {
    this.exit = exit;
    const { state, marked, confirmed } = this;
    const toldToFail = this.last === 'failed' && exit === 2;
    if (exit !== 0 && exit !== 1 && !toldToFail) this.fail(describeExit(exit));
    else if (state === 'open') this.fail(`${describeExit(exit)} before its input was over`);
    else if (marked && !confirmed)
      this.fail(`${describeExit(exit)} and confirmed nothing. ${SILENT_ADVICE.slice(0, -1)}`);
    else if (marked && confirmed?.last !== this.last) this.fail(`${describeExit(exit)} before it confirmed everything`);
    else if (state === 'ending') {
      this.state = 'finished';
      void this.link.close('saved');
      this.events.changed();
    }
  }
}
