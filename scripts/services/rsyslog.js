// rsyslog, which takes messages over TCP on loopback and passes them on as it is told to.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { daemon, debianPackages, freePorts, program } from './toolbox.js';

export const defaults = { port: 5515 };

export function fetch() {
  debianPackages('rsyslog-gnutls rsyslog-elasticsearch');
  return program('rsyslogd', { debian: 'rsyslog' });
}

/** `globals`, `definitions` and `rules` are in rsyslog's own language. */
export async function start({ port, globals = '', definitions = '', rules = 'stop' } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'logkit-rsyslog-'));
  const listening = port ?? (await freePorts(1))[0];
  const [config, log] = [join(folder, 'rsyslog.conf'), join(folder, 'rsyslog.log')];
  writeFileSync(
    config,
    `global(workDirectory="${folder}" maxMessageSize="64k" ${globals})
    module(load="imtcp")
    module(load="omelasticsearch")
    ${definitions}
    input(type="imtcp" address="127.0.0.1" port="${listening}" ruleset="taken")
    ruleset(name="taken") { ${rules} }`,
  );
  const server = await daemon(fetch(), ['-n', '-i', 'NONE', '-f', config], { port: listening, log });
  return {
    address: `127.0.0.1:${listening}`,
    port: listening,
    pid: server.pid,
    log: () => readFileSync(log, 'utf8'),
    async stop() {
      await server.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
