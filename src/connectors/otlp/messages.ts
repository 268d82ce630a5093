// The messages of OpenTelemetry's protocol for logs, in the shape of its JSON, and their protobuf form.
import { parse, Reader, type Type } from 'protobufjs';

/** Bytes are a Buffer from protobuf, and text from JSON. A 64-bit number is text, or a number. */
type Bytes = Uint8Array | string;
type Long = string | number;

export interface AnyValue {
  stringValue?: string;
  boolValue?: boolean;
  intValue?: Long;
  doubleValue?: number | string;
  arrayValue?: { values?: AnyValue[] };
  kvlistValue?: { values?: KeyValue[] };
  bytesValue?: Bytes;
}

export interface KeyValue {
  key?: string;
  value?: AnyValue;
}

export interface LogEntry {
  timeUnixNano?: Long;
  observedTimeUnixNano?: Long;
  severityNumber?: number | string;
  severityText?: string;
  body?: AnyValue;
  attributes?: KeyValue[];
  traceId?: Bytes;
  spanId?: Bytes;
  eventName?: string;
}

export interface ResourceLogs {
  resource?: { attributes?: KeyValue[] };
  scopeLogs?: { scope?: { name?: string; attributes?: KeyValue[] }; logRecords?: LogEntry[] }[];
}

export interface ExportRequest {
  resourceLogs?: ResourceLogs[];
}

export interface ExportResponse {
  partialSuccess?: { rejectedLogRecords?: Long; errorMessage?: string };
}

interface Messages {
  ExportRequest: ExportRequest;
  ExportResponse: ExportResponse;
  Status: { message?: string };
}

export const PROTOBUF = 'application/x-protobuf';

/** The level at the start of each run of four severity numbers, from 1. */
export const SEVERITIES = ['TRACE', 'DEBUG', 'INFO', 'WARN', 'ERROR', 'FATAL'];

const { root } = parse(`
  syntax = "proto3";
  message ExportRequest { repeated ResourceLogs resourceLogs = 1; }
  message ResourceLogs { Resource resource = 1; repeated ScopeLogs scopeLogs = 2; }
  message Resource { repeated KeyValue attributes = 1; }
  message ScopeLogs { Scope scope = 1; repeated LogEntry logRecords = 2; }
  message Scope { string name = 1; repeated KeyValue attributes = 3; }
  message LogEntry {
    fixed64 timeUnixNano = 1; int32 severityNumber = 2; string severityText = 3; AnyValue body = 5;
    repeated KeyValue attributes = 6; bytes traceId = 9; bytes spanId = 10; fixed64 observedTimeUnixNano = 11;
    string eventName = 12;
  }
  message KeyValue { string key = 1; AnyValue value = 2; }
  message AnyValue {
    oneof value {
      string stringValue = 1; bool boolValue = 2; int64 intValue = 3; double doubleValue = 4;
      Values arrayValue = 5; KeyValues kvlistValue = 6; bytes bytesValue = 7;
    }
  }
  message Values { repeated AnyValue values = 1; }
  message KeyValues { repeated KeyValue values = 1; }
  message ExportResponse { PartialSuccess partialSuccess = 1; }
  message PartialSuccess { int64 rejectedLogRecords = 1; string errorMessage = 2; }
  message Status { string message = 2; }`);

const typeOf = (name: keyof Messages): Type => root.lookupType(name);

export function encode<Name extends keyof Messages>(name: Name, message: Messages[Name]): Buffer {
  return typeOf(name).encode(message).finish() as Buffer;
}

/** Two bytes can make an object, so the parts of a message are counted as well as its size. */
const MAX_PARTS = 4_000_000;

export class TooManyParts extends Error {}

/** Throws if the bytes are not such a message. */
export function decode<Name extends keyof Messages>(name: Name, bytes: Buffer): Messages[Name] {
  const reader = Reader.create(bytes);
  const readTag = reader.tag;
  let parts = 0;
  reader.discardUnknown = true;
  reader.tag = () => {
    if (++parts > MAX_PARTS) throw new TooManyParts();
    return readTag.call(reader);
  };
  const type = typeOf(name);
  return type.toObject(type.decode(reader), { longs: String }) as Messages[Name];
}
