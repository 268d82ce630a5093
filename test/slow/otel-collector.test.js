// to-otlp, to-http and from-http against OpenTelemetry's collector and its SDK for Python.
import { join } from 'node:path';
import { beforeAll } from 'vitest';
import { fetch as build, start } from '../../scripts/services/otel-collector.js';
import { venv } from '../../scripts/venv.js';
import { killWhen, noted } from '../support/killing.js';
import { listener } from '../support/listeners.js';
import { must, numbered, parseLines, test } from '../support/sandbox.js';

const entriesOf = (collector) =>
  collector
    .received()
    .flatMap(({ resourceLogs }) => resourceLogs)
    .flatMap(({ resource, scopeLogs }) => scopeLogs[0].logRecords.map((entry) => ({ ...entry, resource })));

let python;
beforeAll(() => {
  build();
  python = join(venv('opentelemetry', ['opentelemetry-sdk', 'opentelemetry-exporter-otlp-proto-http']), 'python');
}, 1_800_000);

test("the collector reads what to-otlp sends, and from-http reads the collector's protobuf and JSON", async ({
  box,
  expect,
  onTestFinished,
}) => {
  const { url } = await listener(box, 'logkit from-http --listen 0 | logkit to-file out');
  const collector = await start({ forward: ['proto', 'json'].map((encoding) => ({ endpoint: url, encoding })) });
  onTestFinished(() => collector.stop());
  const record = {
    time: '2026-03-01T10:00:00.123456Z',
    level: 'WARN',
    message: '转账 slow\n  at a',
    trace_id: '5b8efff798038103d269b633813fc60c',
    ms: 1.5,
    zero: 0,
    ok: false,
    user: { id: -7, tags: ['a', ''] },
    'service.name': 'pay',
  };
  await must(box, `logkit to-otlp --url ${collector.address}`, [
    JSON.stringify(record),
    '2026-03-01 10:00:01 ERROR failed',
  ]);
  await expect
    .poll(() => entriesOf(collector))
    .toMatchObject([
      {
        timeUnixNano: '1772359200123456000',
        severityNumber: 13,
        body: { stringValue: record.message },
        traceId: record.trace_id,
        attributes: expect.arrayContaining([{ key: 'zero', value: { intValue: '0' } }]),
        resource: { attributes: [{ key: 'service.name', value: { stringValue: 'pay' } }] },
      },
      { timeUnixNano: '1772359201000000000', severityText: 'ERROR', body: { stringValue: 'failed' } },
    ]);
  await expect
    .poll(() => parseLines(box.read('out')).filter(({ level }) => level === 'WARN'))
    .toEqual([record, record]);
});

const AS_OTLP = '{"resourceLogs":[{"scopeLogs":[{"logRecords":[{"body":{"stringValue":"{message}"}}]}]}]}';

test.for([
  ['to-otlp', '--batch-bytes 2KiB', 20_000],
  ['to-http', `--body '${AS_OTLP}'`, 1500],
])(
  '%s loses nothing through a kill and a restart of the collector',
  async ([sink, flags, count], { box, expect, onTestFinished }) => {
    const collector = await start();
    onTestFinished(() => collector.stop());
    const lines = numbered(1, count, 'a "line"');
    box.write('a.log', lines);
    const ship = `logkit tail --once --state s a.log | ${noted('sink', `${sink} --url ${collector.address}/v1/logs ${flags}`)}`;
    const killed = box.start(ship);
    await killWhen(box, 'sink', () => collector.received().length > 0);
    await killed.ended;
    await collector.node.stop();
    const shipping = box.start(ship);
    await expect.poll(() => shipping.stderr).toContain('Retrying');
    await collector.node.start();
    expect((await shipping.ended).status).toBe(0);
    await expect.poll(() => new Set(entriesOf(collector).map(({ body }) => body.stringValue)).size).toBe(lines.length);
  },
);

test("from-http takes the logs of OpenTelemetry's SDK", async ({ box, expect }) => {
  const { url } = await listener(box, 'logkit from-http --listen 0 | logkit to-file out');
  box.write(
    'app.py',
    `from opentelemetry._logs import SeverityNumber
from opentelemetry.exporter.otlp.proto.http._log_exporter import OTLPLogExporter
from opentelemetry.sdk._logs import LoggerProvider
from opentelemetry.sdk._logs.export import BatchLogRecordProcessor
provider = LoggerProvider()
provider.add_log_record_processor(BatchLogRecordProcessor(OTLPLogExporter()))
for n in range(1, 1001):
    provider.get_logger("db").emit(body=f"line {n}", severity_number=SeverityNumber.WARN, attributes={"n": n})
provider.shutdown()
`,
  );
  Object.assign(box.env, {
    OTEL_EXPORTER_OTLP_ENDPOINT: url,
    OTEL_EXPORTER_OTLP_COMPRESSION: 'gzip',
    OTEL_SERVICE_NAME: 'pay',
  });
  await must(box, `${python} app.py`);
  expect(box.messages('out')).toEqual(numbered(1, 1000));
  expect(parseLines(box.read('out'))[0]).toMatchObject({ level: 'WARN', logger: 'db', n: 1, 'service.name': 'pay' });
});
