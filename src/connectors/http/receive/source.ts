import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import type { Socket } from 'node:net';
import type { SecureContextOptions } from 'node:tls';
import { Alarm } from '../../../base/alarm.ts';
import { reason } from '../../../base/errors.ts';
import type { Report } from '../../../base/report.ts';
import { formatSize, MiB } from '../../../base/units.ts';
import type { Emit, Source } from '../../../delivery/contracts.ts';
import type { Batch } from '../../../records/batch.ts';
import { originLabel } from '../../../records/kernels/wrap-lines.ts';
import { type Address, allowedAddress, formatAddress, peerName } from '../../listening/address.ts';
import { acceptConnections, MAX_CONNECTIONS } from '../../listening/connections.ts';
import { Entrance } from '../../listening/entrance.ts';
import { admit } from './admission.ts';
import { receiveBody, unpacked } from './body.ts';
import { bulk, GREETING } from './bulk.ts';
import { type Endpoint, jsonReply, MAX_RECORD_BYTES, Refusal, type Reply } from './exchange.ts';
import { flumeEvents, plain } from './plain.ts';

/** So many connections beyond the limit are taken only to be told of it. */
const SPARE_CONNECTIONS = 256;
/** All requests together may hold this many of the largest body, and one request's records as much. */
const BODIES_HELD = 4;
/** What a request is taken to hold before its body. */
const OVERHEAD = 4096;
const TIMEOUTS = {
  headersTimeout: 30_000,
  requestTimeout: 120_000,
  keepAliveTimeout: 120_000,
  connectionsCheckingInterval: 2000,
};
const FAREWELL_MS = 1000;

export interface HttpSourceOptions {
  listen: Address;
  tls?: SecureContextOptions | undefined;
  token?: string | undefined;
  /** Allows an address that other machines can reach, with neither TLS nor a token. */
  open?: boolean;
  maxBody?: number;
  /** Takes the events of Flume's HTTP source, on any path. */
  flumeEvents?: boolean;
}

/** Listens at once. `address` is its URL, with the real port in place of a 0. */
export async function openHttpSource(
  options: HttpSourceOptions,
  report: Report,
): Promise<Source & { address: string }> {
  const { listen, open, tls, token } = options;
  const address = await allowedAddress(listen, !!(open || tls || token), 'Give --token-file or --tls-cert');
  const source = new HttpSource(options, report);
  await source.listen(address);
  report.warn(`listening on ${source.address}`);
  return source;
}

/** Answers a request with success only once the pipeline has confirmed its records. */
class HttpSource implements Source<number> {
  address = '';
  private readonly entrance = new Entrance();
  readonly progress = this.entrance.progress;
  private readonly server: Server;
  private readonly maxBody: number;
  /** Each connection is a stream of its own, so that the lines of two senders are never joined. */
  private readonly labels = new WeakMap<Socket, Buffer>();
  private readonly surplus = new WeakSet<Socket>();
  private readonly changed = new Alarm();
  private offset = 0;
  private held = 0;

  constructor(
    private readonly options: HttpSourceOptions,
    private readonly report: Report,
  ) {
    const { tls } = options;
    this.maxBody = options.maxBody ?? 32 * MiB;
    const serve = (request: IncomingMessage, response: ServerResponse) => void this.serve(request, response);
    const secure = tls && { ...tls, requestCert: !!tls.ca, handshakeTimeout: TIMEOUTS.headersTimeout };
    this.server = secure ? createSecureServer({ ...TIMEOUTS, ...secure }, serve) : createServer(TIMEOUTS, serve);
    this.server.on(secure ? 'secureConnection' : 'connection', (socket: Socket) =>
      this.server.getConnections((_, count) => count > MAX_CONNECTIONS && this.surplus.add(socket)),
    );
  }

  async listen(address: Address): Promise<void> {
    const bound = await acceptConnections(this.server, address, this.report, SPARE_CONNECTIONS);
    this.address = `${this.options.tls ? 'https' : 'http'}://${formatAddress(bound)}`;
  }

  async run(emit: Emit, stop: AbortSignal): Promise<void> {
    this.entrance.open(emit);
    if (!stop.aborted) await once(stop, 'abort');
    this.entrance.stop();
    this.server.close();
  }

