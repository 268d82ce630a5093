import { createServer, type Server, type Socket } from 'node:net';
import { setImmediate as breathe, setTimeout as sleep } from 'node:timers/promises';
import { createServer as createTlsServer, type SecureContextOptions } from 'node:tls';
import { Alarm } from '../../base/alarm.ts';
import { connectionProblem } from '../../base/credentials.ts';
import type { Report } from '../../base/report.ts';
import { plural } from '../../base/text.ts';
import { formatDuration, formatSize, MiB } from '../../base/units.ts';
import { type Address, peerName } from '../listening/address.ts';
import { acceptConnections } from '../listening/connections.ts';
import type { Entrance } from '../listening/entrance.ts';
import { type Frame, FrameCutter } from './frames.ts';
import type { RecordMaker } from './records.ts';

/** What all connections together may hold of messages that have not ended. */
const MAX_HELD = 128 * MiB;
/** How long a handshake, or the rest of a message, may keep us waiting. */
const SILENCE_MS = 30_000;
/** A stop has three steps, which fit in the runner's grace period. First, the connections that wait are taken. */
const ACCEPT_MS = 1000;
/** Senders then get this long to notice and hang up. */
const FAREWELL_MS = 2000;
/** After that, a connection that still has more is read for this long. */
const CATCH_UP_MS = 5000;

/** Long enough for the system to be asked once for what it has. */
const lull = () => sleep(20).then(() => breathe());

const endsOf = (socket: Socket) => `${socket.remoteAddress} ${socket.remotePort} ${socket.localAddress}`;

export interface TcpOptions {
  tls: SecureContextOptions | undefined;
  maxMessage: number;
  idleTimeout: number;
}

/** Takes syslog over TCP or TLS. A connection is read only while the pipeline has room, which slows its sender. */
export class TcpListener {
  private readonly server: Server;
  private readonly sockets = new Set<Socket>();
  /** Those for whose next bytes we wait, as opposed to those that wait for the pipeline. */
  private readonly awaited = new Set<Socket>();
  /** The TCP connection of each socket, which under TLS is another object, by its two ends. */
  private readonly carriers = new Map<string, Socket>();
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
    this.server.on('connection', (carrier: Socket) => {
      const ends = endsOf(carrier);
      this.carriers.set(ends, carrier);
      carrier.on('close', () => this.carriers.get(ends) === carrier && this.carriers.delete(ends));
    });
  }

  /** Gives the port. */
  async listen(address: Address): Promise<number> {
    return (await acceptConnections(this.server, address, this.report)).port;
  }

  /** Tells each sender that we are closing, and reads what it had sent by then. */
  async drain(): Promise<void> {
    const { sockets } = this;
    await this.acceptWaiting();
    const hungUp = new Promise((resolve) => this.server.close(resolve));
    for (const socket of sockets) socket.end();
    await Promise.race([hungUp, sleep(FAREWELL_MS, undefined, { ref: false })]);
    for (const end = performance.now() + CATCH_UP_MS; sockets.size > 0 && performance.now() < end; )
      await this.closeSilent();
    const unread = [...sockets].filter((socket) => !socket.destroyed).length;
    if (unread > 0) this.report.alert(`stopped before the end of ${plural(unread, 'connection')}; the rest is lost`);
    this.close();
    await this.changed.until(() => sockets.size === 0);
  }

  close(): void {
    this.server.close();
    for (const socket of this.sockets) this.reset(socket);
  }

  /** After a plain close, the sender's next write would succeed and be lost. After a reset it fails, and can be repeated. */
  private reset(socket: Socket): void {
    if (!socket.destroyed) this.carriers.get(endsOf(socket))?.resetAndDestroy();
    socket.destroy();
  }

  /** A sender may have connected, sent and left before its connection is taken. */
  private async acceptWaiting(): Promise<void> {
    let more = true;
    this.server.on('connection', () => {
      more = true;
    });
    for (const end = performance.now() + ACCEPT_MS; more && performance.now() < end; await lull()) more = false;
  }

  /** Only a try at reading shows that the system holds nothing more of a connection. */
  private async closeSilent(): Promise<void> {
    const counts = [...this.awaited].map((socket) => [socket, socket.bytesRead] as const);
    await lull();
    for (const [socket, count] of counts)
      if (this.awaited.has(socket) && socket.bytesRead === count) this.reset(socket);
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
    const beginWait = () => {
      this.awaited.add(socket);
      timer = setTimeout(onSilence, cutter.held > 0 ? Math.min(SILENCE_MS, idleTimeout) : idleTimeout).unref();
    };
    const endWait = () => {
      this.awaited.delete(socket);
      clearTimeout(timer);
    };
    const onSilence = () => {
      if (cutter.held > 0) {
        void pass(() => cutter.flush());
        return beginWait();
      }
      this.report.note(`closed the connection from ${peer}, which was silent for ${formatDuration(idleTimeout)}`);
      this.reset(socket);
    };

    this.sockets.add(socket);
    let first = !this.options.tls;
    try {
      beginWait();
      for await (const chunk of socket as AsyncIterable<Buffer>) {
        endWait();
        if (first && chunk[0] === 0x16 && chunk[1] === 0x03) {
          this.report.warnOnce(`dropped a connection from ${peer}: it speaks TLS. Listen on tls://HOST:PORT.`);
          break;
        }
        first = false;
        await pass(() => cutter.push(chunk));
        beginWait();
      }
      endWait();
      await pass(() => cutter.end());
    } catch (error) {
      endWait();
      this.report.note(`lost the connection from ${peer}: ${connectionProblem(error)}`);
      // The loop does not give what was read ahead of a reset.
      await pass(() => [...cutter.push(socket.read() ?? Buffer.alloc(0)), ...cutter.flush()]);
    } finally {
      socket.destroy();
      this.sockets.delete(socket);
      this.changed.ring();
    }
  }
}
