// MIT Kerberos's key distribution centre, on loopback, with a realm of its own.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { daemon, debianPackages, freePorts, program } from './toolbox.js';

const REALM = 'LOGKIT.TEST';
const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export const defaults = { port: 8888 };

/** Also builds the optional package `kerberos` from its source, if it does not load. */
export function fetch() {
  debianPackages('krb5-kdc krb5-admin-server krb5-user libkrb5-dev python3-gssapi');
  if (spawnSync(process.execPath, ['-e', "require('kerberos')"], { cwd: ROOT }).status === 0) return;
  const env = {
    ...process.env,
    npm_config_build_from_source: 'true',
    npm_config_nodedir: dirname(dirname(process.execPath)),
  };
  const npm = (cwd, ...args) => execFileSync('npm', args, { cwd, env, stdio: ['ignore', 2, 2] });
  const folder = join(ROOT, 'node_modules/kerberos');
  if (existsSync(folder)) npm(folder, 'run', 'install');
  else npm(ROOT, 'install', '--no-save', '--include=optional');
}

/** `env` points a program at the realm. `kdc.stop()` and `.start()` keep the principals. */
export async function start({ port } = {}) {
  fetch();
  const folder = mkdtempSync(join(tmpdir(), 'logkit-kerberos-'));
  const listening = port ?? (await freePorts(1))[0];
  const address = `127.0.0.1:${listening}`;
  const [config, log] = [join(folder, 'krb5.conf'), join(folder, 'kdc.log')];
  writeFileSync(
    config,
    `[libdefaults]
      default_realm = ${REALM}
      dns_lookup_kdc = false
      dns_lookup_realm = false
      dns_canonicalize_hostname = false
      qualify_shortname = ""
      rdns = false
      udp_preference_limit = 1
    [realms]
      ${REALM} = {
        kdc = ${address}
        kdc_listen = ${address}
        kdc_tcp_listen = ${address}
        database_name = ${folder}/principals
        key_stash_file = ${folder}/stash
      }
    [logging]
      kdc = FILE:${log}
    `.replace(/^ +/gm, ''),
  );
  const env = { KRB5_CONFIG: config };
  const options = { env: { ...process.env, ...env, KRB5_KDC_PROFILE: config } };
  const run = (name, ...args) =>
    execFileSync(program(name, { debian: 'krb5-kdc' }), args, { ...options, stdio: 'pipe' });
  run('kdb5_util', 'create', '-s', '-P', 'only-for-tests');
  let server;
  const kdc = {
    async start() {
      server = await daemon(program('krb5kdc', { debian: 'krb5-kdc' }), ['-n'], { ...options, port: listening, log });
    },
    stop: () => server.stop(),
  };
  await kdc.start();
  return {
    address,
    env,
    kdc,
    log: () => readFileSync(log, 'utf8'),
    /** Makes a principal whose tickets last `life`, and gives its whole name and its keytab. */
    principal(name, life = '1 hour') {
      const keytab = join(folder, `${name.replace('/', '-')}.keytab`);
      run('kadmin.local', 'addprinc', '-randkey', '-maxlife', life, name);
      run('kadmin.local', 'ktadd', '-k', keytab, name);
      return { name: `${name}@${REALM}`, keytab };
    },
    async stop() {
      await kdc.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
