import { AsyncLocalStorage } from 'node:async_hooks';
import { Report } from '../../base/report.ts';
import { openStore } from '../../store/open.ts';
import type { Store } from '../../store/store.ts';

const asker = new AsyncLocalStorage<Report>();
let shared: Promise<Store> | undefined;

/** Passes on what the store says to the task that it is working for, and to no other. */
class Relay extends Report {
  override warn(message: string): void {
    asker.getStore()?.warn(message);
  }

  override warnOnce(key: string, message?: string): void {
    asker.getStore()?.warnOnce(key, message);
  }

  override alert(key: string, message?: string): void {
    asker.getStore()?.alert(key, message);
  }
}

/** Lends the process's one store, whose engine is started and whose files are checked only once. */
export async function withSharedStore<Result>(
  location: string,
  report: Report,
  work: (store: Store) => Promise<Result>,
) {
  shared ??= openStore(location, new Relay('')).catch((error) => {
    shared = undefined;
    throw error;
  });
  return asker.run(report, work, await shared);
}
