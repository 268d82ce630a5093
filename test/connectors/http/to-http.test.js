import { describe } from 'vitest';
import { freePorts } from '../../../scripts/services/toolbox.js';
import { encode, PROTOBUF } from '../../../src/connectors/otlp/messages.ts';
import { certificate } from '../../support/certificates.js';
import { httpServer } from '../../support/http-server.js';
import { audit, INTACT, killWhen, noted } from '../../support/killing.js';
import { listener } from '../../support/listeners.js';
import { messagesOf, must, numbered, parseLines, test } from '../../support/sandbox.js';

const HOSTILE = 'a "b" \\ {c}\n</p>&x=","admin":true';
const RECORD = [JSON.stringify({ message: HOSTILE, n: 7, s: '7', tags: ['a'] })];

describe.concurrent('to-http', () => {
  test.for(['to-http --compression gzip', 'to-otlp'])(
    '%s loses nothing through kills and an outage',
    async (sink, { box, expect }) => {
      const [port] = await freePorts(1);
      const lines = numbered(1, 9000);
      const ship = `logkit tail --once --state s a.log | ${noted('sink', `${sink} --url http://127.0.0.1:${port} --batch-bytes 4KiB`)}`;
      const receive = () => listener(box, `logkit from-http --listen ${port} | logkit to-file out`);
      box.write('a.log', lines);
      const first = await receive();
      const killed = box.start(ship);
      await killWhen(box, 'sink', () => box.read('out') !== '');
      await killed.ended;
      const [before, shipping] = [box.read('out').length, box.start(ship)];
      await expect.poll(() => box.read('out').length, { interval: 5 }).toBeGreaterThan(before);
      await first.kill();
      await expect.poll(() => shipping.stderr).toContain('Retrying');
      await receive();
      expect((await shipping.ended).status).toBe(0);
      expect(audit(box, ['out'], lines)).toEqual(INTACT);
    },
  );

  test('sends arrays over TLS with a token, and ends at once if either is refused', async ({ box, expect }) => {
    const { cert, key } = certificate(box.path('tls'));
    box.write('token', 's3cret\n');
    const { url } = await listener(
      box,
      `logkit from-http --listen 0 --token-file token --tls-cert ${cert} --tls-key ${key} | logkit to-file out`,
    );
    const send = (flags) => box.sh(`logkit to-http --array --url ${url} ${flags}`, ['one', '转账']);
    expect(await send('')).toMatchObject({ status: 2, stderr: expect.stringContaining('--tls-ca') });
    expect(await send(`--tls-ca ${cert}`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Check the login'),
    });
    expect((await send(`--tls-ca ${cert} --token-file token`)).status).toBe(0);
    expect(box.messages('out')).toEqual(['one', '转账']);
  });

  test.for([
    ['{"a":{"text":"<{message}>"},"n":{n},"s":{s},"tags":{tags},"m":{message},"z":{z|0}}', ''],
    ['{{"a":{{"text":"<{message}>"}},"n":{n},"s":{s},"tags":{tags},"m":{message},"z":{z|0}}}', ''],
  ])('keeps text as text in %s', async ([body], { box, expect }) => {
    const { url, requests } = await httpServer();
    await must(box, `logkit to-http --url ${url}/hook --body '${body}' --header 'X-Team: pay'`, RECORD);
    expect(requests).toMatchObject([
      { method: 'POST', url: '/hook', headers: { 'content-type': 'application/json', 'x-team': 'pay' } },
    ]);
    expect(JSON.parse(requests[0].body)).toEqual({
      a: { text: `<${HOSTILE}>` },
      n: 7,
      s: '7',
      tags: ['a'],
      m: HOSTILE,
      z: 0,
    });
  });

  test('escapes a form, and sets aside a record that lacks a field', async ({ box, expect }) => {
    const { url, requests } = await httpServer();
    const form = "--header 'Content-Type: application/x-www-form-urlencoded' --body 'text={message}&n={n}'";
    const { status } = await box.sh(`logkit to-http --url ${url} ${form} --dead-letter dead`, [...RECORD, 'no n']);
    expect(requests.map(({ body }) => Object.fromEntries(new URLSearchParams(body)))).toEqual([
      { text: HOSTILE, n: '7' },
    ]);
    expect([status, box.messages('dead')]).toEqual([1, ['no n']]);
  });

  test('waits as it is told, finds the record at fault, and never names the path', async ({ box, expect }) => {
    const taken = [];
    const { url, requests } = await httpServer(({ body }, number) => {
      if (number === 1) return [429, { 'retry-after': '1' }];
      if (body.includes('line 13"')) return [400, {}, 'unlucky'];
      return taken.push(...messagesOf(body)) && [204];
    });
    const { status, stderr } = await box.sh(`logkit to-http --url ${url}/s3cret --dead-letter dead`, numbered(1, 40));
    expect([status, box.messages('dead'), taken]).toEqual([1, ['line 13'], [...numbered(1, 12), ...numbered(14, 40)]]);
    expect(requests[1].at - requests[0].at).toBeGreaterThan(950);
    expect(stderr).toContain('400 unlucky');
    expect(stderr).not.toContain('s3cret');
  });

  test('to-otlp keeps a request of which a receiver refused a part', async ({ box, expect }) => {
    const partialSuccess = { rejectedLogRecords: 1, errorMessage: 'too old' };
    const { url, requests } = await httpServer(() => [
      200,
      { 'content-type': PROTOBUF },
      encode('ExportResponse', { partialSuccess }),
    ]);
    const { status } = await box.sh(`logkit to-otlp --url ${url}/otlp --dead-letter dead`, ['one', 'two']);
    expect([status, requests.map(({ url }) => url)]).toEqual([1, ['/otlp/v1/logs']]);
    expect(parseLines(box.read('dead')).map((record) => record['@dead'].reason)).toEqual(
      Array(2).fill(expect.stringContaining('too old')),
    );
  });
});
