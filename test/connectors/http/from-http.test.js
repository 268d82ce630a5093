import { gzipSync } from 'node:zlib';
import { describe } from 'vitest';
import { start as startRsyslog } from '../../../scripts/services/rsyslog.js';
import { certificate } from '../../support/certificates.js';
import { listener, sendTcp } from '../../support/listeners.js';
import { asText, must, numbered, sleep, test } from '../../support/sandbox.js';

const receiver = (box, flags = '') => listener(box, `logkit from-http --listen 0 ${flags} | logkit to-file out`);
const post = (url, body, headers = {}) => fetch(url, { method: 'POST', body, headers });
const JSON_TYPE = { 'content-type': 'application/json' };

describe.concurrent('from-http', () => {
  test('takes text, NDJSON, arrays and gzip from curl, and has stored them when it answers', async ({
    box,
    expect,
  }) => {
    const { url } = await receiver(box);
    box.write('text', '\ufeff[INFO] one\r\n{"message":"two","n":12345678901234567890}\r\nthree');
    box.write('array', '[\n {\n  "message": "four"\n },\n "five"\n]\n');
    box.write('object', '{\r\n "message": "six"\r\n}');
    box.write('packed', gzipSync('seven\n'));
    box.write('latin', Buffer.from('caf\xe9 \x80', 'latin1'));
    const { stdout } = await must(
      box,
      `for f in text array object packed; do curl -sf --data-binary @$f ${url}; done
      curl -sf -H 'Content-Type: text/plain; charset=windows-1252' --data-binary @latin ${url}`,
    );
    expect(stdout.match(/\d/g).join('')).toBe('32111');
    expect(box.messages('out')).toEqual(['[INFO] one', 'two', 'three', 'four', 'five', 'six', 'seven', 'café €']);
    expect(box.read('out')).toContain('\n{"message":"two","n":12345678901234567890}\n');
  });

  test('refuses a bad request whole, and goes on', async ({ box, expect }) => {
    const job = await receiver(box, '--max-body 1MiB');
    const refusals = [
      [413, '/', 'x'.repeat(2 ** 21)],
      [413, '/', gzipSync('x'.repeat(2 ** 21)), { 'content-encoding': 'gzip' }],
      [413, '/', 'x\n'.repeat(250_001)],
      [400, '/', 'plain', { 'content-encoding': 'gzip' }],
      [415, '/', 'x', { 'content-encoding': 'br' }],
      [400, '/', '{"a":1}\n{"a":', JSON_TYPE],
      [403, '/', 'x', { origin: 'http://page.example' }],
      [404, '/logs', 'x'],
      [400, '/_bulk', '{"index":{}}\n{"a":1}\n{"a":2}\n'],
      [400, '/v1/logs', '{"resourceLogs":[{"scopeLogs":7}]}', JSON_TYPE],
      [400, '/v1/logs', '{"resourceSpans":[]}', JSON_TYPE],
      [400, '/v1/logs', 'junk', { 'content-type': 'application/x-protobuf' }],
    ];
    for (const [status, path, body, headers] of refusals)
      expect((await post(job.url + path, body, headers)).status, `${path} ${body.slice(0, 30)}`).toBe(status);
    expect((await post(job.url, '')).status).toBe(200);
    expect((await post(job.url, '{"@mark":"x"}\nkept')).status).toBe(200);
    expect(box.messages('out')).toEqual([undefined, 'kept']);
    expect((await job.kill('SIGTERM')).status).toBe(0);
  });

  test('gives no success while the sink is stalled, and holds only so much', async ({ box, expect }) => {
    const stalled = '(until [ -e go ]; do sleep 0.1; done; exec logkit to-file out)';
    const { url } = await listener(box, `logkit from-http --listen 0 --max-body 8MiB | ${stalled}`);
    const statuses = [];
    const posts = numbered(1, 7).map(async (name) => {
      const { status } = await post(url, `${name} ${'x'.repeat(6 * 2 ** 20)}`);
      statuses.push(status);
      return status === 200 ? [name] : [];
    });
    await expect.poll(() => statuses.length).toBeGreaterThanOrEqual(2);
    await sleep(300);
    expect(new Set(statuses)).toEqual(new Set([503]));
    box.write('go', '');
    const taken = (await Promise.all(posts)).flat();
    expect(taken.length).toBeGreaterThan(0);
    expect(
      box
        .messages('out')
        .map((message) => message.slice(0, 6))
        .sort(),
    ).toEqual(taken);
  });

  test('needs protection on an outward address, and checks the token over TLS', async ({ box, expect }) => {
    expect(await box.sh('logkit from-http --listen 0.0.0.0:0')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--open'),
    });
    const { cert, key } = certificate(box.path('tls'));
    box.write('token', 's3cret\r\n');
    const { url } = await receiver(box, `--token-file token --tls-cert ${cert} --tls-key ${key}`);
    const logins = ['', "-H 'Authorization: Bearer no'", "-H 'Authorization: Bearer s3cret'", '-u any:s3cret'];
    const script = logins.map((login) => `curl -so answer -w '%{http_code} ' --cacert ${cert} ${login} -d x ${url}`);
    expect((await box.sh(script.join('\n'))).stdout).toBe('401 401 200 200 ');
    expect(box.messages('out')).toEqual(['x', 'x']);
  });

  test("takes rsyslog's bulk requests, and judges each document", async ({ box, expect, onTestFinished }) => {
    const { url, ports } = await receiver(box);
    const rsyslog = await startRsyslog({
      rules: `action(type="omelasticsearch" server="127.0.0.1" serverport="${ports[0]}" bulkmode="on" searchIndex="app")`,
    });
    onTestFinished(() => rsyslog.stop());
    await sendTcp(rsyslog.port, asText(numbered(1, 500, '<14>1 2026-03-01T10:00:00Z web1 app - - - line')));
    await expect.poll(() => box.messages('out')).toEqual(numbered(1, 500));
    const mixed = ['{"delete":{"_id":"1"}}', '{"create":{"_id":"a"}}', '{"n":1.0}', '{"index":{}}', '[1]'];
    expect(await (await post(`${url}/pay/_bulk?refresh`, asText(mixed))).json()).toMatchObject({
      errors: true,
      items: [{ delete: { status: 400 } }, { create: { status: 201 } }, { index: { status: 400 } }],
    });
    expect(box.read('out')).toMatch(/"index":"app".*\n\{"n":1.0,"index":"pay","@id":"a"\}\n$/);
  });

  test("reads OTLP's JSON exactly", async ({ box, expect }) => {
    const { url } = await receiver(box);
    const entry = `{"timeUnixNano":1772359200123456789,"severityNumber":18,"traceId":"5B8EFFF798038103D269B633813FC60C",
      "body":{"kvlistValue":{"values":[{"key":"ok","value":{"boolValue":false}}]}},
      "attributes":[{"key":"level","value":{"doubleValue":0.5}},{"key":"n","value":{"intValue":"9007199254740993"}}]}`;
    const resource = '{"attributes":[{"key":"service.name","value":{"stringValue":"pay"}}]}';
    const body = `{"resourceLogs":[{"resource":${resource},"scopeLogs":[{"scope":{"name":"db"},"logRecords":[${entry}]}]}]}`;
    expect((await post(`${url}/v1/logs`, body, JSON_TYPE)).status).toBe(200);
    expect(box.read('out')).toBe(
      '{"time":"2026-03-01T10:00:00.123456789Z","level":"ERROR","message":"{\\"ok\\":false}",' +
        '"trace_id":"5b8efff798038103d269b633813fc60c","_level":0.5,"n":9007199254740993,"logger":"db","service.name":"pay"}\n',
    );
  });
});
