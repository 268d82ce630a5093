// The syslog, netcat and HTTP sources, each imported and run beside Flume itself.
import { createSocket } from 'node:dgram';
import { readFileSync } from 'node:fs';
import { start as startFlume } from '../../../scripts/services/flume.js';
import { freePorts } from '../../../scripts/services/toolbox.js';
import { importAgent } from '../../../src/pipelines/flume/script.ts';
import { listener, sendTcp } from '../../support/listeners.js';
import { asText, must, parseLines, ROOT, test } from '../../support/sandbox.js';

const SOURCES = [
  { type: 'syslogtcp', host: '127.0.0.1' },
  { type: 'syslogudp', host: '127.0.0.1', keepFields: 'priority hostname' },
  { type: 'netcat', bind: '127.0.0.1' },
  { type: 'http', bind: '127.0.0.1' },
];
const SYSLOG = [
  '<34>1 2026-03-01T10:00:00.123Z web1 su 7 ID47 - failed',
  '<165>2026-03-01T11:00:00+01:00 db.example pay[3]: paid',
];

const agent = (ports, collector) => `
  a.sources = s0 s1 s2 s3
  a.channels = c
  a.sinks = k
  a.channels.c.type = memory
  a.sinks.k.type = avro
  a.sinks.k.channel = c
  a.sinks.k.batch-size = 1
  a.sinks.k.hostname = 127.0.0.1
  a.sinks.k.port = ${collector}
  ${SOURCES.flatMap((settings, at) =>
    Object.entries({ ...settings, port: ports[at], channels: 'c' }).map(
      ([key, value]) => `a.sources.s${at}.${key} = ${value}`,
    ),
  ).join('\n')}`;

async function feed([tcp, udp, netcat, http]) {
  await sendTcp(tcp, asText(SYSLOG));
  const socket = createSocket('udp4');
  socket.send(SYSLOG[1], udp, '127.0.0.1', () => socket.close());
  await sendTcp(netcat, '12 plain lines\n');
  const body = JSON.stringify([{ headers: { host: 'h' }, body: 'posted' }]);
  await fetch(`http://127.0.0.1:${http}/any`, { method: 'POST', body });
}

test("imported network sources give Flume's bodies and headers", async ({ box, expect, onTestFinished }) => {
  const collectors = await Promise.all(
    ['flume', 'ours'].map((name) => listener(box, `logkit from-avro --listen 0 > ${name}`)),
  );
  const ports = await freePorts(8);
  const flume = await startFlume({ config: agent(ports, collectors[0].ports[0]) });
  onTestFinished(() => flume.stop());
  box.write('flume.conf', agent(ports.slice(4), collectors[1].ports[0]));
  await must(box, 'logkit import-flume flume.conf > agent.sh');
  const ours = box.start('exec bash agent.sh');
  await expect.poll(() => ours.stderr).toMatch(/(listening.*){4}/s);
  await expect.poll(() => flume.log()).toMatch(/SOURCE, name: s3 started/);
  await Promise.all([feed(ports), feed(ports.slice(4))]);
  const events = (name) =>
    parseLines(box.read(name))
      .map(({ message, host, timestamp, Facility, Severity }) => ({ message, host, timestamp, Facility, Severity }))
      .sort((a, b) => a.message.localeCompare(b.message));
  await expect.poll(() => events('flume')).toHaveLength(5);
  await expect.poll(() => events('ours')).toEqual(events('flume'));
});

test('a Kerberos login is translated, and keys that do nothing are only noted', ({ expect }) => {
  const added = `
    agent.sinks.k1.kafka.producer.security.protocol = SASL_PLAINTEXT
    agent.sinks.k1.kafka.producer.sasl.kerberos.service.name = broker
    agent.sinks.k1.kafka.producer.sasl.jaas.config = Krb5LoginModule required useKeyTab=true keyTab="/etc/a.keytab" principal="a@B";
    agent.sinks.k1.kafka.producer.compression.type = lz4
    agent.sinks.k1.kafka.producer.enable.idempotence = true
    agent.sinks.k1.serializer.class = kafka.serializer.StringEncoder`;
  const sample = readFileSync(`${ROOT}/test/fixtures/flume/taildir.conf`, 'utf8');
  const source = /agent\.sources *= *(\w+)/.exec(sample)[1];
  const config = `${sample}${added}\nagent.sources.${source}.deserializer = LINE`;
  const { script, problems } = importAgent(config, { modules: [], environment: {} });
  expect(problems).toEqual([]);
  expect(script).toMatch(
    /--compression lz4.*--sasl gssapi.*--sasl-user a@B.*--keytab \/etc\/a.keytab.*--kerberos-service broker/s,
  );
  expect(script).toContain('enable.idempotence has no equivalent');
});
