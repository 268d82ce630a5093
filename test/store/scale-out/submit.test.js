import { expect } from 'vitest';
import { fetch } from '../../../scripts/services/spark.js';
import { connectorFor } from '../../../src/store/spark/submit.ts';
import { test } from '../../support/sandbox.js';

const { env } = fetch();
const SUBMIT = 'logkit spark submit --dry-run --store hbase://127.0.0.1:8080/logs';

/** The words of the printed command, as a shell reads them. */
async function words(box, flags) {
  Object.assign(box.env, env);
  const { stdout, stderr } = await box.sh(`eval "set -- $(${SUBMIT} ${flags})"; printf '%s\\0' "$@"`);
  expect(stderr).toBe('');
  return stdout.split('\0').slice(0, -1);
}

test('it asks Spark for its version and names the connector for it', async ({ box }) => {
  const command = (await words(box, '')).join(' ');
  expect(command).toContain(`${env.SPARK_HOME}/bin/spark-submit --master local[*] `);
  expect(command).toMatch(/--packages org.apache.spark:spark-sql-kafka-0-10_2.13:4\.1\.\d+ /);
});

test('it passes on the master and settings, and the filter as data', async ({ box }) => {
  box.write('filter', `"it's {{x}} $HOME 转"`);
  box.write('client.properties', 'sasl.jaas.config=secret\n');
  const command = await words(
    box,
    `--master yarn --deploy-mode cluster --checkpoint hdfs:///c --jars spark-sql-kafka.jar --conf spark.jars=mine.jar \\
     --conf spark.sql.shuffle.partitions=64 --kafka-config client.properties --source pay --window 1h --tz +05:30 --where "$(cat filter)"`,
  );
  expect(command.join(' ')).toContain(
    '--master yarn --name logkit pay --deploy-mode cluster --jars mine.jar,spark-sql-kafka.jar --files /',
  );
  expect(command.filter((word) => word.includes('shuffle'))).toEqual(['spark.sql.shuffle.partitions=64']);
  expect(command.join(' ')).not.toMatch(/secret|\{\{|\}\}|--packages/);
  expect(command.at(-1)).not.toMatch(/[$`\\]/);
  expect(JSON.parse(decodeURIComponent(command.at(-1)))).toMatchObject({
    checkpoint: 'hdfs:///c',
    table: 'logs:logkit.events.pay',
    filter: { kind: 'word', text: "it's {{x}} $HOME 转" },
    zone: '330',
    windows: { offset: 1_800_000 },
  });
});

test.for([
  [`--where "path~'(?<=/)pay'"`, 'it has a lookbehind'],
  [`--where "path~'(a)\\1'"`, 'back reference'],
  [`--where "path~'\\p{L}'"`, 'Unicode property'],
  [`--where "path~'(?i)é'"`, '(?i) with the letter é'],
  [`--where 'level>='`, 'a value is missing'],
  ['--window 1mo', 'fixed length'],
  ['--window 1d --tz Europe/Berlin', 'change of the clocks'],
  ['--by status', 'need --window'],
  ['--master yarn', 'needs --checkpoint'],
  ['--store ./folder', 'Give --store hbase://'],
  ['--kafka-config absent', 'cannot read it'],
  ['', 'which has no bin/spark-submit'],
])('it refuses %s before submitting', async ([flags, message], { box }) => {
  box.env.SPARK_HOME = box.folder;
  const { status, stdout, stderr } = await box.sh(
    `${SUBMIT.replace(flags.startsWith('--store') ? /--store \S+/ : '', '')} ${flags}`,
  );
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toContain(message);
});

test("a vendor's build gets the connector of its release, and Spark 3 is refused", () => {
  const banner = (version) =>
    `Java version 17.0.1\n/___/ .__/\\_,_/_/ /_/\\_\\   version ${version}\nUsing Scala version 2.13.16,`;
  expect(connectorFor(banner('4.0.1.7.3-amzn-0'))).toBe('org.apache.spark:spark-sql-kafka-0-10_2.13:4.0.1');
  expect(() => connectorFor(banner('3.5.1'))).toThrow('needs Spark 4');
});
