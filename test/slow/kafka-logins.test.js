// Kerberos and OAuth logins against Kafka and MIT's KDC, and each codec against Kafka's own console consumer.
import { randomBytes } from 'node:crypto';
import { afterAll, beforeAll, describe } from 'vitest';
import * as kafkaService from '../../scripts/services/kafka.js';
import * as kerberos from '../../scripts/services/kerberos.js';
import { java } from '../../scripts/services/toolbox.js';
import { httpServer } from '../support/http-server.js';
import { consume } from '../support/kafka.js';
import { audit, INTACT } from '../support/killing.js';
import { must, numbered, sleep, test } from '../support/sandbox.js';

let realm;
let kafka;
let tools;
beforeAll(async () => {
  tools = kafkaService.tools();
  realm = await kerberos.start();
  // kafkajs logs in again 10 seconds before a session ends, so it does that every 5 seconds.
  kafka = await kafkaService.start({ realm, settings: { 'connections.max.reauth.ms': 15_000, 'num.partitions': 1 } });
});
afterAll(() => Promise.all([kafka?.stop(), realm?.stop()]));

function aim(box) {
  Object.assign(box.env, realm.env, { LOGKIT_BROKERS: kafka.ticketAddress, KRB5CCNAME: `FILE:${box.path('tickets')}` });
}
const stored = async (topic) => (await consume(kafka.address, topic)).map(({ payload }) => payload);
const refusal = (expect, words) => ({ status: 2, stderr: expect.stringContaining(words) });

/** A token with no signature, as the broker's simplest validator takes. */
function token(seconds) {
  const now = Math.floor(Date.now() / 1000);
  const parts = [{ alg: 'none' }, { sub: 'shipper', iat: now - 100, exp: now + seconds }];
  return `${parts.map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.')}.`;
}

describe.concurrent('Kafka', () => {
  test('with a keytab, nothing is lost as tickets expire and the KDC is away', async ({ box, expect }) => {
    aim(box);
    const { keytab } = realm.principal('shipper', '8 seconds');
    const login = `--topic tickets --sasl gssapi --keytab ${keytab}`;
    const lines = [];
    const write = async (seconds) => {
      for (let tick = 0; tick < 4 * seconds; tick++, await sleep(250)) {
        lines.push(`line ${lines.length}`);
        box.append('a.log', lines.slice(-1));
      }
    };
    await write(0.25);
    const ship = () => box.start(`trap : TERM; logkit tail --state s a.log | logkit to-kafka ${login}`);
    const killed = ship();
    await expect.poll(() => stored('tickets').catch(() => [])).toHaveLength(1);
    const reading = box.start(
      `trap : TERM; logkit from-kafka --group g --from beginning ${login} | logkit to-file out`,
    );
    await write(4);
    await killed.kill();
    const shipping = ship();
    await write(12);
    await expect.poll(() => audit(box, ['out'], lines)).toEqual(INTACT);
    await realm.kdc.stop();
    await write(14);
    await realm.kdc.start();
    await write(1);
    await expect.poll(() => audit(box, ['out'], lines)).toEqual(INTACT);
    expect(shipping.stderr).toMatch(/Cannot contact any KDC|the KDC has not given a new one/);
    for (const job of [shipping, reading]) expect((await job.kill('SIGTERM')).status, job.stderr).toBe(0);
  });

  test('with OAuth, tokens are fetched and renewed, and a refusal ends it at once', async ({ box, expect }) => {
    aim(box);
    const known = `Basic ${btoa('shipper:s3cret')}`;
    const issuer = await httpServer(({ headers }) =>
      headers.authorization === known
        ? [200, {}, JSON.stringify({ access_token: token(14), expires_in: 6 })]
        : [401, {}, '{"error":"invalid_client"}'],
    );
    const send = 'logkit to-kafka --topic oauth --value {message} --sasl oauthbearer';
    const asClient = `${send} --sasl-user shipper --oauth-url ${issuer.url}/token --oauth-scope logs`;
    await must(box, `for n in $(seq 12); do echo line $n; sleep 1; done | LOGKIT_SASL_PASSWORD=s3cret ${asClient}`);
    expect(issuer.requests.length).toBeGreaterThan(1);
    expect(issuer.requests[0].body).toBe('grant_type=client_credentials&scope=logs');
    await must(box, `LOGKIT_SASL_PASSWORD=${token(600)} ${send}`, ['line 13']);
    expect([...new Set(await stored('oauth'))]).toEqual(numbered(1, 13));
    expect(await box.sh(`LOGKIT_SASL_PASSWORD=wrong ${asClient}`, ['x'])).toMatchObject(
      refusal(expect, 'invalid_client'),
    );
    expect(await box.sh(`LOGKIT_SASL_PASSWORD=${token(-60)} ${send}`, ['x'])).toMatchObject(
      refusal(expect, 'refuses the token'),
    );
  });

  test("Kafka's console consumer and librdkafka read every codec", async ({ box, expect }) => {
    const lines = [...numbered(1, 20_000, '转账 line'), randomBytes(200_000).toString('base64'), 'x'];
    const codecs = ['gzip', 'snappy', 'lz4', 'zstd'];
    box.write('a.log', lines);
    for (const codec of codecs) {
      await must(
        box,
        `logkit to-kafka --brokers ${kafka.address} --topic packed-${codec} --compression ${codec} --value {message} a.log`,
      );
      expect(await stored(`packed-${codec}`)).toEqual(lines);
      expect(kafka.firstBatch(`packed-${codec}`)[22] & 7).toBe(codecs.indexOf(codec) + 1);
    }
    const consumer = `${java()} -XX:TieredStopAtLevel=1 -cp '${tools}' org.apache.kafka.tools.consumer.ConsoleConsumer`;
    const flags = `--bootstrap-server ${kafka.address} --include 'packed-.*' --from-beginning --max-messages ${4 * lines.length}`;
    const { stdout } = await must(box, `${consumer} ${flags} --timeout-ms 60000`);
    expect(stdout.trimEnd().split('\n').sort()).toEqual(codecs.flatMap(() => lines).sort());
  });
});

test("kinit's ticket serves, and without one it says what to do", async ({ box, expect }) => {
  aim(box);
  const send = 'logkit to-kafka --topic kinit --value {message} --sasl gssapi';
  expect(await box.sh(send, ['x'])).toMatchObject(refusal(expect, 'Run kinit'));
  await must(box, `kinit -kt ${realm.principal('person').keytab} person && ${send}`, ['one']);
  expect(await stored('kinit')).toEqual(['one']);
});
