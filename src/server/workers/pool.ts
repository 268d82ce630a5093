import type { ChildProcess } from 'node:child_process';
import { startWorker } from '../../base/child-process.ts';
import { Refusal } from '../refusal.ts';
import type { Settings } from '../settings.ts';
import type { Order, Reply } from './messages.ts';
import type { TASKS } from './tasks.ts';

const MAX_WAITING = 500;
const MAX_RESTARTS = 2;
const IDLE_MS = 120_000;

export type TaskName = keyof typeof TASKS;
export type InputOf<Name extends TaskName> = Parameters<(typeof TASKS)[Name]>[0];
export type ResultOf<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;

export interface WorkerOptions {
  processes: number;
  /** How many tasks share one process. */
  tasks: number;
  /** As for nice(1). */
  niceness: number;
  /** Milliseconds that a cancelled task has to take notice, or under `drain` to end, before its process is killed. */
  patience: number;
  /** Keeps one process ready, even when idle. */
  warm?: boolean;
}

export interface Asking {
  /** Cancels the task. The answer is then the signal's reason. */
  signal: AbortSignal;
  /** Waits for a cancelled task to end. */
  drain?: boolean;
  /** The task goes on once this has resolved. */
  onPiece?(piece: string): Promise<void> | void;
}

interface PendingTask extends Asking {
  order: Extract<Order, { kind: 'start' }>;
  resolve(result: unknown): void;
  reject(error: unknown): void;
  restarts?: number;
  axe?: NodeJS.Timeout;
}

interface WorkerProcess {
  child: ChildProcess;
  running: Map<number, PendingTask>;
  idle?: NodeJS.Timeout;
}

/**
 * Runs tasks in child processes. Unlike a thread, a process can be killed in the middle of a native call, can be given
 * a lower priority as a whole, and does not take the server with it when it runs out of memory.
 */
export class WorkerPool {
  private readonly workers = new Set<WorkerProcess>();
  private waiting: PendingTask[] = [];
  private lastId = 0;

  constructor(
    private readonly options: WorkerOptions,
    private readonly settings: Settings,
  ) {}

  run<Name extends TaskName>(task: Name, input: InputOf<Name>, asking: Asking): Promise<ResultOf<Name>> {
    const { signal } = asking;
    return new Promise<unknown>((resolve, reject) => {
      signal.throwIfAborted();
      if (this.waiting.length >= MAX_WAITING)
        throw new Refusal(503, 'too many searches are waiting. Try again shortly.');
      const order = { kind: 'start' as const, id: ++this.lastId, task, input, settings: this.settings };
      const cancel = () => this.cancel(pending);
      const ending = (settle: (value: unknown) => void) => (value: unknown) => {
        signal.removeEventListener('abort', cancel);
        settle(value);
      };
      const pending: PendingTask = { ...asking, order, resolve: ending(resolve), reject: ending(reject) };
      signal.addEventListener('abort', cancel);
      this.waiting.push(pending);
      this.dispatch();
    }) as Promise<ResultOf<Name>>;
  }

  close(): void {
    this.waiting = [];
    for (const worker of this.workers) {
      worker.running.clear();
      this.kill(worker);
    }
  }

  private dispatch(): void {
    const { processes, tasks } = this.options;
    while (this.waiting.length > 0) {
      let [worker] = [...this.workers].sort((a, b) => a.running.size - b.running.size);
      // A new process takes a while to start, so a few tasks would sooner share one.
      if (!worker || (worker.running.size >= Math.min(tasks, 3) && this.workers.size < processes))
        worker = this.spawn();
      if (worker.running.size >= tasks) return;
      const pending = this.waiting.shift()!;
      clearTimeout(worker.idle);
      worker.running.set(pending.order.id, pending);
      tell(worker, pending.order);
    }
  }

  private spawn(): WorkerProcess {
    // A query keeps one of these threads busy for as long as it runs.
    const env = { UV_THREADPOOL_SIZE: '24' };
    const child = startWorker('serve', { niceness: this.options.niceness, stderr: 'inherit', env });
    const worker: WorkerProcess = { child, running: new Map() };
    child.on('message', (reply: Reply) => this.hear(worker, reply));
    child.on('error', () => this.kill(worker));
    child.on('exit', () => this.kill(worker));
    this.workers.add(worker);
    return worker;
  }

  private async hear(worker: WorkerProcess, reply: Reply): Promise<void> {
    const pending = worker.running.get(reply.id);
    if (!pending) return;
    if (reply.kind === 'heard') return pending.drain ? undefined : clearTimeout(pending.axe);
    if (reply.kind === 'piece') {
      await pending.onPiece?.(reply.piece);
      return tell(worker, { kind: 'more', id: reply.id });
    }
    worker.running.delete(reply.id);
    clearTimeout(pending.axe);
    if (reply.kind === 'result') pending.resolve(reply.result);
    else pending.reject(new Refusal(reply.status, reply.message));
    if (worker.running.size === 0)
      worker.idle = setTimeout(() => (!this.options.warm || this.workers.size > 1) && this.kill(worker), IDLE_MS);
    this.dispatch();
  }

  private cancel(pending: PendingTask): void {
    const { id } = pending.order;
    const worker = [...this.workers].find(({ running }) => running.has(id));
    this.waiting = this.waiting.filter((other) => other !== pending);
    if (!worker || !pending.drain) pending.reject(pending.signal.reason);
    if (!worker) return;
    tell(worker, { kind: 'cancel', id });
    pending.axe = setTimeout(() => this.kill(worker), this.options.patience);
  }

  /** The other tasks of the process start again, unless part of their answer may be out already. */
  private kill(worker: WorkerProcess): void {
    if (!this.workers.delete(worker)) return;
    worker.child.kill('SIGKILL');
    clearTimeout(worker.idle);
    for (const pending of worker.running.values()) {
      clearTimeout(pending.axe);
      if (pending.signal.aborted || pending.restarts === MAX_RESTARTS || pending.onPiece)
        pending.reject(new Refusal(503, 'the process that was doing this has ended. Try again.'));
      else this.waiting.unshift(Object.assign(pending, { restarts: (pending.restarts ?? 0) + 1 }));
    }
    worker.running.clear();
    this.dispatch();
  }
}

/** A process that cannot be told anything is about to say that it has ended. */
function tell({ child }: WorkerProcess, order: Order): void {
  child.send(order, () => {});
}
