import { start as startKafka } from '../../scripts/services/kafka.js';
import { createTopic } from '../support/kafka.js';
import { must, test } from '../support/sandbox.js';
import { messagesIn, startServer, stored } from './support.js';

const PATIENT = { timeout: 90_000, interval: 200 };
const line = (n, level = 'INFO') => `2026-01-01 10:00:${String(n).padStart(2, '0')} ${level} event ${n}`;
const detail = async (call, name) =>
  (await call.get('sources', { detail: true })).sources.find((source) => source.name === name);

test.concurrent('a source is previewed, read, resumed after kill -9, changed and removed', async ({ box, expect }) => {
  const trace = `${line(1, 'ERROR')}\n\tat Ledger.write`;
  box.write('logs/app.log', [trace, line(2, 'DEBUG'), line(3)]);
  const first = await startServer(box, '--allow-path logs');
  const admin = await first.setUp();
  const intake = {
    name: 'app',
    kind: 'files',
    from: box.path('logs/*.log'),
    pattern: '^\\d',
    where: 'level>=INFO',
    retain: '50y',
  };
  expect(messagesIn(await admin.ok('POST', 'preview', intake))).toEqual([trace, line(3)]);
  expect((await admin.get('sources')).sources).toEqual([]);
  for (const faulty of [{ pattern: '(' }, { where: 'a=' }, { retain: 'long' }, { name: '../up' }])
    expect((await admin('POST', 'sources', { ...intake, ...faulty })).status).toBe(400);
  await admin.ok('POST', 'sources', intake);
  await expect.poll(() => stored(admin, 'app'), PATIENT).toEqual([trace, line(3)]);

  // The session outlives the server too.
  box.append('logs/app.log', [line(4)]);
  process.kill(first.job.pid, 'SIGKILL');
  await first.job.ended;
  await must(box, `mv logs/app.log logs/app.log.1 && echo '${line(5)}' > logs/app.log`);
  const second = await startServer(box, `--allow-path logs --listen ${new URL(first.url).port}`);
  await expect.poll(() => stored(admin, 'app'), PATIENT).toEqual([trace, line(3), line(4), line(5)]);
  await expect.poll(() => detail(admin, 'app'), PATIENT).toMatchObject({ state: 'running', lag: 0, intake });

  await admin.ok('PUT', 'sources/app', { where: 'level=DEBUG' });
  box.append('logs/app.log', [line(6), line(7, 'DEBUG')]);
  await expect.poll(async () => (await stored(admin, 'app')).slice(4), PATIENT).toEqual([line(7, 'DEBUG')]);
  await admin.ok('DELETE', 'sources/app');
  expect(await detail(admin, 'app')).toMatchObject({ state: 'removed' });
  expect(await stored(admin, 'app')).toHaveLength(5);
  expect((await second.job.kill('SIGTERM')).status).toBe(0);
}, 240_000);

test.concurrent('nothing outside --allow-path is read, whatever links lead there and whenever they appear', async ({
  box,
  expect,
}) => {
  const secret = (name) => box.write(name, [`2026-01-01 09:00:00 INFO secret in ${name}`]);
  for (const name of ['a', 'b', 'c', 'd']) secret(`private/${name}.log`);
  secret('logs-old/app.log');
  box.write('logs/one/app.log', [line(1)]);
  box.write('shared/linked.log', [line(2)]);
  await must(
    box,
    'ln -s ../../private/a.log logs/one/early.log; ln -s ../private logs/door; ln -s ../../shared/linked.log logs/one',
  );
  const server = await startServer(box, '--allow-path logs --allow-path shared --data logs/data');
  const admin = await server.setUp();
  const intake = (from) => ({ name: 'app', kind: 'files', from });
  const outside = [
    'private/a.log',
    'logs-old/*',
    'logs/../private/*',
    'logs/door/*',
    'logs/one/early.log',
    '*/a.log',
    'logs/data/*',
    'logs/*/../../private/*',
  ];
  for (const glob of [...outside.map((path) => `${box.folder}/${path}`), 'logs/*'])
    for (const route of ['preview', 'sources'])
      expect([400, 403], glob).toContain((await admin('POST', route, intake(glob))).status);

  const wide = intake(box.path('logs/*/*.{log,json}'));
  const preview = await admin.ok('POST', 'preview', wide);
  expect(messagesIn(preview).sort()).toEqual([line(1), line(2)]);
  expect(preview.warnings.join()).toContain('early.log: it leads outside');
  await admin.ok('POST', 'sources', wide);
  await expect.poll(() => stored(admin, 'app'), PATIENT).toEqual([line(1), line(2)]);

  await must(
    box,
    `touch private/*; ln -s ../../private/b.log logs/one/late.log; ln -s ../../private/c.log logs/one/app.log.1
     ln -sf ../private/d.log shared/linked.log; ln -s ../logs-old logs/two; echo '${line(3)}' > logs/one/new.log`,
  );
  await expect.poll(() => server.job.stderr, PATIENT).toContain('two/app.log: it leads outside');
  await expect.poll(() => stored(admin, 'app'), PATIENT).toContain(line(3));
  expect(await stored(admin, 'app')).toEqual([line(1), line(2), line(3)]);
}, 240_000);

test.concurrent('a file that was followed through a link is left once its folder is no longer allowed', async ({
  box,
  expect,
}) => {
  box.write('shared/app.log', [line(1)]);
  await must(box, 'mkdir logs && ln -s ../shared/app.log logs/');
  const first = await startServer(box, '--allow-path logs --allow-path shared');
  const before = await first.setUp();
  await before.ok('POST', 'sources', { name: 'app', kind: 'files', from: box.path('logs/*.log') });
  await expect.poll(() => stored(before, 'app'), PATIENT).toEqual([line(1)]);
  await first.job.kill('SIGTERM');
  box.append('shared/app.log', [line(2)]);
  box.write('logs/own.log', [line(3)]);
  const after = await (await startServer(box, '--allow-path logs')).logIn('admin');
  await expect.poll(() => stored(after, 'app'), PATIENT).toContain(line(3));
  expect(await stored(after, 'app')).toEqual([line(1), line(3)]);
}, 240_000);

test('a Kafka topic is a source', async ({ box, expect, onTestFinished }) => {
  const kafka = await startKafka();
  onTestFinished(() => kafka.stop());
  await createTopic(kafka.address, 'payments', 2);
  const produce = (n) => must(box, `echo '${line(n)}' | logkit to-kafka --brokers ${kafka.address} --topic payments`);
  await produce(1);
  const admin = await (await startServer(box, `--brokers ${kafka.address}`)).setUp();
  const intake = { name: 'payments', kind: 'kafka', from: 'payments' };
  await expect.poll(async () => messagesIn(await admin.ok('POST', 'preview', intake)), PATIENT).toEqual([line(1)]);
  await admin.ok('POST', 'sources', intake);
  await produce(2);
  await expect.poll(() => stored(admin, 'payments'), PATIENT).toEqual([line(1), line(2)]);
  await expect.poll(() => detail(admin, 'payments'), PATIENT).toMatchObject({ state: 'running', lag: 0 });
}, 400_000);
