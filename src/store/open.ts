import { homedir } from 'node:os';
import { join } from 'node:path';
import { Trouble } from '../base/errors.ts';
import type { Report } from '../base/report.ts';
import type { HBaseOptions } from './hbase/index.ts';
import type { Store } from './store.ts';

export function defaultStore(): string {
  return join(process.env.XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'logkit', 'store');
}

/** Opens a folder, which need not be there yet, or `hbase://HOST:PORT`. */
export async function openStore(
  location: string | undefined,
  report: Report,
  options: HBaseOptions = {},
): Promise<Store> {
  const scheme = /^([a-z+]+):\/\//i.exec(location ?? '')?.[1]?.toLowerCase();
  if (location && scheme?.startsWith('hbase'))
    return (await import('./hbase/index.ts')).openHBaseStore(location, report, options);
  if (scheme) throw new Trouble(`a store is a folder or hbase://HOST:PORT, and not ${scheme}://`);
  const { EmbeddedStore } = await import('./embedded/store.ts');
  return EmbeddedStore.open(location ?? defaultStore(), report);
}
