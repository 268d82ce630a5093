import { mkdirSync, readdirSync } from 'node:fs';
import { afterAll, beforeAll, describe } from 'vitest';
import { start } from '../../../scripts/services/flume.js';
import { freePorts } from '../../../scripts/services/toolbox.js';
import { certificate } from '../../support/certificates.js';
import { numbered, Sandbox, test } from '../../support/sandbox.js';

// One agent relays from an Avro source to an Avro sink in each of these ways, and from one source into files.
const WAYS = { plain: {}, deflate: { deflate: true }, tls: { tls: true }, both: { deflate: true, tls: true } };
const home = new Sandbox();
let flume;
let pem;
let filesPort;

function relay(name, { deflate, tls, inPort, outPort }) {
  const shared = { type: 'avro', 'compression-type': deflate ? 'deflate' : 'none', ssl: !!tls };
  const keys = { keystore: pem.keystore, 'keystore-password': pem.password, 'keystore-type': 'PKCS12' };
  const trust = { truststore: pem.truststore, 'truststore-password': pem.password };
  return Object.entries({
    sources: { ...shared, ...keys, bind: '127.0.0.1', port: inPort, channels: name },
    channels: { type: 'memory', capacity: 10_000, transactionCapacity: 100 },
    sinks: { ...shared, ...trust, hostname: '127.0.0.1', port: outPort, channel: name },
  }).flatMap(([kind, settings]) =>
    Object.entries(settings).map(([key, value]) => `a.${kind}.${name}.${key} = ${value}`),
  );
}

beforeAll(async () => {
  pem = certificate(home.path('pem')).forJava();
  const ports = await freePorts(9);
  filesPort = ports.pop();
  for (const way of Object.values(WAYS)) Object.assign(way, { inPort: ports.pop(), outPort: ports.pop() });
  mkdirSync(home.path('out'));
  const config = `
    ${['sources', 'channels', 'sinks'].map((kind) => `a.${kind} = files ${Object.keys(WAYS).join(' ')}`).join('\n')}
    ${Object.entries(WAYS)
      .flatMap(([name, way]) => relay(name, way))
      .join('\n')}
    a.sources.files.type = avro
    a.sources.files.bind = 127.0.0.1
    a.sources.files.port = ${filesPort}
    a.sources.files.channels = files
    a.channels.files.type = memory
    a.channels.files.capacity = 10000
    a.channels.files.transactionCapacity = 30
    a.sinks.files.type = file_roll
    a.sinks.files.channel = files
    a.sinks.files.sink.batchSize = 30
    a.sinks.files.sink.directory = ${home.path('out')}
    a.sinks.files.sink.rollInterval = 0`;
  flume = await start({ config });
});
afterAll(async () => {
  await flume?.stop();
  await home.close();
});

describe.concurrent('with real Flume', () => {
  test.for(Object.keys(WAYS))('bodies and headers go there and back: %s', async (name, { box, expect }) => {
    const { deflate, tls, inPort, outPort } = WAYS[name];
    const packed = deflate ? '--compression deflate' : '';
    const keys = tls ? `--tls-cert ${pem.cert} --tls-key ${pem.key}` : '';
    const collector = box.start(`logkit from-avro --listen ${outPort} ${packed} ${keys} | logkit to-file out`);
    const messages = [...numbered(1, 500, '转账 "x"\n\tat'), '', 'long '.repeat(100_000)];
    const records = messages.map((message, at) => ({ message, host: 'é', '@id': `a:${at}` }));
    const sent = await box.sh(
      `logkit to-avro 127.0.0.1:${inPort} ${packed} ${tls ? `--tls-ca ${pem.cert}` : ''}`,
      records.map((record) => JSON.stringify(record)),
    );
    expect(sent.status).toBe(0);
    await expect.poll(() => box.messages('out').length, { timeout: 60_000 }).toBe(records.length);
    expect((await box.sh('cat out')).records).toEqual(records);
    expect(collector.stderr).toMatch(/^[^\n]*listening on 127.0.0.1:\d+\n$/);
  });

  test("to-avro finds a batch size that Flume's channel takes", async ({ box, expect }) => {
    const job = await box.sh(`logkit to-avro ${filesPort}`, numbered(1, 1000));
    expect(job).toMatchObject({ status: 0, stderr: expect.stringContaining('answers FAILED') });
    const written = () => readdirSync(home.path('out')).map((name) => home.read(`out/${name}`));
    await expect.poll(() => written().join('').trimEnd().split('\n')).toEqual(numbered(1, 1000));
  });
});
