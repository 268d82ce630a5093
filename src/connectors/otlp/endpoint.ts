// `POST /v1/logs`: from OpenTelemetry's log entries to records.
import { parse as parseExactly } from 'lossless-json';
import { Batch } from '../../records/batch.ts';
import { Draft } from '../../records/draft.ts';
import { checkBrackets, isObject, textOf } from '../http/receive/body.ts';
import { checkCount, type Endpoint, jsonReply, Refusal, type Request, tooMuch } from '../http/receive/exchange.ts';
import {
  type AnyValue,
  decode,
  type ExportRequest,
  type KeyValue,
  type LogEntry,
  PROTOBUF,
  SEVERITIES,
  TooManyParts,
} from './messages.ts';

type Field = readonly [name: string, json: string];

export const otlp: Endpoint = (request) => {
  const binary = request.type === PROTOBUF || request.type === 'application/protobuf';
  if (!binary && request.type !== 'application/json')
    throw new Refusal(415, `the Content-Type must be ${PROTOBUF} or application/json`);
  try {
    const records = recordsOf(binary ? decode('ExportRequest', request.body) : fromJson(request), request.room);
    return { batch: Batch.of(records), reply: binary ? { type: PROTOBUF, body: '' } : jsonReply({}) };
  } catch (error) {
    if (error instanceof Refusal) throw error;
    // A part of the wrong type fails where it is first used, which spares a second description of every part.
    throw error instanceof TooManyParts ? tooMuch() : new Refusal(400, 'the body is not an OTLP request for logs');
  }
};

/** Nanoseconds are too large for a double, and not every sender writes them as text. */
function fromJson(request: Request): ExportRequest {
  const text = textOf(request);
  checkBrackets(text);
  const exact = (digits: string) => (/^-?\d{16,}$/.test(digits) ? digits : Number(digits));
  const message = /":\s*-?\d{16}/.test(text) ? parseExactly(text, null, exact) : JSON.parse(text);
  if (!isObject(message) || (!message.resourceLogs && Object.keys(message).length > 0)) throw new TypeError();
  return message;
}

function recordsOf({ resourceLogs }: ExportRequest, room: number): string[] {
  const records: string[] = [];
  let size = 0;
  for (const { resource, scopeLogs } of resourceLogs ?? []) {
    const ofResource = fieldsOf(resource?.attributes);
    for (const { scope, logRecords } of scopeLogs ?? []) {
      const ofScope = [...textField('logger', scope?.name), ...fieldsOf(scope?.attributes)];
      for (const entry of logRecords ?? []) {
        const draft = new Draft();
        for (const fields of [ownFields(entry), fieldsOf(entry.attributes), ofScope, ofResource]) {
          // What a resource says is repeated in each of its records.
          for (const [name, json] of fields) size += name.length + json.length;
          if (size > room) throw tooMuch();
          for (const [name, json] of fields) draft.offer(name, json);
        }
        checkCount(records.push(draft.toString()));
      }
    }
  }
  return records;
}

function ownFields(entry: LogEntry): Field[] {
  const nanoseconds = BigInt(entry.timeUnixNano ?? 0) || BigInt(entry.observedTimeUnixNano ?? 0);
  const body = jsonOf(entry.body);
  return [
    ...textField('time', nanoseconds > 0 ? timeOf(nanoseconds) : undefined),
    ...textField('level', entry.severityText || levelOf(entry.severityNumber ?? 0)),
    // A body with fields of its own stays JSON inside the message, where every command finds them.
    ...(body === 'null' ? [] : [['message', body.startsWith('"') ? body : JSON.stringify(body)] as const]),
    ...textField('trace_id', hexOf(entry.traceId)),
    ...textField('span_id', hexOf(entry.spanId)),
    ...textField('event', entry.eventName),
  ];
}

const textField = (name: string, text: string | undefined): Field[] =>
  text ? [[name, JSON.stringify(String(text))]] : [];

/** Of a repeated key the last counts. */
const fieldsOf = (attributes: KeyValue[] | undefined): Field[] => [
  ...new Map((attributes ?? []).map(({ key, value }) => [String(key ?? ''), jsonOf(value)])),
];

const hexOf = (id: Uint8Array | string | undefined) =>
  id instanceof Uint8Array ? Buffer.from(id).toString('hex') : id?.toLowerCase();

const levelOf = (severity: number | string) =>
  SEVERITIES[Math.ceil(Number(severity) / 4) - 1] ?? SEVERITIES.find((level) => String(severity).includes(level));

function timeOf(nanoseconds: bigint): string {
  const finer = String(nanoseconds % 1_000_000n).padStart(6, '0');
  return new Date(Number(nanoseconds / 1_000_000n)).toISOString().replace('Z', `${finer.replace(/(000)+$/, '')}Z`);
}

function jsonOf(value: AnyValue | undefined): string {
  const { stringValue, boolValue, intValue, doubleValue, arrayValue, kvlistValue, bytesValue } = value ?? {};
  if (arrayValue) return `[${(arrayValue.values ?? []).map(jsonOf).join()}]`;
  if (kvlistValue) {
    const members = fieldsOf(kvlistValue.values).map(([name, json]) => `${JSON.stringify(name)}:${json}`);
    return `{${members.join()}}`;
  }
  if (intValue != null) return String(BigInt(intValue));
  if (doubleValue != null)
    return JSON.stringify(Number.isFinite(Number(doubleValue)) ? Number(doubleValue) : String(doubleValue));
  const bytes = bytesValue instanceof Uint8Array ? Buffer.from(bytesValue).toString('base64') : bytesValue;
  return JSON.stringify(stringValue ?? boolValue ?? bytes ?? null);
}
