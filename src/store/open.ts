import { homedir } from 'node:os';
import { join } from 'node:path';
import { Trouble } from '../base/errors.ts';
import type { Report } from '../base/report.ts';
import type { Store } from './store.ts';

export function defaultStore(): string {
  return join(process.env.XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'logkit', 'store');
}

/** Opens a folder, which need not be there yet, or `hbase://HOST:PORT`. */
export async function openStore(location: string | undefined, report: Report): Promise<Store> {
  if (location && /^[a-z+]+:\/\//i.test(location)) throw new Trouble('a store is a folder, or hbase://HOST:PORT');
  const { EmbeddedStore } = await import('./embedded/store.ts');
  return EmbeddedStore.open(location ?? defaultStore(), report);
}
