import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { must, ROOT, test } from '../support/sandbox.js';
import { client, PASSWORD, startServer } from './support.js';

const PATIENT = { timeout: 80_000, interval: 300 };

test.concurrent('an alert fires and resolves; its webhook hears each change, through an outage and kill -9', async ({
  box,
  expect,
  onTestFinished,
}) => {
  const [heard, hook] = [[], { status: 503 }];
  const receiver = createServer(async (request, response) => {
    const body = JSON.parse(await text(request));
    if (hook.status === 200) heard.push(body);
    response.writeHead(hook.status).end();
  }).listen(0, '127.0.0.1');
  onTestFinished(() => receiver.close());
  await once(receiver, 'listening');
  const url = `http://127.0.0.1:${receiver.address().port}/secret-path`;

  const first = await startServer(box);
  const admin = await first.setUp();
  await admin.ok('POST', 'users', { name: 'oncall', password: PASSWORD });
  await admin.ok('PUT', 'users/oncall/grants', { kind: 'source', target: 'app', right: 'view' });
  const oncall = await first.logIn('oncall');
  const spec = { title: 'Errors', q: 'level=ERROR', window: '12s', above: '2', by: 'host' };
  for (const faulty of [{ window: '1s' }, { above: 'many' }, { q: '(' }])
    expect((await oncall('POST', 'sources/app/alerts', { ...spec, ...faulty })).status).toBe(400);
  const path = `sources/app/alerts/${(await oncall.ok('POST', 'sources/app/alerts', spec)).id}`;
  expect((await admin('PUT', `${path}/webhook`, { url: 'no address' })).status).toBe(400);
  await admin.ok('PUT', `${path}/webhook`, { url });
  expect((await oncall('PUT', path, spec)).status).toBe(403);
  const alert = async () => (await oncall.get('alerts'))[0];
  await expect.poll(alert, PATIENT).toMatchObject({ state: 'quiet', hasWebhook: true, right: 'view' });

  const time = new Date(Date.now() + 2000);
  const hosts = ['<!channel>', '<!channel>', '<!channel>', 'calm'];
  box.write(
    'app.json',
    hosts.map((host, n) => JSON.stringify({ time, level: 'ERROR', host, n })),
  );
  await must(box, 'logkit to-store --store store --source app app.json');
  await expect.poll(alert, PATIENT).toMatchObject({ state: 'firing', problem: expect.stringContaining('503') });
  expect(JSON.stringify(await alert())).not.toContain('secret-path');

  process.kill(first.job.pid, 'SIGKILL');
  await first.job.ended;
  hook.status = 200;
  await startServer(box, `--listen ${new URL(first.url).port}`);
  const history = () => oncall.get(`${path}/history`);
  await expect.poll(history, PATIENT).toMatchObject([
    { alert: 'resolved', delivery: 'sent' },
    { alert: 'firing', delivery: 'sent' },
  ]);
  expect(heard).toMatchObject([
    {
      alert: 'firing',
      name: 'Errors',
      count: 3,
      host: '<!channel>',
      text: expect.stringContaining('&lt;!channel&gt;'),
    },
    { alert: 'resolved' },
  ]);
  const [, { q, since, until }] = await history();
  expect((await oncall.get('sources/app/histogram', { q, since, until })).total).toBe(3);
}, 200_000);

test.concurrent("version 2 of the data opens, with version 1 of an alert's state", async ({ box, expect }) => {
  const fixtures = `${ROOT}/test/fixtures`;
  await must(
    box,
    `mkdir -p store/.serve/alerts && cp ${fixtures}/serve-data-v2.json store/.serve/server.json
     cp ${fixtures}/serve-alert-v1.state store/.serve/alerts/5a1e7c3b9d0f2864.state`,
  );
  const script = client((await startServer(box)).url, { authorization: 'Bearer logkit_fixture' });
  expect((await script.get('sources')).sources).toMatchObject([
    { state: 'paused', intake: { masks: ['card'], zone: 'Asia/Shanghai' } },
  ]);
  expect(await script.get('alerts')).toMatchObject([{ source: 'payments', spec: { above: '2' } }]);
  // It was firing when it was saved, and the silence since then resolves it.
  const changes = async () =>
    (await script.get('sources/payments/alerts/5a1e7c3b9d0f2864/history')).map(({ alert }) => alert);
  await expect.poll(changes, PATIENT).toEqual(['resolved', 'firing']);
});