  /** Lets the last answers out. A request that has none is made again by its sender. */
  async close(): Promise<void> {
    this.entrance.close();
    this.server.close();
    await this.changed.until(() => this.held === 0, FAREWELL_MS);
    this.server.closeAllConnections();
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const peer = peerName(request.socket.remoteAddress);
    let mine = 0;
    const hold = (bytes: number) => {
      if (this.held + bytes > BODIES_HELD * Math.max(this.maxBody, 8 * MiB))
        throw new Refusal(503, 'too much is waiting for delivery. Try again soon.');
      this.held += bytes;
      mine += bytes;
    };
    try {
      hold(OVERHEAD);
      if (this.surplus.has(request.socket)) {
        response.setHeader('connection', 'close');
        throw new Refusal(503, `there are over ${MAX_CONNECTIONS} connections. Try again soon.`);
      }
      send(response, 200, await this.answer(request, peer, hold));
    } catch (error) {
      // Anything but a refusal is a sender that went away, or JSON that is nested too deeply.
      const { status, message } = error instanceof Refusal ? error : new Refusal(400, reason(error));
      if (!request.socket.destroyed) this.report.warnOnce(`refused a request from ${peer} (${status}): ${message}`);
      // The rest is read and thrown away, since many senders hear no answer until they have sent it all.
      request.resume();
      send(response, status, jsonReply({ message }));
    } finally {
      this.held -= mine;
      this.changed.ring();
    }
  }

  private async answer(request: IncomingMessage, peer: string, hold: (bytes: number) => void): Promise<Reply> {
    const { method, headers, socket } = request;
    const path = request.url!.replace(/\?.*/, '').replace(/(?<=.)\/$/, '');
    const asks = method === 'GET' || method === 'HEAD';
    if (asks && path === '/health') return jsonReply({ status: 'up' });
    admit(headers, this.options.token);
    if (asks && /^\/(_cat\/health|_cluster\/health)?$/.test(path)) return GREETING;
    const endpoint = await this.endpointAt(path);
    if (method !== 'POST' && method !== 'PUT') throw new Refusal(405, 'records are sent with POST');
    const packed = await receiveBody(request, this.maxBody, hold);

    // The body waits as it came, and is unpacked only when its turn comes.
    let reply!: Reply;
    const number = await this.entrance.pass(() => {
      if (socket.destroyed) return undefined;
      const body = unpacked(packed, headers['content-encoding'], this.maxBody);
      const [, type = '', charset] = /^([^;\s]*)(?:.*charset="?([\w-]+))?/.exec(
        headers['content-type']?.toLowerCase() ?? '',
      )!;
      const label = this.labels.get(socket) ?? originLabel('peer', peer, randomBytes(8).toString('hex'));
      this.labels.set(socket, label);
      const origin = { label, offset: this.offset };
      // Text in another charset may be three times as long in UTF-8.
      this.offset += 3 * body.length + 1;
      const room = BODIES_HELD * this.maxBody;
      const result = endpoint({ body, path, type, charset, peer, origin, room, report: this.report });
      reply = result.reply;
      hold(reply.body.length);
      return checked(result.batch);
    });
    if (!number || !(await this.entrance.confirmed(number))) throw new Refusal(503, 'it is stopping. Try again soon.');
    return reply;
  }

  private async endpointAt(path: string): Promise<Endpoint> {
    if (path === '/v1/logs') return (await import('../../otlp/endpoint.ts')).otlp;
    if (path.endsWith('/_bulk')) return bulk;
    if (this.options.flumeEvents) return flumeEvents;
    if (path === '/') return plain;
    throw new Refusal(404, 'records go to /, /v1/logs or /_bulk');
  }
}

function checked(batch: Batch): Batch {
  const long = (end: number, record: number) => end - batch.start(record) > MAX_RECORD_BYTES;
  if (batch.bytes.length > MAX_RECORD_BYTES && batch.ends.some(long))
    throw new Refusal(413, `a record is over ${formatSize(MAX_RECORD_BYTES)}`);
  return batch;
}

const EXTRA_HEADERS: Record<number, object> = {
  401: { 'www-authenticate': 'Basic realm="logkit"' },
  405: { allow: 'POST, PUT' },
  503: { 'retry-after': '1' },
};

function send(response: ServerResponse, status: number, { type, body }: Reply): void {
  const headers = { 'content-type': type, 'content-length': Buffer.byteLength(body), ...EXTRA_HEADERS[status] };
  response.writeHead(status, headers).end(body);
}
