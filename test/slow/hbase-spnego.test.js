// HBase's gateway when it demands Kerberos, and when it is read-only.
import { afterAll, beforeAll } from 'vitest';
import * as hbaseService from '../../scripts/services/hbase.js';
import * as kerberos from '../../scripts/services/kerberos.js';
import { must, numbered, ROOT, sleep, test } from '../support/sandbox.js';

let realm;
let hbase;
let keytab;
beforeAll(async () => {
  realm = await kerberos.start();
  ({ keytab } = realm.principal('shipper', '6 seconds'));
  hbase = await hbaseService.start({ realm });
});
afterAll(() => Promise.all([hbase?.stop(), realm?.stop()]));

function aim(box) {
  Object.assign(box.env, realm.env, {
    LOGKIT_STORE: hbase.url.replace('127.0.0.1', 'localhost'),
    KRB5_CLIENT_KTNAME: keytab,
    KRB5CCNAME: 'MEMORY:test',
  });
}
const events = (from, to) => numbered(from, to, '2026-03-01 10:00:00 INFO line');

test('nothing is lost as tickets expire, through a kill and while the KDC is away', async ({ box, expect }) => {
  aim(box);
  const count = async () => (await box.sh('logkit query --source app')).records.length;
  box.write('a.log', events(1, 500));
  const store = () => box.start('trap : TERM; logkit tail --state s a.log | logkit to-store --source app');
  const killed = store();
  await expect.poll(count, { interval: 2000 }).toBe(500);
  await realm.kdc.stop();
  await sleep(7000);
  box.append('a.log', events(501, 1000));
  await expect.poll(() => killed.stderr).toContain('Retrying');
  await killed.kill();
  const storing = store();
  await expect.poll(() => storing.stderr).toContain('Retrying');
  await realm.kdc.start();
  await expect.poll(count, { interval: 2000 }).toBe(1000);
  expect((await storing.kill('SIGTERM')).status).toBe(0);
  const { status, stderr } = await box.sh('env -u KRB5_CLIENT_KTNAME logkit query --source app');
  expect([status, stderr]).toEqual([2, expect.stringContaining('Run kinit')]);
});

test("the Spark job's writer logs in too", async ({ box, expect }) => {
  aim(box);
  const origin = box.env.LOGKIT_STORE.replace('hbase', 'http');
  const script = `from logkit_hbase import Table; Table("${origin}", "logkit.events.job").prepare(None)`;
  await must(box, `PYTHONPATH=${ROOT}/src/store/spark/job /usr/bin/python3 -B -c '${script}'`);
  expect((await must(box, 'logkit store list')).stdout).toContain('job');
});

test('a read-only gateway is named as the cause', async ({ box, expect }) => {
  aim(box);
  await must(box, 'logkit to-store --source kept', events(1, 1));
  await hbase.gateway.stop();
  await hbase.gateway.start({ 'hbase.rest.readonly': true });
  expect(await box.sh('logkit query --source kept')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('hbase.rest.readonly'),
  });
});
