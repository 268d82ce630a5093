// A process that runs tasks for the server, several at a time, and ends when the server does.

import { endWithParent } from '../../base/child-process.ts';
import { reason } from '../../base/errors.ts';
import { runawayMessage } from '../../base/regex.ts';
import { RelayedReport } from '../../base/report.ts';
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
class SearchReport extends RelayedReport {
  override runaway(patterns: readonly string[]): void {
    throw new Refusal(400, runawayMessage(patterns));
  }
}

/** Its name opens the sentences about a source's health. */
class SourceReport extends RelayedReport {
  override readonly name = 'the source';
}

async function run({ id, task, input, settings }: Extract<Order, { kind: 'start' }>): Promise<unknown> {
  const state = running.get(id)!;
  const { signal } = state.stop;
  const warnings: string[] = [];
  const listeners: ((text: string) => unknown)[] = [
    (text: string) => warnings.length < MAX_WARNINGS && warnings.push(text),
  ];
  const writes = task === 'readSource';
  const report = new (writes ? SourceReport : SearchReport)((warning) => listeners.map((hear) => hear(warning)));
  const job: Omit<Job, 'store'> = {
    settings,
    report,
    signal,
    warnings,
    onWarning: (hear) => listeners.push(hear),
    tell: (piece) => send({ kind: 'piece', id, piece }),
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

endWithParent();
// A terminal signals the whole group, and the server decides how its tasks end.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});
