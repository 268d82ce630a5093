import { expect, test } from 'vitest';
import { unheard } from '../../../src/base/report.ts';
import { bulk } from '../../../src/connectors/http/receive/bulk.ts';
import { Refusal } from '../../../src/connectors/http/receive/exchange.ts';
import { flumeEvents, plain } from '../../../src/connectors/http/receive/plain.ts';
import { otlp } from '../../../src/connectors/otlp/endpoint.ts';
import { encode, PROTOBUF } from '../../../src/connectors/otlp/messages.ts';
import { originLabel } from '../../../src/records/kernels/wrap-lines.ts';
import { seeded } from '../../support/random.js';

const CASES = 600 * Number(process.env.FUZZ ?? 1);
const attributes = [
  { key: 'a', value: { arrayValue: { values: [{ intValue: '7' }, { doubleValue: 0.5 }, {}] } } },
  { key: 'b', value: { kvlistValue: { values: [{ key: 'c', value: { boolValue: true } }] } } },
];
const entry = { timeUnixNano: '1772359200000000000', severityNumber: 9, body: { stringValue: 'é\n' }, attributes };
const logs = { resourceLogs: [{ resource: { attributes }, scopeLogs: [{ logRecords: [entry, entry] }] }] };

function call(endpoint, type, body) {
  const origin = { label: originLabel('peer', 'p', 's'), offset: 0 };
  return endpoint({ body, type, path: '/', peer: 'p', origin, room: 2 ** 27, report: unheard() }).batch;
}

test.for([
  ['an array', plain, '', '[\n{"a":"\\n\\"]"},\n"b",[1,\n2]]'],
  ['lines', plain, 'text/plain', '{"a":1}\r\ntext\n {"b":[]} '],
  ["Flume's events", flumeEvents, '', '[{"headers":{"message":"m","@id":"1"},"body":"x"},{}]'],
  ['bulk', bulk, '', '{"index":{"_index":"i","_id":"1"}}\n{"a":1}\n{"delete":{}}\n{"create":{}}\n{ }\n'],
  ["OTLP's JSON", otlp, 'application/json', JSON.stringify(logs)],
  ["OTLP's protobuf", otlp, PROTOBUF, encode('ExportRequest', logs)],
])('damage to %s gives valid records or a refusal', ([, endpoint, type, sample]) => {
  expect(call(endpoint, type, Buffer.from(sample)).count).toBeGreaterThan(1);
  for (let seed = 0; seed < CASES; seed++) {
    const { below, pick, times } = seeded(seed);
    const bytes = [...Buffer.from(sample)];
    times(3, () =>
      bytes.splice(below(bytes.length), below(3), ...times(2, () => pick([below(256), pick(bytes) ?? 0]))),
    );
    let text = '';
    try {
      text = call(endpoint, type, Buffer.from(bytes)).bytes.toString();
    } catch (error) {
      expect(error, `seed ${seed}`).toBeInstanceOf(Refusal);
    }
    for (const line of text.split('\n').slice(0, -1))
      expect(JSON.parse(line) && line, `seed ${seed}`).toMatch(/^\{.*\}$/s);
  }
});

test('a small request cannot swell without limit', () => {
  const wide = [{ key: 'k', value: { stringValue: 'x'.repeat(100_000) } }];
  const repeats = {
    resourceLogs: [{ resource: { attributes: wide }, scopeLogs: [{ logRecords: Array(5000).fill({}) }] }],
  };
  expect(() => call(otlp, PROTOBUF, encode('ExportRequest', repeats))).toThrow('holds too much');
  expect(() => call(otlp, PROTOBUF, Buffer.alloc(9_000_000, '0a00', 'hex'))).toThrow('holds too much');
  for (const endpoint of [plain, flumeEvents, bulk, otlp])
    expect(() => call(endpoint, 'application/json', Buffer.alloc(4_000_001, '['))).toThrow('holds too much');
});
