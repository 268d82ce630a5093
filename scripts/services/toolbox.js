// What every service needs: a cache outside the checkout, jars from Maven Central, free ports, child processes.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, openSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'logkit');

const onPath = (name) =>
  [...process.env.PATH.split(delimiter), '/usr/sbin'].map((folder) => join(folder, name)).find(existsSync);

const run = (command, ...args) => execFileSync(command, args, { stdio: ['ignore', 2, 2] });
const canInstall = () => process.getuid() === 0 && onPath('apt-get');

/** As root on Debian, installs the packages that are missing. Elsewhere they are the user's to install. */
export function debianPackages(names) {
  const packages = names.split(' ');
  if (!canInstall() || spawnSync('dpkg', ['-s', ...packages], { stdio: 'ignore' }).status === 0) return;
  run('apt-get', 'update', '-qq');
  const install = ['apt-get', '-o', 'DPkg::Lock::Timeout=300', 'install', '-y', '-qq', '--no-install-recommends'];
  run('env', 'DEBIAN_FRONTEND=noninteractive', ...install, ...packages);
}

/** The path of a program: from PATH, else from conda-forge into the cache, else (as root) from Debian. */
export function program(name, { conda, debian }) {
  const found = onPath(name);
  if (found) return found;
  if (conda && onPath('micromamba')) {
    const prefix = join(CACHE, 'conda', conda);
    const path = join(prefix, 'bin', name);
    if (!existsSync(path)) run('micromamba', 'create', '-q', '-y', '-p', prefix, '-c', 'conda-forge', conda);
    return path;
  }
  if (debian && canInstall()) {
    debianPackages(debian);
    return onPath(name);
  }
  throw new Error(`${name} is needed and is not on PATH. Install the package ${debian ?? conda}.`);
}

export const java = () => program('java', { debian: 'default-jre-headless' });

/** Fetches `group:artifact:version` coordinates and what they depend on, once, and returns their class path. */
export function jars(name, coordinates) {
  const folder = join(CACHE, name);
  if (!existsSync(folder)) {
    console.error(`fetching ${name} into ${folder}`);
    mkdirSync(CACHE, { recursive: true });
    const work = mkdtempSync(`${folder}.part-`);
    const dependencies = coordinates
      .map((coordinate) => coordinate.split(':'))
      .map(
        ([g, a, v]) =>
          `<dependency><groupId>${g}</groupId><artifactId>${a}</artifactId><version>${v}</version></dependency>`,
      );
    writeFileSync(
      join(work, 'pom.xml'),
      `<project><modelVersion>4.0.0</modelVersion><groupId>logkit</groupId><artifactId>jars</artifactId>
       <version>1</version><dependencies>${dependencies.join('')}</dependencies></project>`,
    );
    const goal = ['dependency:copy-dependencies', '-DincludeScope=runtime', '-DoutputDirectory=jars'];
    try {
      execFileSync(program('mvn', { debian: 'maven' }), ['-B', '-q', ...goal], { cwd: work, stdio: ['ignore', 2, 2] });
      if (!existsSync(folder)) renameSync(join(work, 'jars'), folder);
    } finally {
      rmSync(work, { recursive: true });
    }
  }
  return join(folder, '*');
}

export const HADOOP_LOGGING = `log4j.rootLogger=INFO,out
log4j.appender.out=org.apache.log4j.ConsoleAppender
log4j.appender.out.layout=org.apache.log4j.PatternLayout
log4j.appender.out.layout.ConversionPattern=%d %p %c{1} %m%n
`;

/** The text of a file such as hbase-site.xml. */
export function hadoopXml(properties) {
  const xml = Object.entries(properties).map(
    ([key, value]) => `<property><name>${key}</name><value>${value}</value></property>`,
  );
  return `<configuration>${xml.join('\n')}</configuration>`;
}

/** Below the ports that the system hands out, one of which any connection could take before its server has started. */
function holdPort() {
  const server = createServer().listen(randomInt(11_000, 32_000), '127.0.0.1');
  return once(server, 'listening').then(
    () => server,
    (error) => (error.code === 'EADDRINUSE' ? holdPort() : Promise.reject(error)),
  );
}

export async function freePorts(count) {
  const servers = await Promise.all(Array.from({ length: count }, holdPort));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

async function accepts(port) {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

/** Starts a server, with its output in `log`, and waits until `port` accepts. It ends with this process. */
export async function daemon(command, args, { port, log, ...options }) {
  if (await accepts(port)) throw new Error(`port ${port} is already in use`);
  const output = openSync(log, 'a');
  const child = spawn(command, args, { stdio: ['ignore', output, output], ...options });
  const kill = () => child.kill('SIGKILL');
  process.once('exit', kill);
  const exited = once(child, 'exit').then(() => process.off('exit', kill));
  const deadline = Date.now() + 240_000;
  while (!(await accepts(port))) {
    if (child.exitCode !== null || Date.now() > deadline) {
      kill();
      throw new Error(`${command} did not open port ${port}:\n${readFileSync(log, 'utf8').slice(-3000)}`);
    }
    await sleep(200);
  }
  return {
    pid: child.pid,
    async stop(signal = 'SIGKILL') {
      child.kill(signal);
      await exited;
    },
  };
}
