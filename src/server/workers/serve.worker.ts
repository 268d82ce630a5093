// A process that runs tasks for the server, several at a time, and ends when the server does.
import { reason } from '../../base/errors.ts';
import { Report } from '../../base/report.ts';
import { openStore } from '../../store/open.ts';
import type { Store } from '../../store/store.ts';
import { isRemote } from '../data.ts';
import { Refusal } from '../refusal.ts';
import type { Job, Task } from './job.ts';
import type { Order, Reply } from './messages.ts';
import { withSharedStore } from './shared-store.ts';
import { TASKS } from './tasks.ts';

const MAX_WARNINGS = 20;

const running = new Map<number, { stop: AbortController; more?: () => void }>();
const send = (reply: Reply) => process.send!(reply, undefined, undefined, (error) => error && process.exit(0));

/** A command goes on after a regular expression has run out of time. Here that would hold up other users' searches. */
function refuseRunaway(warning: string): void {
  if (/^stopped '.*' after \d+ ms on one record/s.test(warning))
    throw new Refusal(400, warning.replace(', which is kept', ''));
}

async function run({ id, task, input, settings }: Extract<Order, { kind: 'start' }>): Promise<unknown> {
  const state = running.get(id)!;
  const { signal } = state.stop;
  const warnings: string[] = [];
  const listeners: ((text: string) => unknown)[] = [
    (text: string) => warnings.length < MAX_WARNINGS && warnings.push(text),
  ];
  const report = new Report('', false, (line) => listeners.map((hear) => hear(line.replace(/^: /, ''))));
  const job: Omit<Job, 'store'> = {
    ...{ settings, report, signal, warnings },
    relayWarnings: () => listeners.push((piece) => send({ kind: 'piece', id, piece })),
    async emit(piece) {
      signal.throwIfAborted();
      await new Promise<void>((resolve) => {
        state.more = resolve;
        send({ kind: 'piece', id, piece });
      });
    },
  };
  const work = (store: Store) =>
    (TASKS as Record<string, Task<never, unknown>>)[task]!(input as never, { ...job, store });
  const writes = task === 'intake';
  if (!writes) listeners.push(refuseRunaway);
  if (!writes && !isRemote(settings.store)) return withSharedStore(settings.store, report, work);
  const store = await openStore(settings.store, report);
  if (!writes) store.bound?.();
  return work(store).finally(() => store.close());
}

process.on('message', (order: Order) => {
  const { id } = order;
  if (order.kind !== 'start') {
    if (order.kind === 'cancel') {
      running.get(id)?.stop.abort();
      send({ kind: 'heard', id });
    }
    return running.get(id)?.more?.();
  }
  running.set(id, { stop: new AbortController() });
  run(order)
    .then(
      (result) => send({ kind: 'result', id, result }),
      (error) =>
        send({ kind: 'failure', id, status: error instanceof Refusal ? error.status : 502, message: reason(error) }),
    )
    .finally(() => running.delete(id));
});

// Exiting in good order would wait for the store's native threads.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
// A terminal signals the whole group, and the server decides how its tasks end.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});
