// Fetches, starts and stops the real services that the tests use: `npm run service -- start kafka`.
// A service is a file in services/ that exports fetch(), start(options) and the defaults to try it with.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { CACHE } from './services/toolbox.js';

const [action, name] = process.argv.slice(2);
const names = readdirSync(new URL('services', import.meta.url))
  .map((file) => file.replace(/\.js$/, ''))
  .filter((file) => file !== 'toolbox');
const pidFile = join(CACHE, `${name}.pid`);

const ACTIONS = {
  fetch: (service) => service.fetch(),
  async start(service) {
    await service.fetch();
    const keeper = fork(fileURLToPath(import.meta.url), ['keep', name], { detached: true, stdio: 'ignore' });
    const [{ address, error }] = await once(keeper, 'message');
    if (error) throw new Error(error);
    keeper.disconnect();
    keeper.unref();
    console.log(`${name} is listening on ${address}. To stop it and drop its data: npm run service -- stop ${name}`);
  },
  async stop() {
    if (!existsSync(pidFile)) throw new Error(`${name} was not started by this script`);
    const pid = Number(readFileSync(pidFile, 'utf8'));
    // After a reboot the number may belong to another program.
    const title = existsSync(`/proc/${pid}`) ? readFileSync(`/proc/${pid}/cmdline`, 'utf8') : '';
    if (existsSync('/proc/self') && !title.includes(`keep\0${name}`)) return rmSync(pidFile);
    process.kill(pid);
    while (existsSync(pidFile)) await sleep(100);
  },
  /** The background process that owns a started service. */
  async keep(service) {
    const running = await service.start(service.defaults).catch((error) => ({ error: error.message }));
    if (running.error) return process.send(running, () => process.exit(1));
    mkdirSync(CACHE, { recursive: true });
    writeFileSync(pidFile, String(process.pid));
    process.send({ address: running.address });
    await once(process, 'SIGTERM');
    await running.stop();
    rmSync(pidFile);
  },
};

try {
  if (!Object.hasOwn(ACTIONS, action) || !names.includes(name)) {
    throw new Error(`usage: npm run service -- fetch|start|stop ${names.join('|')}`);
  }
  await ACTIONS[action](await import(`./services/${name}.js`));
} catch (error) {
  console.error(error.message);
  process.exit(2);
}
