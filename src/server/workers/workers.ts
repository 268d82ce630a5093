import { availableParallelism } from 'node:os';
import type { FastifyReply } from 'fastify';
import { formatDuration } from '../../base/units.ts';
import { GRACE_MS } from '../../delivery/runner.ts';
import { Refusal } from '../refusal.ts';
import type { Settings } from '../settings.ts';
import { WorkerPool } from './pool.ts';

export type Workers = ReturnType<typeof startWorkers>;

/** Work is kept apart by kind, so that storing comes before first rows, and first rows before fields and long counts. */
export function startWorkers(settings: Settings) {
  const processes = Math.min(4, availableParallelism());
  const patience = 15_000;
  return {
    sources: new WorkerPool(
      { processes: 1, tasks: Number.POSITIVE_INFINITY, niceness: 0, patience: GRACE_MS + patience },
      settings,
    ),
    first: new WorkerPool({ processes, tasks: 6, niceness: 2, patience, warm: true }, settings),
    sample: new WorkerPool({ processes: 1, tasks: 4, niceness: 7, patience, warm: true }, settings),
    whole: new WorkerPool({ processes, tasks: 3, niceness: 10, patience, warm: true }, settings),
    alerts: new WorkerPool({ processes: 1, tasks: 8, niceness: 2, patience }, settings),
    export: new WorkerPool({ processes: 1, tasks: 8, niceness: 10, patience }, settings),
  };
}

/** Fires when the client goes away, or time is up. */
export function lifeOf(reply: FastifyReply, deadline: number): AbortSignal {
  const life = new AbortController();
  const late = `stopped after ${formatDuration(deadline)}. Ask about less time, or raise the server's --deadline.`;
  const timer = setTimeout(() => life.abort(new Refusal(504, late)), deadline);
  reply.raw.once('close', () => {
    clearTimeout(timer);
    life.abort(new Refusal(499, 'cancelled'));
  });
  return life.signal;
}
