// Flume's AvroSourceProtocol: the requests and the replies, with the handshake that leads the first of each.
import { createHash } from 'node:crypto';
import { excerpt } from '../../base/text.ts';
import { BadMessage, Decoder, encode } from './binary.ts';

export const COMPRESSIONS = ['none', 'deflate', 'deflate-in-tls'] as const;
export const MAX_EVENTS = 100_000;
/** Of all the events in one call. */
const MAX_HEADERS = 2_000_000;

export interface FlumeEvent {
  headers: [name: string, value: string][];
  body: Buffer;
}

const STATUSES = ['OK', 'FAILED', 'UNKNOWN'];
const PROTOCOL = JSON.stringify({
  protocol: 'AvroSourceProtocol',
  namespace: 'org.apache.flume.source.avro',
  types: [
    { type: 'enum', name: 'Status', symbols: STATUSES },
    {
      type: 'record',
      name: 'AvroFlumeEvent',
      fields: [
        { name: 'headers', type: { type: 'map', values: 'string' } },
        { name: 'body', type: 'bytes' },
      ],
    },
  ],
  messages: {
    append: { request: [{ name: 'event', type: 'AvroFlumeEvent' }], response: 'Status' },
    appendBatch: {
      request: [{ name: 'events', type: { type: 'array', items: 'AvroFlumeEvent' } }],
      response: 'Status',
    },
  },
});

/** A null, an empty map, the end of an array, false, and the first symbol of an enum are all this one byte. */
const ZERO = 0;
const NO_MATCH = 2;

function skipMetadata(input: Decoder): void {
  input.items('items of metadata', 1000, () => [input.bytes(), input.bytes()]);
}

/** `headers` holds names and values in turn. */
export function encodeEvent(headers: string[], body: string): Buffer {
  return encode(headers.length > 0 ? [headers.length / 2, ...headers, ZERO, body] : [ZERO, body]);
}

/** A client that sends its protocol at once is never told to try again with it. */
export function encodeRequest(events: readonly Buffer[], first: boolean): Buffer {
  const call = [encode([ZERO, 'appendBatch', events.length]), ...events, Buffer.of(ZERO)];
  if (!first) return Buffer.concat(call);
  const hash = createHash('md5').update(PROTOCOL).digest();
  return Buffer.concat([encode([hash, 1, PROTOCOL, hash, ZERO]), ...call]);
}

/** Undefined for a ping, which is only a handshake. */
export function decodeRequest(payload: Buffer, first: boolean): FlumeEvent[] | undefined {
  const input = new Decoder(payload);
  if (first) {
    input.fixed(16);
    input.optional(() => input.bytes());
    input.fixed(16);
    input.optional(() => skipMetadata(input));
  }
  skipMetadata(input);
  let headersLeft = MAX_HEADERS;
  const header = (): [string, string] => {
    if (--headersLeft < 0) throw new BadMessage(`a message has over ${MAX_HEADERS} headers`);
    return [input.string(), input.string()];
  };
  const event = () => ({ headers: input.items('headers in one event', 10_000, header), body: input.bytes() });
  const method = input.string();
  if (method === '') return undefined;
  if (method !== 'append' && method !== 'appendBatch')
    throw new BadMessage(`it calls ${excerpt(method)}, which is not part of Flume's protocol`);
  const events = method === 'append' ? [event()] : input.items('events', MAX_EVENTS, event);
  if (!input.finished) throw new BadMessage('a message goes on after its events');
  return events;
}

/** Says OK. The handshake says that both sides have one protocol, which has not changed since Flume 1.0. */
export function encodeReply(first: boolean, ping: boolean): Buffer {
  return Buffer.alloc((first ? 4 : 0) + (ping ? 0 : 3), ZERO);
}

/** The status, or the error that came in its place. */
export function decodeReply(payload: Buffer, first: boolean): string {
  const input = new Decoder(payload);
  if (first) {
    if (input.long() === NO_MATCH) throw new BadMessage("it does not know Flume's protocol");
    input.optional(() => input.bytes());
    input.optional(() => input.fixed(16));
    input.optional(() => skipMetadata(input));
  }
  skipMetadata(input);
  const failed = input.fixed(1)[0] !== 0;
  const index = input.long();
  return failed ? `the error ${excerpt(input.string())}` : (STATUSES[index] ?? `status ${index}`);
}
