// Apache Spark with its Kafka connector, and a standalone master with worker processes, on loopback.
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { venv } from '../venv.js';
import { daemon, freePorts, jars, java } from './toolbox.js';

const VERSION = '4.1.4';

export const defaults = { port: 7077, workers: 2 };

const QUICK = '-XX:+UseSerialGC -XX:TieredStopAtLevel=1';
/** Flags of `logkit spark submit` that suit a short run on a small machine. */
export const SMALL = [
  'spark.ui.enabled=false',
  `spark.driver.extraJavaOptions=${QUICK}`,
  `spark.executor.extraJavaOptions=${QUICK}`,
  'spark.executor.memory=600m',
]
  .map((setting) => `--conf '${setting}'`)
  .join(' ');

export const pyspark = () => venv(`pyspark-${VERSION}`, [`pyspark==${VERSION}`]);

/** Returns the variables that make `logkit spark submit` use this Spark, and the connector's files for `--jars`. */
export function fetch() {
  const bin = pyspark();
  const folder = dirname(jars(`spark-kafka-${VERSION}`, [`org.apache.spark:spark-sql-kafka-0-10_2.13:${VERSION}`]));
  const lib = join(bin, '../lib');
  return {
    env: {
      SPARK_HOME: join(lib, readdirSync(lib)[0], 'site-packages/pyspark'),
      PYSPARK_PYTHON: join(bin, 'python'),
      SPARK_LOCAL_IP: '127.0.0.1',
      SPARK_LOCAL_HOSTNAME: 'localhost',
    },
    connector: readdirSync(folder)
      .filter((name) => /kafka|commons-pool2/.test(name))
      .map((name) => join(folder, name))
      .join(','),
  };
}

/** Starts a master and `workers` workers of one core each. `status()` is the master's own account of them. */
export async function start({ port, workers = 2 } = {}) {
  const { env } = fetch();
  const folder = mkdtempSync(join(tmpdir(), 'logkit-spark-'));
  const [free, page, ...ports] = await freePorts(2 + 2 * workers);
  const address = `spark://127.0.0.1:${port ?? free}`;
  const jvm = ['-Xmx256m', ...QUICK.split(' '), '-Dspark.master.rest.enabled=false'];
  const classes = [folder, join(env.SPARK_HOME, 'jars/*')].join(delimiter);
  const launch = (main, at, pageAt, ...args) =>
    daemon(
      java(),
      [...jvm, '-cp', classes, `org.apache.spark.deploy.${main}`]
        .concat('--host', '127.0.0.1', '--port', at, '--webui-port', pageAt, args)
        .map(String),
      { port: at, log: join(folder, `${at}.log`), env: { ...process.env, ...env, SPARK_SCALA_VERSION: '2.13' } },
    );
  const master = await launch('master.Master', port ?? free, page);
  const nodes = await Promise.all(
    Array.from({ length: workers }, (_, at) => {
      const room = ['--cores', 1, '--memory', '2g', '--work-dir', join(folder, `work-${at}`)];
      return launch('worker.Worker', ports[2 * at], ports[2 * at + 1], ...room, address);
    }),
  );
  return {
    address,
    status: async () => (await globalThis.fetch(`http://127.0.0.1:${page}/json/`)).json(),
    async stop() {
      // Asked politely, a worker ends its executors first.
      await Promise.all(nodes.map((node) => node.stop('SIGTERM')));
      await master.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
