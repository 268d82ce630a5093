// What a real node cannot be made to do on cue, and what the one from Maven Central lacks: logins and TLS.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { text } from 'node:stream/consumers';
import { describe } from 'vitest';
import { freePorts } from '../../../scripts/services/toolbox.js';
import { certificate } from '../../support/certificates.js';
import { parseLines, test } from '../../support/sandbox.js';

/** `answer` gives a status or a verdict for the whole request, one for each message, or nothing, to hang up. */
async function mock({ onTestFinished }, answer, pem) {
  const requests = [];
  const handle = async (request, response) => {
    const lines = parseLines(await text(request));
    const messages = lines.flatMap(({ message }) => message ?? []);
    const ids = lines.flatMap(({ create }) => create?._id ?? []);
    requests.push({ messages, ids, authorization: request.headers.authorization });
    const result = answer(messages, requests.length);
    if (result === undefined) return request.socket.destroy();
    if (result.error) return response.writeHead(result.status).end(JSON.stringify(result));
    if (!Array.isArray(result)) return response.writeHead(result).end('<html>no</html>');
    const items = result.map((status) => ({
      create: status.status ? status : { status, error: { type: 'some_exception', reason: 'because' } },
    }));
    response.end(JSON.stringify({ items }));
  };
  const server = pem
    ? createSecureServer({ cert: readFileSync(pem.cert), key: readFileSync(pem.key) }, handle)
    : createServer(handle);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  const url = `${pem ? 'https' : 'http'}://127.0.0.1:${server.address().port}`;
  return { requests, url, send: `logkit to-elasticsearch --url ${url} --dead-letter dead` };
}

const allStored = (messages) => messages.map(() => 201);

describe.concurrent('to-elasticsearch', () => {
  test('judges each item alone', async ({ box, expect, onTestFinished }) => {
    const { send, requests } = await mock({ onTestFinished }, (messages, turn) =>
      turn === 1 ? messages.map(Number) : [201],
    );
    expect((await box.sh(send, ['201', '429', '400', '409'])).status).toBe(1);
    expect(requests.map(({ messages }) => messages)).toEqual([['201', '429', '400', '409'], ['429']]);
    expect(parseLines(box.read('dead'))).toMatchObject([
      { message: '400', '@dead': { reason: '400 some_exception: because' } },
    ]);
  });

  const refusal = (status, type, reason) => ({ status, error: { type, reason } });
  const forBad = (verdict) => (messages) => messages.map((message) => (message === 'bad' ? verdict : 201));
  test.for([
    ['a failure store takes', forBad({ status: 201, failure_store: 'used' })],
    ['always meets an internal error', forBad(500)],
    [
      'spoils its whole request',
      (messages) =>
        messages.includes('bad')
          ? refusal(400, 'x_content_parse_exception', "Duplicate field 'n'")
          : allStored(messages),
    ],
  ])('sets aside only the record that %s', async ([, answer], { box, expect, onTestFinished }) => {
    const { send } = await mock({ onTestFinished }, answer);
    expect([(await box.sh(send, ['a', 'bad', 'c', 'd'])).status, box.messages('dead')]).toEqual([1, ['bad']]);
  });

  test.for([
    refusal(400, 'illegal_argument_exception', 'this cluster currently has [1000]/[1000] maximum shards open;'),
    refusal(403, 'cluster_block_exception', 'blocked by: [FORBIDDEN/12/index read-only / allow delete (api)];'),
    refusal(500, 'node_closed_exception', 'node closed'),
  ])('retries $error.type', async (verdict, { box, expect, onTestFinished }) => {
    const { send } = await mock({ onTestFinished }, (_, turn) => [turn < 3 ? verdict : 201]);
    expect([(await box.sh(send, ['a'])).status, box.read('dead')]).toEqual([0, '']);
  });

  test('sends the same ids after a lost answer, a 429 and a 503, past a dead node', async ({
    box,
    expect,
    onTestFinished,
  }) => {
    const { url, requests } = await mock(
      { onTestFinished },
      (messages, turn) => [undefined, 429, 503, allStored(messages)][turn - 1],
    );
    const [closed] = await freePorts(1);
    const job = await box.sh(`logkit to-elasticsearch --url http://127.0.0.1:${closed},${url}`, ['a', 'b']);
    expect(job).toMatchObject({ status: 0, stderr: expect.stringContaining('delivering again') });
    expect(requests.map(({ ids }) => ids)).toEqual(Array(4).fill(requests[0].ids));
  });

  test.for([
    [401, 'Check the login'],
    [302, 'Check --url'],
    [400, 'Check --url'],
    [200, 'without a result for each document'],
  ])(
    'stops if the first answer is a page with status %i',
    async ([status, advice], { box, expect, onTestFinished }) => {
      const { send } = await mock({ onTestFinished }, () => status);
      expect(await box.sh(send, ['a'])).toMatchObject({ status: 2, stderr: expect.stringContaining(advice) });
    },
  );

  test('logs in over TLS, with secrets that are never arguments', async ({ box, expect, onTestFinished }) => {
    const pem = certificate(box.path('pem'));
    const { send, requests } = await mock({ onTestFinished }, allStored, pem);
    expect(await box.sh(send, ['a'])).toMatchObject({ status: 2, stderr: expect.stringContaining('--tls-ca') });
    box.write('password', 'sesame\r\n');
    await box.sh(`${send} --tls-ca ${pem.cert} --user ops --password-file password`, ['a']);
    await box.sh(`LOGKIT_ELASTICSEARCH_API_KEY=a2V5 ${send} --tls-ca ${pem.cert}`, ['a']);
    expect(requests.map(({ authorization }) => authorization)).toEqual([`Basic ${btoa('ops:sesame')}`, 'ApiKey a2V5']);
    const { status, stderr } = await box.sh(send.replace('//', '//ops:sesame@'), ['a']);
    expect([status, stderr.includes('sesame')]).toEqual([2, false]);
  });
});
