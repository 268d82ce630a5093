import { once } from 'node:events';
import { realpathSync, statSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { join, resolve } from 'node:path';
import { makeFolder } from '../base/disk/durable.ts';
import { lock } from '../base/disk/lock.ts';
import { reason, Trouble } from '../base/errors.ts';
import type { Report } from '../base/report.ts';
import { type Address, allowedAddress, formatAddress, isLoopback } from '../connectors/listening/address.ts';
import { needsSetup } from './accounts/account-routes.ts';
import { newSecret } from './accounts/secrets.ts';
import { RunningAlerts } from './alerts/running-alerts.ts';
import { buildApp } from './app.ts';
import { DataFile, isRemote } from './data.ts';
import type { Settings } from './settings.ts';
import { RunningSources } from './sources/running-sources.ts';
import { startWorkers } from './workers/workers.ts';

export interface ServeOptions extends Omit<Settings, 'allowed'> {
  listen: Address;
  open: boolean;
}

/** `host` is the address that the name to listen on stands for. */
export function checkProtected(host: string, { tls, trustProxy, open }: ServeOptions): void {
  if (isLoopback(host) || tls || trustProxy.length > 0 || open) return;
  throw new Trouble(
    'passwords and logs would cross the network in the clear. Give --https-cert and --https-key, or name a TLS proxy in --trust-proxy, or give --open if that is meant.',
  );
}

function realFolder(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return realpathSync(path);
  throw new Trouble(`--allow-path ${path}: there is no such folder`);
}

/** Serves until `stop` fires, and then lets the sources store what they have read. */
export async function serve(given: ServeOptions, report: Report, stop: AbortSignal): Promise<void> {
  const { listen, open, ...options } = given;
  checkProtected((await allowedAddress(listen, true, '')).host, given);
  const allowedPaths = options.allowedPaths.map((path) => resolve(path));
  const inside = allowedPaths.map(realFolder);
  const remote = isRemote(options.store);
  const store = remote ? options.store : resolve(options.store);
  const file = new DataFile(options.data);
  if (!remote) await makeFolder(store);
  await file.makeFolder();
  if (!(await lock(join(file.folder, 'serve.lock'))))
    throw new Trouble(`another logkit serve uses ${file.folder}. Stop that one, or give this one its own --data.`);

  // No source may read the passwords' hashes, or another source's events.
  const except = [file.folder, ...(remote ? [] : [store])].map((path) => realpathSync(path));
  const settings: Settings = { ...options, store, allowedPaths, allowed: { inside, except } };
  const fresh = needsSetup(file.now);
  const workers = startWorkers(settings);
  const sources = new RunningSources(file, workers.sources, report);
  const alerts = new RunningAlerts(file, settings, workers.alerts, report);
  const setupToken = newSecret();
  const app = await buildApp({ settings, file, workers, sources, alerts, report, setupToken });
  try {
    await app.listen({ ...listen }).catch((error) => {
      throw new Trouble(`cannot listen on ${formatAddress(listen)}: ${reason(error)}. Try another --listen.`);
    });
    const { port } = app.server.address() as AddressInfo;
    const url = `${settings.tls ? 'https' : 'http'}://${formatAddress({ ...listen, port })}/`;
    report.warn(`listening on ${url}`);
    if (fresh) report.warn(`to make the first admin, open ${url}#/setup?token=${setupToken}`);
    await Promise.all([sources.adjust(), alerts.adjust()]);
    // The first search then finds its processes ready, and a store that cannot be read is told of now.
    for (const worker of [workers.first, workers.sample, workers.whole]) {
      worker.run('warmUp', undefined, { signal: stop }).catch((error) => {
        if (!stop.aborted) report.warnOnce(reason(error));
      });
    }
    if (!stop.aborted) await once(stop, 'abort');
  } finally {
    await Promise.all([app.close(), sources.close(), alerts.close()]);
    for (const worker of Object.values(workers)) worker.close();
  }
}
