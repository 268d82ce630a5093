import { type AddressInfo, createServer, type Server, type Socket } from 'node:net';
import { createServer as createTlsServer, type SecureContextOptions } from 'node:tls';
import { Alarm } from '../../base/alarm.ts';
import { connectionProblem } from '../../base/credentials.ts';
import { reason } from '../../base/errors.ts';
import type { Report } from '../../base/report.ts';
import { formatDuration, formatSize, MiB } from '../../base/units.ts';
import { type Address, listening, peerName } from '../listening/address.ts';
import type { Entrance } from '../listening/entrance.ts';
import { type Frame, FrameCutter } from './frames.ts';
import type { RecordMaker } from './records.ts';

const MAX_CONNECTIONS = 4096;
/** What all connections together may hold of messages that have not ended. */
const MAX_HELD = 128 * MiB;
/** How long a handshake, or the rest of a message, may keep us waiting. */
const SILENCE_MS = 30_000;
/** At a stop, how long senders get to notice and hang up. */
const FAREWELL_MS = 2000;

export interface TcpOptions {
  tls: SecureContextOptions | undefined;
  maxMessage: number;
  idleTimeout: number;
}

/** Takes syslog over TCP or TLS. A connection is read only while the pipeline has room, which slows its sender. */
export class TcpListener {
  private readonly server: Server;
  private readonly sockets = new Set<Socket>();
  private readonly changed = new Alarm();
  private held = 0;
  private connections = 0;

  constructor(
    private readonly options: TcpOptions,
    private readonly entrance: Entrance,
    private readonly maker: RecordMaker,
    private readonly report: Report,
  ) {
    const { tls } = options;
    const serve = (socket: Socket) => void this.serve(socket);
    const common = { keepAlive: true, keepAliveInitialDelay: 60_000 };
    this.server = tls
      ? createTlsServer({ ...common, ...tls, requestCert: !!tls.ca, handshakeTimeout: SILENCE_MS }, serve)
      : createServer(common, serve);
    this.server.maxConnections = MAX_CONNECTIONS;
    this.server.on('drop', () => report.warnOnce(`refusing connections beyond ${MAX_CONNECTIONS}`));
    this.server.on('tlsClientError', (error, socket) => {
      report.warnOnce(`refused a connection: ${connectionProblem(socket.authorizationError ?? error)}`);
      socket.destroy();
    });
  }

  /** Gives the port. */
  async listen(address: Address): Promise<number> {
    await listening(this.server.listen(address), address);
    this.server.on('error', (error) => this.report.warnOnce(`cannot accept a connection: ${reason(error)}`));
    return (this.server.address() as AddressInfo).port;
  }

  /** Tells each sender that we are closing, and reads what it had sent by then. */
  async drain(): Promise<void> {
    this.server.close();
    for (const socket of this.sockets) socket.end();
    await this.changed.until(() => this.sockets.size === 0, FAREWELL_MS);
    if ([...this.sockets].some((socket) => socket.readableLength > 0))
      this.report.alert('stopped while senders had more waiting; what was not read is lost');
    this.close();
    await this.changed.until(() => this.sockets.size === 0);
  }

  close(): void {
    this.server.close();
    for (const socket of this.sockets) socket.destroy();
  }

  private async serve(socket: Socket): Promise<void> {
    const { maxMessage, idleTimeout } = this.options;
    const peer = peerName(socket.remoteAddress);
    const label = this.maker.label(peer, ++this.connections);
    const cutter = new FrameCutter(maxMessage);
    const pass = async (cut: () => Frame[]) => {
      this.held -= cutter.held;
      const frames = cut();
      if (this.held + cutter.held > MAX_HELD) frames.push(...cutter.flush());
      this.held += cutter.held;
      if (frames.some(({ partial }) => partial)) {
        const why = `was broken off, or is over ${formatSize(maxMessage)} (--max-message)`;
        this.report.warnOnce(`a message from ${peer} ${why}; it goes on in pieces marked @partial`);
      }
      if (frames.length > 0) await this.entrance.pass(() => this.maker.make(frames, label));
    };
    let timer: NodeJS.Timeout | undefined;
    const watch = () => {
      timer = setTimeout(onSilence, cutter.held > 0 ? Math.min(SILENCE_MS, idleTimeout) : idleTimeout).unref();
    };
    const onSilence = () => {
      if (cutter.held > 0) {
        void pass(() => cutter.flush());
        return watch();
      }
      this.report.note(`closed the connection from ${peer}, which was silent for ${formatDuration(idleTimeout)}`);
      socket.destroy();
    };

    this.sockets.add(socket);
    let first = !this.options.tls;
    try {
      watch();
      for await (const chunk of socket as AsyncIterable<Buffer>) {
        clearTimeout(timer);
        if (first && chunk[0] === 0x16 && chunk[1] === 0x03) {
          this.report.warnOnce(`dropped a connection from ${peer}: it speaks TLS. Listen on tls://HOST:PORT.`);
          break;
        }
        first = false;
        await pass(() => cutter.push(chunk));
        watch();
      }
      await pass(() => cutter.end());
    } catch (error) {
      this.report.note(`lost the connection from ${peer}: ${connectionProblem(error)}`);
      await pass(() => cutter.flush());
    } finally {
      clearTimeout(timer);
      socket.destroy();
      this.sockets.delete(socket);
      this.changed.ring();
    }
  }
}
