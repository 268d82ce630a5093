// from-syslog and from-http under strain: restarts while rsyslog sends, a stalled sink, and too many connections.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { start as startRsyslog } from '../../scripts/services/rsyslog.js';
import { freePorts } from '../../scripts/services/toolbox.js';
import { certificate } from '../support/certificates.js';
import { audit, INTACT, noted } from '../support/killing.js';
import { listener, sendTcp } from '../support/listeners.js';
import { asText, numbered, sleep, test } from '../support/sandbox.js';

const HEADER = '<14>1 2026-03-01T10:00:00Z web1 app - - - ';
const PATIENT = 'action.resumeRetryCount="-1" action.resumeInterval="1"';
const STALLED = '(until [ -e go ]; do sleep 0.1; done; wc -l)';

const connected = async (port) => {
  const socket = connect(port, '127.0.0.1').on('error', () => {});
  await once(socket, 'connect');
  return socket;
};

/** Sends through rsyslog before, while and after the receiver is ended by a signal. Gives how the output differs. */
async function throughRestart({ box, expect, onTestFinished }, { receiver, signal, ...settings }) {
  const receive = () => listener(box, `logkit ${receiver} | logkit to-file out`);
  const first = await receive();
  const rsyslog = await startRsyslog(settings);
  onTestFinished(() => rsyslog.stop());
  const lines = [];
  const send = () => {
    const more = numbered(lines.length + 1, lines.length + 5000);
    lines.push(...more);
    return sendTcp(rsyslog.port, asText(more.map((line) => HEADER + line)));
  };
  await send();
  await expect.poll(() => box.read('out'), { interval: 5 }).not.toBe('');
  await Promise.all([send(), first.kill(signal)]);
  await send();
  await receive();
  await send();
  await expect.poll(() => box.read('out')).toContain(`"line ${lines.length}"`);
  return audit(box, ['out'], lines);
}

test.for(['tcp', 'tls'])(
  "from-syslog loses nothing of rsyslog's by %s through a restart",
  async (protocol, { box, expect, onTestFinished }) => {
    const [port] = await freePorts(1);
    const { cert, key } = certificate(box.path('tls'));
    const [ours, theirs] =
      protocol === 'tls'
        ? [
            `--tls-cert ${cert} --tls-key ${key}`,
            'StreamDriver="gtls" StreamDriverMode="1" StreamDriverAuthMode="x509/certvalid"',
          ]
        : ['', ''];
    const result = await throughRestart(
      { box, expect, onTestFinished },
      {
        receiver: `from-syslog --listen ${protocol}://${port} ${ours}`,
        signal: 'SIGTERM',
        globals: `defaultNetstreamDriverCAFile="${cert}"`,
        definitions: 'template(name="bare" type="string" string="%msg%")',
        rules: `action(type="omfwd" target="127.0.0.1" port="${port}" protocol="tcp" template="bare" ${theirs} ${PATIENT})`,
      },
    );
    expect(result).toEqual(INTACT);
  },
);

test("from-http loses nothing of rsyslog's bulk requests through a kill", async ({ box, expect, onTestFinished }) => {
  const [port] = await freePorts(1);
  const result = await throughRestart(
    { box, expect, onTestFinished },
    {
      receiver: `from-http --listen ${port}`,
      signal: 'SIGKILL',
      rules: `action(type="omelasticsearch" server="127.0.0.1" serverport="${port}" bulkmode="on" ${PATIENT})`,
    },
  );
  expect(result).toEqual(INTACT);
});

test('behind a stalled sink, from-syslog holds a small part of what its senders have', async ({ box, expect }) => {
  const job = await listener(box, `${noted('source', 'from-syslog --listen tcp://0')} | (trap '' TERM; ${STALLED})`);
  const megabytes = () =>
    /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${Number(box.read('pid-source'))}/status`))[1] / 1024;
  const before = megabytes();
  const twentyMegabytes = Buffer.from(`${'x'.repeat(999)}\n`.repeat(20_000));
  const sent = Promise.all(Array.from({ length: 25 }, () => sendTcp(job.ports[0], twentyMegabytes)));
  await sleep(5000);
  expect(megabytes() - before).toBeLessThan(50);
  box.write('go', '');
  await sent;
  expect(await job.kill('SIGTERM')).toMatchObject({ status: 0, stdout: '500000\n' });
});

test.for([
  ['from-syslog --listen tcp://0', (text) => `${text}\n`, /^$/],
  [
    'from-http --listen 0',
    (text) => `POST / HTTP/1.1\r\nHost: a\r\nContent-Length: ${text.length}\r\n\r\n${text}`,
    /^HTTP\/1.1 503.*over 4096 connections/s,
  ],
])('%s refuses a connection too many, and serves the others', async ([receiver, request, refusal], { box, expect }) => {
  const job = await listener(box, `logkit ${receiver} | logkit to-file out`);
  const sockets = [];
  while (sockets.length < 4096) sockets.push(await connected(job.ports[0]));
  const extra = await connected(job.ports[0]);
  let answer = '';
  extra.on('data', (bytes) => {
    answer += bytes;
  });
  extra.write(request('refused'));
  await new Promise((closed) => extra.on('close', closed));
  expect(answer).toMatch(refusal);
  sockets[0].write(request('served'));
  await expect.poll(() => box.messages('out')).toEqual(['served']);
  expect(job.stderr).toContain('4096');
  for (const socket of sockets) socket.destroy();
});
