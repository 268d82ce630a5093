import { once } from 'node:events';
import { connect } from 'node:net';
import { deflateSync } from 'node:zlib';
import { describe, vi } from 'vitest';
import { freePorts } from '../../../scripts/services/toolbox.js';
import { encode } from '../../../src/connectors/avro/binary.ts';
import { encodeFrame } from '../../../src/connectors/avro/frames.ts';
import { encodeRequest } from '../../../src/connectors/avro/protocol.ts';
import { certificate } from '../../support/certificates.js';
import { numbered, sleep, test } from '../../support/sandbox.js';

async function collector(box, rest = '> out', port = 0) {
  const job = box.start(`logkit from-avro --listen ${port} ${rest}`);
  job.port = await vi.waitUntil(() => /listening on 127.0.0.1:(\d+)/.exec(job.stderr)?.[1], { timeout: 30_000 });
  return job;
}

/** Resolves when the listener answers or hangs up. */
async function sendBytes(port, bytes) {
  const socket = connect(port, '127.0.0.1').on('error', () => {});
  socket.write(bytes);
  await new Promise((resolve) => socket.on('data', resolve).on('close', resolve));
  socket.destroy();
}

describe.concurrent('to-avro and from-avro', () => {
  test('fields become text, and a record with no message goes whole', async ({ box, expect }) => {
    const { port } = await collector(box);
    await box.sh(`logkit to-avro ${port}`, ['{"message":"a","n":1e-5,"o":{"x":1},"gone":null,"@id":"s:1"}', '{"k":1}']);
    expect((await box.sh('cat out')).records).toEqual([
      { message: 'a', n: '1e-5', o: '{"x":1}', '@id': 's:1' },
      { message: '{"k":1}', k: '1', '@id': expect.stringMatching(/^[0-9a-f]{16}:0$/) },
    ]);
  });

  test('decodes another encoding, and keeps a header named message', async ({ box, expect }) => {
    const { port } = await collector(box, '--encoding gbk > out');
    const event = encode([1, 'message', 'header', 0, 4, Buffer.from('d7aad5cb', 'hex')]);
    await sendBytes(port, encodeFrame({ id: 1, payload: encodeRequest([event], true) }));
    expect(JSON.parse(box.read('out'))).toMatchObject({ message: '转账', _message: 'header' });
  });

  test('nothing is confirmed to the sender until it is confirmed here', async ({ box, expect }) => {
    const [port] = await freePorts(1);
    const stalled = await collector(box, '| sleep 600', port);
    box.write('app.log', numbered(1, 300));
    const sender = box.start(`logkit tail --once --state s app.log | logkit to-avro ${port} --retry-for 80s`);
    await sleep(3000);
    expect(sender.status).toBeUndefined();
    await stalled.kill();
    await collector(box, '| logkit to-file out', port);
    expect((await sender.ended).status).toBe(0);
    expect(box.messages('out')).toEqual(numbered(1, 300));
  });

  test('a stop answers what was taken, so a restart repeats nothing', async ({ box, expect }) => {
    const [port] = await freePorts(1);
    const first = await collector(box, '| logkit to-file out', port);
    const sender = box.start(`logkit to-avro ${port} --batch-size 50 --retry-for 80s`, numbered(1, 1000));
    await expect.poll(() => box.messages('out').length, { interval: 5 }).toBeGreaterThan(0);
    await first.kill('SIGTERM');
    await collector(box, '| logkit to-file out', port);
    await sender.ended;
    expect(box.messages('out')).toEqual(numbered(1, 1000));
  });

  test('fails over, and back', async ({ box, expect }) => {
    const [main] = await freePorts(1);
    const spare = await collector(box, '> spare');
    const sender = box.start(`logkit to-avro ${main} ${spare.port}`);
    sender.stdin.write('first\n');
    await expect.poll(() => box.messages('spare')).toEqual(['first']);
    await collector(box, '> main', main);
    await expect
      .poll(() => sender.stdin.write('later\n') && box.messages('main'), { interval: 300 })
      .toContain('later');
    expect(sender.stderr).toContain(`${main}: connection refused. Going on with the others.`);
  });

  test('balances', async ({ box, expect }) => {
    const [a, b] = await Promise.all([collector(box, '> a'), collector(box, '> b')]);
    await box.sh(`logkit to-avro --mode balance ${a.port} ${b.port}`, numbered(1, 400));
    expect([box.messages('a').length, box.messages('b').length]).toEqual([200, 200]);
  });

  test('names what differs between the two sides', async ({ box, expect }) => {
    const { cert, key } = certificate(box.path('pem'));
    const send = (port, flags = '') => box.sh(`logkit to-avro ${port} --retry-for 100ms ${flags}`, ['x']);
    const plain = await collector(box);
    expect((await send(plain.port, '--compression deflate')).status).toBe(2);
    await send(plain.port, '--tls');
    await expect.poll(() => plain.stderr).toMatch(/Give --compression deflate.*Give --tls-cert/s);

    const keys = `--tls-cert ${cert} --tls-key ${key}`;
    const secure = await collector(box, `${keys} --tls-ca ${cert} > secure`);
    expect((await send(secure.port, '--tls')).stderr).toContain('--tls-ca');
    expect((await send(secure.port, `--tls-ca ${cert}`)).status).toBe(2);
    expect((await send(secure.port, `--tls-ca ${cert} ${keys}`)).status).toBe(0);
    expect(box.messages('secure')).toEqual(['x']);
  });

  test.for(['deflate', 'deflate-in-tls'])('checks certificates under %s too', async (compression, { box, expect }) => {
    const [ours, other] = [certificate(box.path('ours')), certificate(box.path('other'))];
    const flags = ({ cert, key }) =>
      `--compression ${compression} --tls-ca ${ours.cert} --tls-cert ${cert} --tls-key ${key}`;
    const { port } = await collector(box, `${flags(ours)} > out`);
    expect((await box.sh(`logkit to-avro ${port} --retry-for 100ms ${flags(other)}`, ['no'])).status).toBe(2);
    expect((await box.sh(`logkit to-avro ${port} ${flags(ours)}`, ['yes'])).status).toBe(0);
    const impostor = await collector(box, `${flags(other)} > other`);
    expect((await box.sh(`logkit to-avro ${impostor.port} ${flags(ours)}`, ['no'])).stderr).toContain('--tls-ca');
    expect([box.messages('out'), box.messages('other')]).toEqual([['yes'], []]);
  });

  test('refuses a call that is too large once unpacked, and serves on', async ({ box, expect }) => {
    const job = await collector(box, '--compression deflate --max-frame 1MiB > out');
    await sendBytes(job.port, deflateSync(encodeFrame({ id: 1, payload: Buffer.alloc(20_000_000) })));
    await expect.poll(() => job.stderr).toContain('Raise --max-frame');
    await box.sh(`logkit to-avro ${job.port} --compression deflate`, ['still here']);
    expect(box.messages('out')).toEqual(['still here']);
  });

  test('bounds what unfinished calls hold together', async ({ box, expect }) => {
    const job = await collector(box, '--max-frame 10KiB > out');
    const most = encodeFrame({ id: 1, payload: Buffer.alloc(10_000) }).subarray(0, -1);
    const sockets = Array.from({ length: 5 }, () => connect(job.port, '127.0.0.1').resume());
    for (const socket of sockets) socket.write(most);
    await Promise.any(sockets.map((socket) => once(socket, 'close')));
    for (const socket of sockets) socket.destroy();
    await expect.poll(() => job.stderr).toContain('the messages that wait are over');
  });
});
