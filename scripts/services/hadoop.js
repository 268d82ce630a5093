// Apache Hadoop on one node: HDFS and YARN in one process, on loopback.
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { daemon, freePorts, HADOOP_LOGGING, hadoopXml, jars, java } from './toolbox.js';

const VERSION = '3.4.2';
const PARTS = [
  'common',
  'hdfs',
  'hdfs-client',
  ...['resourcemanager', 'nodemanager', 'timelineservice'].map((name) => `yarn-server-${name}`),
];

const LAUNCHER = `
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.service.Service;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.nodemanager.NodeManager;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;

public class Launcher {
  public static void main(String[] args) {
    try {
      DefaultMetricsSystem.setMiniClusterMode(true);
      NameNode.format(new HdfsConfiguration());
      NameNode.createNameNode(args, new HdfsConfiguration());
      DataNode.createDataNode(args, new HdfsConfiguration());
      for (Service service : new Service[] {new ResourceManager(), new NodeManager()}) {
        service.init(new YarnConfiguration());
        service.start();
      }
    } catch (Throwable error) {
      error.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }
}`;

/** Each of these gets a free port. */
const ADDRESSES = [
  ...['namenode.http-address', 'datanode.address', 'datanode.ipc.address', 'datanode.http.address'].map(
    (key) => `dfs.${key}`,
  ),
  ...['', 'scheduler.', 'resource-tracker.', 'admin.', 'webapp.'].map((key) => `yarn.resourcemanager.${key}address`),
  ...['', 'localizer.', 'webapp.'].map((key) => `yarn.nodemanager.${key}address`),
];

export const defaults = { port: 8020 };
export const fetch = () =>
  jars(
    `hadoop-${VERSION}`,
    PARTS.map((part) => `org.apache.hadoop:hadoop-${part}:${VERSION}`),
  );

/** `env` points a client at it. `applications()` names those that YARN has run, and `list(path)` a folder of HDFS. */
export async function start({ port } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'logkit-hadoop-'));
  const [free, ...ports] = await freePorts(1 + ADDRESSES.length);
  const address = `hdfs://localhost:${port ?? free}`;
  const site = {
    ...Object.fromEntries(ADDRESSES.map((key, at) => [key, `localhost:${ports[at]}`])),
    'fs.defaultFS': address,
    'hadoop.tmp.dir': join(folder, 'data'),
    'dfs.replication': 1,
    'dfs.datanode.hostname': 'localhost',
    'yarn.resourcemanager.hostname': 'localhost',
    'yarn.nodemanager.hostname': 'localhost',
    'yarn.nodemanager.log-dirs': join(folder, 'containers'),
    'yarn.nodemanager.vmem-check-enabled': false,
    'yarn.nodemanager.disk-health-checker.enable': false,
    'yarn.scheduler.capacity.root.queues': 'default',
    'yarn.scheduler.capacity.root.default.capacity': 100,
    'yarn.scheduler.capacity.maximum-am-resource-percent': 1,
  };
  const conf = join(folder, 'conf');
  // Hadoop's web servers insist on these folders, which its jars do not have.
  for (const name of ['hdfs', 'datanode']) mkdirSync(join(conf, 'webapps', name), { recursive: true });
  for (const name of ['core-site', 'hdfs-site', 'yarn-site', 'capacity-scheduler'])
    writeFileSync(join(conf, `${name}.xml`), hadoopXml(site));
  writeFileSync(join(conf, 'log4j.properties'), HADOOP_LOGGING);
  writeFileSync(join(folder, 'Launcher.java'), LAUNCHER);

  const jvm = ['-Xmx1g', '-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1', '--add-opens=java.base/java.lang=ALL-UNNAMED'];
  const server = await daemon(java(), [...jvm, '-cp', [conf, fetch()].join(delimiter), 'Launcher.java'], {
    port: ports.at(-1),
    log: join(folder, 'hadoop.log'),
    cwd: folder,
    env: { ...process.env, JAVA_HOME: dirname(dirname(realpathSync(java()))) },
  });
  return {
    address,
    env: { HADOOP_CONF_DIR: conf },
    applications: () => readdirSync(site['yarn.nodemanager.log-dirs']),
    async list(path) {
      const url = `http://${site['dfs.namenode.http-address']}/webhdfs/v1${path}?op=LISTSTATUS`;
      const { FileStatuses } = await (await globalThis.fetch(url)).json();
      return FileStatuses?.FileStatus.map(({ pathSuffix }) => pathSuffix) ?? [];
    },
    async stop() {
      // Asked politely, it ends its containers first.
      await server.stop('SIGTERM');
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
