import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { connect } from 'node:net';
import { describe } from 'vitest';
import { start as startRsyslog } from '../../../scripts/services/rsyslog.js';
import { certificate } from '../../support/certificates.js';
import { listener, sendTcp } from '../../support/listeners.js';
import { asText, must, numbered, sleep, test } from '../../support/sandbox.js';

const BOTH = '--listen udp://127.0.0.1:0,tcp://127.0.0.1:0';

describe.concurrent('from-syslog', () => {
  test("takes logger's messages in both formats and framings", async ({ box, expect }) => {
    const job = await listener(box, `logkit from-syslog ${BOTH} | logkit parse`);
    const [udp, tcp] = job.ports;
    const ways = [`-d -P ${udp}`, `-T -P ${tcp}`, `-T --octet-count -P ${tcp}`].flatMap((way) => [
      `${way} --rfc3164`,
      `${way} --rfc5424`,
    ]);
    await must(
      box,
      ways.map((way, n) => `logger -n 127.0.0.1 ${way} -t pay --id=7 -p local0.err '转账 ${n}'`).join('\n'),
    );
    expect((await job.kill('SIGTERM')).status).toBe(0);
    expect(job.messages.sort()).toEqual(numbered(0, 5, '转账'));
    for (const record of job.records) {
      expect(record).toMatchObject({ level: 'ERROR', program: 'pay', pid: 7, peer: '127.0.0.1' });
      expect(Math.abs(Date.parse(record.time) - Date.now())).toBeLessThan(90_000);
    }
    expect(new Set(job.records.map((record) => record['@id'])).size).toBe(6);
  });

  test("takes rsyslog's messages by UDP, TCP and mutual TLS", async ({ box, expect, onTestFinished }) => {
    const { cert, key } = certificate(box.path('tls'));
    const tls = `--listen tls://127.0.0.1:0 --tls-cert ${cert} --tls-key ${key} --tls-ca ${cert}`;
    const job = await listener(box, `logkit from-syslog ${BOTH} ${tls} | logkit parse`);
    const [udp, tcp, secure] = job.ports;
    const ways = [
      `port="${udp}"`,
      `port="${tcp}" protocol="tcp"`,
      `port="${tcp}" protocol="tcp" TCP_Framing="octet-counted" template="RSYSLOG_SyslogProtocol23Format"`,
      `port="${secure}" protocol="tcp" StreamDriver="gtls" StreamDriverMode="1" StreamDriverAuthMode="x509/certvalid"`,
    ];
    const rsyslog = await startRsyslog({
      globals: `defaultNetstreamDriverCAFile="${cert}" defaultNetstreamDriverCertFile="${cert}" defaultNetstreamDriverKeyFile="${key}"`,
      rules: ways.map((way) => `action(type="omfwd" target="127.0.0.1" ${way})`).join('\n'),
    });
    onTestFinished(() => rsyslog.stop());
    await box.sh(`echo stranger | openssl s_client -connect 127.0.0.1:${secure}`);
    await sendTcp(rsyslog.port, asText(numbered(1, 100, '<14>Mar  1 10:00:00 web1 app[3]: line')));
    await expect.poll(() => job.records.length).toBe(400);
    const said = job.records.map(({ host, program, message }) => `${host} ${program} ${message.trim()}`);
    expect(said.sort()).toEqual(ways.flatMap(() => numbered(1, 100, 'web1 app line')).sort());
    expect(job.stderr).toContain('refused a connection');
  });

  test('splits a long message, marks a broken one, and names an encoding', async ({ box, expect }) => {
    const job = await listener(box, 'logkit from-syslog --listen tcp://0 --max-message 256');
    await sendTcp(job.ports[0], `${'x'.repeat(300)}\n{"@mark":"x"}\n50 <1>cut`);
    await sendTcp(job.ports[0], Buffer.from('caf\xe9', 'latin1'));
    await job.kill('SIGTERM');
    expect(job.records).toMatchObject([
      { message: 'x'.repeat(256), '@partial': true },
      { message: 'x'.repeat(44), '@continued': true },
      { message: '{"@mark":"x"}' },
      { message: '<1>cut', '@partial': true },
      { message: 'caf\ufffd' },
    ]);
    expect(job.stderr).toMatch(/--max-message.*--encoding/s);
  });

  test('a stalled sink makes TCP wait, and UDP count what it drops', async ({ box, expect }) => {
    const stalled = '(until [ -e go ]; do sleep 0.1; done; cut -c13-15 | sort | uniq -c)';
    const job = await listener(box, `logkit from-syslog ${BOTH} | (trap '' TERM; ${stalled})`);
    const socket = connect(job.ports[1], '127.0.0.1').resume();
    socket.end(`tcp ${'x'.repeat(4000)}\n`.repeat(10_000));
    const udp = createSocket('udp4');
    const datagram = Buffer.from(`udp ${'x'.repeat(30_000)}`);
    await sleep(1000);
    for (let n = 0; n < 1500; n++) await new Promise((sent) => udp.send(datagram, job.ports[0], '127.0.0.1', sent));
    udp.close();
    expect(socket.writableFinished).toBe(false);
    box.write('go', '');
    await once(socket, 'close');
    const { status, stdout, stderr } = await job.kill('SIGTERM');
    const dropped = Number([...stderr.matchAll(/([\d,]+) UDP message/g)].at(-1)[1].replace(',', ''));
    expect([status, stdout.match(/\d+ \w+/g)]).toEqual([1, ['10000 tcp', `${1500 - dropped} udp`]]);
  });

  test('a stop loses nothing that has arrived, though the sink is late', async ({ box, expect }) => {
    const late = "(trap '' TERM; until [ -e go ]; do sleep 0.1; done; wc -l)";
    const job = await listener(box, `logkit from-syslog --listen tcp://0 | ${late}`);
    // Like most senders, it does not notice that the other side is closing.
    const socket = connect({ port: job.ports[0], host: '127.0.0.1', allowHalfOpen: true }).on('error', () => {});
    await new Promise((written) => socket.write(asText(numbered(1, 10_000, 'x'.repeat(90))), written));
    await sleep(500);
    const stopped = job.kill('SIGTERM');
    await sleep(2500);
    box.write('go', '');
    expect(await stopped).toMatchObject({ status: 0, stdout: '10000\n' });
    socket.destroy();
  });

  test('a stop takes the connections that still wait', async ({ box, expect }) => {
    const job = await listener(box, 'logkit from-syslog --listen tcp://0');
    process.kill(-job.pid, 'SIGSTOP');
    await must(box, `for n in $(seq 20); do echo line $n > /dev/tcp/127.0.0.1/${job.ports[0]}; done`);
    process.kill(-job.pid, 'SIGTERM');
    expect((await job.kill('SIGCONT')).messages.sort()).toEqual(numbered(1, 20).sort());
  });

  test('closes a silent connection, and keeps its unfinished message', async ({ box, expect }) => {
    const job = await listener(box, 'logkit from-syslog --listen tcp://0 --idle-timeout 1s');
    const socket = connect(job.ports[0], '127.0.0.1').resume();
    socket.write('<14>whole\n<14>half');
    expect(await once(socket, 'error')).toMatchObject([{ code: 'ECONNRESET' }]);
    await expect.poll(() => job.messages).toEqual(['<14>whole', '<14>half']);
  });

  test.for([
    ['--listen tcp://0.0.0.0:0', '--open'],
    ['--listen 514', 'expected udp://'],
    ['--listen tls://0', '--tls-cert'],
  ])('refuses %s', async ([flags, words], { box, expect }) => {
    expect(await box.sh(`logkit from-syslog ${flags}`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(words),
    });
  });
});
