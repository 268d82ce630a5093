// Apache HBase, standalone, with its REST gateway, on loopback.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { daemon, freePorts, HADOOP_LOGGING, hadoopXml, jars, java } from './toolbox.js';

const SERVER = '2.6.4-hadoop3';
/** Built for Hadoop 2, so the one Hadoop jar that it would bring is pinned to the server's version. */
const GATEWAY = '2.6.1';

export const defaults = { port: 8080 };
export const fetch = () =>
  jars(`hbase-${SERVER}-rest-${GATEWAY}`, [
    `org.apache.hbase:hbase-server:${SERVER}`,
    `org.apache.hbase:hbase-rest:${GATEWAY}`,
    'org.apache.hadoop:hadoop-auth:3.4.2',
  ]);

const OPENED =
  'java.io java.nio sun.nio.ch java.lang java.lang.reflect jdk.internal.ref java.util java.util.concurrent';
const EXPORTED = 'jdk.internal.misc sun.net.dns sun.net.util';
const JAVA_17 = [
  ...OPENED.split(' ').map((name) => `--add-opens=java.base/${name}=ALL-UNNAMED`),
  ...EXPORTED.split(' ').map((name) => `--add-exports=java.base/${name}=ALL-UNNAMED`),
  '--add-exports=java.security.jgss/sun.security.krb5=ALL-UNNAMED',
  '-Dorg.apache.hbase.thirdparty.io.netty.tryReflectionSetAccessible=true',
];

/** Has the gateway admit only those with a Kerberos ticket of a `realm`. */
function spnego(realm) {
  const { name, keytab } = realm.principal('HTTP/localhost');
  return {
    'hbase.rest.filter.classes': 'org.apache.hadoop.hbase.rest.filter.AuthFilter',
    'hbase.rest.authentication.type': 'kerberos',
    'hbase.rest.authentication.kerberos.principal': name,
    'hbase.rest.authentication.kerberos.keytab': keytab,
    'hbase.rest.authentication.kerberos.name.rules': 'DEFAULT',
  };
}

/**
 * Starts HBase and its gateway. `gateway.stop()` and `.start(properties)` keep the data; `server.stop()` leaves the
 * gateway up.
 */
export async function start({ port, realm, tuned = false, settings = {} } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'logkit-hbase-'));
  const [zookeeper, master, region, free] = await freePorts(4);
  const gatewayPort = port ?? free;
  const site = {
    'hbase.tmp.dir': join(folder, 'tmp'),
    'hbase.rootdir': `file://${join(folder, 'data')}`,
    'hbase.unsafe.stream.capability.enforce': false,
    'hbase.wal.provider': 'filesystem',
    'hbase.zookeeper.quorum': '127.0.0.1',
    'hbase.zookeeper.property.clientPort': zookeeper,
    'hbase.zookeeper.property.clientPortAddress': '127.0.0.1',
    // A busy machine must not look like a dead server.
    'hbase.zookeeper.property.tickTime': 6000,
    'zookeeper.session.timeout.localHBaseCluster': 120_000,
    'hbase.master.hostname': 'localhost',
    'hbase.master.ipc.address': '127.0.0.1',
    'hbase.master.port': master,
    'hbase.master.info.port': -1,
    'hbase.master.wait.on.regionservers.maxtostart': 1,
    'hbase.unsafe.regionserver.hostname': 'localhost',
    'hbase.regionserver.ipc.address': '127.0.0.1',
    'hbase.regionserver.port': region,
    'hbase.regionserver.info.port': -1,
    'hbase.procedure.remote.dispatcher.delay.msec': 10,
    'hbase.rest.host': '127.0.0.1',
    'hbase.rest.port': gatewayPort,
    'hbase.rest.info.port': -1,
    ...(realm && spnego(realm)),
    ...settings,
  };
  // Through ZooKeeper, the gateway would take minutes to find that the server has gone.
  const registry = {
    'hbase.client.registry.impl': 'org.apache.hadoop.hbase.client.RpcConnectionRegistry',
    'hbase.client.bootstrap.servers': `localhost:${region}`,
  };
  const configure = (name, properties) => {
    mkdirSync(join(folder, name), { recursive: true });
    writeFileSync(join(folder, name, 'hbase-site.xml'), hadoopXml(properties));
    writeFileSync(join(folder, name, 'log4j.properties'), HADOOP_LOGGING);
  };
  configure('server', site);

  const quick = tuned ? [] : ['-XX:TieredStopAtLevel=1'];
  const launch = (name, heap, main, at) => {
    const jvm = [`-Xmx${heap}`, ...JAVA_17, '-XX:+UseSerialGC', ...quick, '-cp', [name, fetch()].join(delimiter)];
    if (realm) jvm.push(`-Djava.security.krb5.conf=${realm.env.KRB5_CONFIG}`);
    return daemon(java(), [...jvm, `org.apache.hadoop.hbase.${main}`, 'start'], {
      port: at,
      log: join(folder, `${name}.log`),
      cwd: folder,
    });
  };
  let rest;
  const gateway = {
    async start(properties = {}) {
      configure('gateway', { ...site, ...registry, ...properties });
      rest = await launch('gateway', '512m', 'rest.RESTServer', gatewayPort);
    },
    stop: () => rest.stop(),
    get pid() {
      return rest.pid;
    },
  };
  const server = await launch('server', tuned ? '3g' : '1g', 'master.HMaster', master);
  const stop = async () => {
    await Promise.all([rest?.stop(), server.stop()]);
    rmSync(folder, { recursive: true, force: true });
  };

  const log = () => readFileSync(join(folder, 'server.log'), 'utf8');
  for (
    const deadline = Date.now() + 300_000;
    !log().includes('Master has completed initialization');
    await sleep(250)
  ) {
    if (Date.now() < deadline && !log().includes('Master exiting')) continue;
    const ending = log().slice(-3000);
    await stop();
    throw new Error(`HBase did not start:\n${ending}`);
  }
  await gateway.start();
  return { address: `127.0.0.1:${gatewayPort}`, url: `hbase://127.0.0.1:${gatewayPort}`, gateway, server, stop };
}
