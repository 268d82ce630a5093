import { once } from 'node:events';
import { realpathSync, statSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { join, resolve } from 'node:path';
import { makeFolder } from '../base/disk/durable.ts';
import { lock } from '../base/disk/lock.ts';
import { reason, Trouble } from '../base/errors.ts';
import type { Report } from '../base/report.ts';
import { needsSetup } from './accounts/account-routes.ts';
import { newSecret } from './accounts/secrets.ts';
import { RunningAlerts } from './alerts/running-alerts.ts';
import { buildApp } from './app.ts';
import { DataFile, isRemote } from './data.ts';
import type { Settings } from './settings.ts';
import { RunningSources } from './sources/running-sources.ts';
import { startWorkers } from './workers/workers.ts';

export interface ServeOptions extends Omit<Settings, 'allowed'> {
  listen: { host: string; port: number };
}

function realFolder(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return realpathSync(path);
  throw new Trouble(`--allow-path ${path}: there is no such folder`);
}

/** Serves until `stop` fires, and then lets the sources store what they have read. */
export async function serve({ listen, ...options }: ServeOptions, report: Report, stop: AbortSignal): Promise<void> {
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
  const intakes = new RunningSources(file, workers.intake, report);
  const alerts = new RunningAlerts(file, settings, workers.alerts, report);
  const setupToken = newSecret();
  const app = await buildApp({ settings, file, workers, intakes, alerts, report, setupToken });
  try {
    await app.listen({ ...listen }).catch((error) => {
      throw new Trouble(`cannot listen on ${listen.host}:${listen.port}: ${reason(error)}. Try another --listen.`);
    });
    const { address, port } = app.server.address() as AddressInfo;
    const host = listen.host.includes(':') ? `[${listen.host}]` : listen.host;
    const url = `${settings.tls ? 'https' : 'http'}://${host}:${port}/`;
    if (!settings.tls && settings.trustProxy.length === 0 && !/^(?:127\.|::1$)/.test(address))
      report.warn('passwords and logs will cross the network in the clear. Give --https-cert and --https-key.');
    report.warn(`listening on ${url}`);
    if (fresh) report.warn(`to make the first admin, open ${url}#/setup?token=${setupToken}`);
    await Promise.all([intakes.adjust(), alerts.adjust()]);
    // The first search then finds its processes ready, and a store that cannot be read is told of now.
    for (const worker of [workers.first, workers.sample, workers.whole]) {
      worker.run('warmUp', undefined, { signal: stop }).catch((error) => {
        if (!stop.aborted) report.warnOnce(reason(error));
      });
    }
    if (!stop.aborted) await once(stop, 'abort');
  } finally {
    await Promise.all([app.close(), intakes.close(), alerts.close()]);
    for (const worker of Object.values(workers)) worker.close();
  }
}
