// The Spark job on YARN, with its checkpoint on HDFS.
import { afterAll, beforeAll } from 'vitest';
import * as hadoopService from '../../scripts/services/hadoop.js';
import * as hbaseService from '../../scripts/services/hbase.js';
import * as kafkaService from '../../scripts/services/kafka.js';
import * as spark from '../../scripts/services/spark.js';
import { must, test } from '../support/sandbox.js';

let services = [];
beforeAll(async () => {
  spark.fetch();
  services = await Promise.all([
    hadoopService.start(),
    hbaseService.start(),
    kafkaService.start({ settings: { 'num.partitions': 1 } }),
  ]);
});
afterAll(() => Promise.all(services.map((service) => service.stop())));

const events = (from, to) =>
  Array.from({ length: to - from }, (_, at) =>
    JSON.stringify({
      '@id': `a:${from + at}`,
      time: new Date(Date.UTC(2026, 2, 1) + from + at),
      level: 'INFO',
      seq: from + at,
    }),
  );

test('killed in client mode and resumed in cluster mode, it stores and counts each event once', {
  timeout: 900_000,
}, async ({ box, expect }) => {
  const [hadoop, hbase, kafka] = services;
  const { env, connector } = spark.fetch();
  Object.assign(box.env, env, hadoop.env, { LOGKIT_STORE: hbase.url, LOGKIT_BROKERS: kafka.address });
  const settings = [
    `spark.yarn.jars=local:${env.SPARK_HOME}/jars/*`,
    'spark.yarn.am.extraJavaOptions=-XX:TieredStopAtLevel=1',
    'spark.yarn.maxAppAttempts=1',
    'spark.executor.instances=1',
    'spark.sql.shuffle.partitions=1',
    ...['yarn.appMasterEnv', 'executorEnv'].flatMap((place) => [
      `spark.${place}.SPARK_LOCAL_IP=127.0.0.1`,
      `spark.${place}.SPARK_LOCAL_HOSTNAME=localhost`,
    ]),
  ];
  box.write('client.properties', 'client.id=logkit-test\n');
  const submit = `logkit spark submit --master yarn --checkpoint hdfs:///logkit/pay --source pay --max-batch 1000 \\
    --where 'level>=INFO and not message~"^a{2}$" and not "\`id\` 100% 转"' --window 1m --by level --kafka-config client.properties \\
    --jars ${connector} ${spark.SMALL} ${settings.map((setting) => `--conf '${setting}'`).join(' ')}`;

  await must(box, 'logkit to-kafka', events(0, 2000));
  const job = box.start(`exec ${submit}`);
  const committed = async () =>
    job.status !== undefined || (await hadoop.list('/logkit/pay/events/commits')).includes('0');
  await expect.poll(committed, { timeout: 400_000, interval: 500 }).toBe(true);
  expect(job.status, job.stderr).toBeUndefined();
  await job.kill();

  await must(box, 'logkit to-kafka', events(1500, 2500));
  await must(box, `${submit} --deploy-mode cluster --once`);
  const { records } = await must(box, 'logkit query --source pay');
  expect(records.map(({ seq }) => seq).sort((a, b) => a - b)).toEqual([...Array(2500).keys()]);
  expect((await must(box, 'logkit query --source pay --stats')).records).toMatchObject([
    { level: 'INFO', count: 2500 },
  ]);
  expect(hadoop.applications()).toHaveLength(2);
});
