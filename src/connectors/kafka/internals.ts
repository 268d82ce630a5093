// The one file that reaches inside kafkajs, which is pinned to an exact version for that reason. kafkajs does
// connections, TLS, SASL and metadata. Its send() is slow and can lose records on a retry, so we frame Produce.
import { createRequire } from 'node:module';
import { connect as connectPlain, isIP, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import type { ISocketFactory } from 'kafkajs';
import { reason } from '../../base/errors.ts';
import { type FetchedPartition, hideAborted, messagesIn } from './consume/fetched.ts';
import type { KafkaSettings } from './settings.ts';

const CONNECT_MS = 4000;
/** What a broker is given to replicate a batch, and what we give it to answer. */
const REPLICATE_MS = 15_000;
const ANSWER_MS = 20_000;
const PRODUCE = { apiKey: 0, apiName: 'Produce' };
const METADATA = 3;
/** Where a batch says which format it has, and which codec. */
const [MAGIC_AT, CODEC_AT] = [16, 22];
const RECORD_BATCH = 2;
const ZSTD = 4;

export interface TopicMetadata {
  topic: string;
  topicErrorCode: number;
  partitionMetadata: { partitionId: number; leader: number }[];
}

export interface Metadata {
  brokers: { nodeId: number; host: string; port: number }[];
  topicMetadata: TopicMetadata[];
}

export interface PartitionBatch {
  topic: string;
  partition: number;
  bytes: Buffer;
}

interface Decoder {
  buffer: Buffer;
  offset: number;
}

interface Connection {
  socket: Socket;
  nextCorrelationId(): number;
  authenticate(): Promise<void>;
  requestQueue: { push(request: object): void };
}

interface Broker {
  lookupRequest(apiKey: number, definition: unknown): (options: object) => { request: unknown; response: object };
  connectionPool: { pool: [Connection]; send(request: object): Promise<unknown> };
}

const load = createRequire(import.meta.url);
const inside = (path: string) => load(`kafkajs/src/${path}`);

let mended = false;

/** Call before any use of kafkajs. Left alone, each idle connection re-arms a timer a thousand times a second. */
export function mendKafkajs(): void {
  if (mended) return;
  mended = true;
  const { prototype } = inside('network/requestQueue');
  const schedule = prototype.scheduleCheckPendingRequests;
  prototype.scheduleCheckPendingRequests = function (this: { pending: unknown[] }) {
    if (this.pending.length > 0) schedule.call(this);
  };
}

/** Call before the first fetch. Has kafkajs read what it fetches by the rules of consume/fetched.ts. */
export function mendFetching(): void {
  const path = 'protocol/requests/fetch/v4/decodeMessages';
  const original = inside(path);
  if (original.mended) return;
  const decodeBatch = inside('protocol/recordBatch/v0/decoder');
  const decode = async (decoder: Decoder) => {
    const size = decoder.buffer.readInt32BE(decoder.offset);
    const bytes = decoder.buffer.subarray(decoder.offset + 4, decoder.offset + 4 + Math.max(0, size));
    if (bytes.length < size || bytes[MAGIC_AT] !== RECORD_BATCH) return original(decoder);
    decoder.offset += 4 + size;
    return messagesIn(bytes, (batch) => decodeBatch(new (inside('protocol/decoder'))(batch)));
  };
  load.cache[load.resolve(`kafkajs/src/${path}`)]!.exports = Object.assign(decode, { mended: true });

  const { prototype } = inside('broker');
  const { fetch } = prototype;
  prototype.fetch = async function (request: unknown) {
    const answer: { responses: { partitions: FetchedPartition[] }[] } = await fetch.call(this, request);
    for (const { partitions } of answer.responses) for (const partition of partitions) hideAborted(partition);
    return answer;
  };
}

export function describeErrorCode(code: number): string {
  const known = (inside('protocol/error').errorCodes as { code: number; type: string }[]).find(
    (each) => each.code === code,
  );
  return known?.type ?? `error ${code}`;
}

/** The broker will not have us as we are set up, so trying again cannot help unless someone changes it. */
export class Refused extends Error {}

/** One connection to one broker. Every call has a deadline, and after any failure the link is closed for good. */
export class BrokerLink {
  private socket: Socket | undefined;
  private broker: Promise<Broker> | undefined;
  private abort: ((error: Error) => void) | undefined;
  closed = false;

  constructor(
    readonly address: string,
    private readonly settings: KafkaSettings,
  ) {
    mendKafkajs();
  }

  /** Errors of single topics and partitions come back as codes, where kafkajs would throw the first. */
  metadata(topics: string[]): Promise<Metadata> {
    return this.call(2 * CONNECT_MS, async (broker) => {
      const protocol = broker.lookupRequest(METADATA, inside('protocol/requests').requests.Metadata);
      const { request, response } = protocol({ topics, allowAutoTopicCreation: true });
      return (await broker.connectionPool.send({
        request,
        response: { ...response, parse: (data: unknown) => data },
      })) as Metadata;
    });
  }

  /** The error code for each batch, in order; 0 means stored. Batches of one topic must be neighbours. */
  produce(batches: PartitionBatch[], acks: number): Promise<number[]> {
    return this.call(ANSWER_MS, async (broker) => {
      const [connection] = broker.connectionPool.pool;
      await connection.authenticate();
      const correlationId = connection.nextCorrelationId();
      const apiVersion = produceVersion(batches);
      const parts = produceRequest(batches, acks, correlationId, this.settings.clientId);
      const write = (written?: (error?: Error | null) => void) => {
        connection.socket.cork();
        for (const part of parts) connection.socket.write(part, part === parts.at(-1) ? written : undefined);
        connection.socket.uncork();
      };
      if (acks === 0) {
        await new Promise((resolve, reject) => write((error) => (error ? reject(error) : resolve(0))));
        return batches.map(() => 0);
      }
      const { payload } = await new Promise<{ payload: Buffer }>((resolve, reject) => {
        const entry = { ...PRODUCE, apiVersion, correlationId, resolve, reject };
        connection.requestQueue.push({ entry, expectResponse: true, sendRequest: () => write() });
      });
      const answer: { topics: { topicName: string; partitions: { partition: number; errorCode: number }[] }[] } =
        await inside(`protocol/requests/produce/v${apiVersion}/response`).decode(payload);
      const codes = new Map(
        answer.topics.flatMap(({ topicName, partitions }) =>
          partitions.map((each) => [`${topicName} ${each.partition}`, each.errorCode]),
        ),
      );
      return batches.map(({ topic, partition }) => codes.get(`${topic} ${partition}`) ?? -1);
    });
  }

  close(error = new Error('the connection was closed')): void {
    this.closed = true;
    this.abort?.(error);
    this.socket?.destroy();
  }

  private async connect(): Promise<Broker> {
    const { address, settings } = this;
    const socketFactory: ISocketFactory = ({ host, port, onConnect }) => {
      const { ssl } = settings;
      const named = isIP(host) ? {} : { servername: host };
      const socket = ssl
        ? connectTls({ host, port, ...named, ...ssl }, onConnect)
        : connectPlain({ host, port }, onConnect);
      this.socket = socket.setNoDelay().setKeepAlive(true, 60_000);
      return socket
        .on('error', (error) => this.close(error))
        .on('end', () => this.close(new Error('it closed the connection')));
    };
    const logger = inside('loggers').createLogger({ level: 0, logCreator: () => () => {} });
    const options = {
      ...settings,
      logger,
      socketFactory,
      connectionTimeout: 2 * CONNECT_MS,
      enforceRequestTimeout: false,
    };
    const cluster = new (inside('cluster'))(options);
    const colon = address.lastIndexOf(':');
    const place = { host: address.slice(0, colon).replace(/^\[|\]$/g, ''), port: Number(address.slice(colon + 1)) };
    const broker = cluster.brokerPool.createBroker({
      logger,
      connectionPool: await cluster.connectionPoolBuilder.build(place),
    });
    await broker.connect();
    return broker;
  }

  /** Calls must not overlap. */
  private async call<Result>(ms: number, work: (broker: Broker) => Promise<Result>): Promise<Result> {
    try {
      this.broker ??= this.within(CONNECT_MS, () => this.connect());
      const broker = await this.broker;
      return await this.within(ms, () => work(broker));
    } catch (error) {
      this.close();
      throw explained(error, this.settings);
    }
  }

  private within<Result>(ms: number, work: () => Promise<Result>): Promise<Result> {
    let timer: NodeJS.Timeout;
    return new Promise<Result>((resolve, reject) => {
      this.abort = reject;
      timer = setTimeout(() => reject(new Error(`no answer in ${ms / 1000}s`)), ms);
      work().then(resolve, reject);
    }).finally(() => clearTimeout(timer));
  }
}

function explained(error: unknown, { ssl, sasl }: KafkaSettings): Error {
  const cause = error instanceof AggregateError ? error.errors.at(-1) : error;
  const { name, code, type } = cause as { name: string; code?: unknown; type?: string };
  const why = code === 'ENOTFOUND' || code === 'EAI_AGAIN' ? 'no such host' : reason(cause);
  if (name === 'KafkaJSSASLAuthenticationError' || /SASL/.test(type ?? ''))
    return new Refused(
      /gssapi|oauthbearer/i.test(sasl?.mechanism ?? '') ? why : `${why}. Check --sasl, the user and the password`,
    );
  if (/CERT|SIGNATURE|ISSUER/.test(String(code)))
    return new Refused(`${why}. Give its authority's certificate with --tls-ca`);
  const hint =
    /closed the connection|reset|before secure TLS|no answer/.test(why) && !(ssl && sasl)
      ? '; if this lasts, check --tls and --sasl'
      : '';
  return new Error(why + hint);
}

/** Brokers take zstd only from version 7 on, whose request is laid out as that of version 3. */
const produceVersion = ([first]: PartitionBatch[]) => ((first!.bytes[CODEC_AT]! & 7) === ZSTD ? 7 : 3);

function produceRequest(batches: PartitionBatch[], acks: number, correlationId: number, clientId: string): Buffer[] {
  const Encoder = inside('protocol/encoder');
  const counts = new Map<string, number>();
  for (const { topic } of batches) counts.set(topic, (counts.get(topic) ?? 0) + 1);
  let text = new Encoder()
    .writeInt32(0)
    .writeInt16(PRODUCE.apiKey)
    .writeInt16(produceVersion(batches))
    .writeInt32(correlationId);
  text.writeString(clientId).writeString(null).writeInt16(acks).writeInt32(REPLICATE_MS).writeInt32(counts.size);
  const parts: Buffer[] = [];
  for (const [index, { topic, partition, bytes }] of batches.entries()) {
    if (topic !== batches[index - 1]?.topic) text.writeString(topic).writeInt32(counts.get(topic));
    parts.push(text.writeInt32(partition).writeInt32(bytes.length).buffer, bytes);
    text = new Encoder();
  }
  parts[0]!.writeInt32BE(parts.reduce((size, part) => size + part.length, -4));
  return parts;
}
