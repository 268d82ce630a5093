// One HBase and one Kafka serve all the tests that need them, since each takes long to start.
import { execFileSync } from 'node:child_process';
import { afterAll, beforeAll, beforeEach, describe } from 'vitest';
import * as hbase from '../../../scripts/services/hbase.js';
import * as kafka from '../../../scripts/services/kafka.js';
import * as spark from '../../../scripts/services/spark.js';
import { kcat } from '../../support/kafka.js';
import { storeSuite } from '../suite.js';
import { hbaseTests, outageTests } from './hbase.js';
import { sparkTests } from './spark.js';

const engines = {
  produce: (topic, partition, input) =>
    execFileSync(kcat(), ['-P', '-b', engines.kafka.address, '-t', topic, '-p', partition], { input }),
};

beforeAll(async () => {
  spark.fetch();
  // With its usual retries, the gateway takes many minutes to notice that HBase has gone.
  const settings = { 'hbase.client.retries.number': 3 };
  [engines.hbase, engines.kafka] = await Promise.all([hbase.start({ settings }), kafka.start()]);
});
afterAll(() => Promise.all([engines.hbase?.stop(), engines.kafka?.stop()]));

describe('on real engines', { timeout: 300_000 }, () => {
  beforeEach(({ box }) => {
    Object.assign(box.env, { LOGKIT_STORE: engines.hbase.url, LOGKIT_BROKERS: engines.kafka.address });
  });
  describe('the store suite', () => storeSuite(() => `${engines.hbase.url}/suite`));
  describe('HBase', () => hbaseTests(engines));
  describe('Spark', () => sparkTests(engines));
  describe('outages', () => outageTests(engines));
});
