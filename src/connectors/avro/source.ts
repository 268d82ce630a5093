import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { Alarm } from '../../base/alarm.ts';
import { connectionProblem } from '../../base/credentials.ts';
import { errorCode } from '../../base/errors.ts';
import type { Report } from '../../base/report.ts';
import { formatSize } from '../../base/units.ts';
import type { Emit, Source } from '../../delivery/contracts.ts';
import { type Address, formatAddress } from '../listening/address.ts';
import { acceptConnections } from '../listening/connections.ts';
import { Entrance } from '../listening/entrance.ts';
import { BadMessage } from './binary.ts';
import { EventReader } from './events.ts';
import { encodeFrame, FrameReader } from './frames.ts';
import { type Layers, serverStream } from './layers.ts';
import { decodeRequest, encodeReply } from './protocol.ts';

/** All connections together may hold this many of the largest message. */
const MESSAGES_HELD = 4;
/** How long a sender may fall silent in the middle of a message. */
const SILENCE_MS = 60_000;
const FAREWELL_MS = 1000;
/** What the first byte says of a connection that is not Avro RPC. */
const OPENINGS = new Map<number | undefined, string>([
  [0x78, 'it compresses. Give --compression deflate, or with TLS and Flume up to 1.9, deflate-in-tls.'],
  [0x16, 'it speaks TLS. Give --tls-cert and --tls-key.'],
]);

export interface AvroSourceOptions extends Layers {
  listen: Address;
  encoding: string;
  maxFrame: number;
}

/** Stands in for Flume's Avro source. It answers a call only once the pipeline has confirmed its events. */
export class AvroSource implements Source<number> {
  private readonly server: Server;
  private readonly changed = new Alarm();
  /** The bytes that each connection holds of a message that is not emitted yet. */
  private readonly held = new Map<Socket, number>();
  private heldInAll = 0;
  private readonly entrance = new Entrance();
  readonly progress = this.entrance.progress;

  private constructor(
    private readonly options: AvroSourceOptions,
    private readonly report: Report,
  ) {
    this.server = createServer((socket) => void this.accept(socket));
  }

  static async open(options: AvroSourceOptions, report: Report): Promise<AvroSource> {
    const source = new AvroSource(options, report);
    report.warn(`listening on ${formatAddress(await acceptConnections(source.server, options.listen, report))}`);
    return source;
  }

  async run(emit: Emit, stop: AbortSignal): Promise<void> {
    this.entrance.open(emit);
    if (!stop.aborted) await once(stop, 'abort');
    this.entrance.stop();
    this.server.close();
  }

  /** Lets the last answers out. A call that has none is made again by its sender. */
  async close(): Promise<void> {
    this.entrance.close();
    this.server.close();
    await this.changed.until(() => this.held.size === 0, FAREWELL_MS);
    for (const socket of this.held.keys()) socket.destroy();
  }

  private async accept(socket: Socket): Promise<void> {
    const peer = socket.remoteAddress;
    let stream: Duplex | undefined;
    this.hold(socket, 0);
    try {
      stream = await serverStream(socket, this.options);
      await this.serve(socket, stream);
    } catch (error) {
      const problem = explained(error);
      if (problem) this.report.warnOnce(`dropped a connection from ${peer}: ${problem}`);
    } finally {
      stream?.destroy();
      socket.destroy();
      this.heldInAll -= this.held.get(socket) ?? 0;
      this.held.delete(socket);
      this.changed.ring();
    }
  }

  /** Takes a connection's calls one at a time, so a sender that does not wait is simply not read. */
  private async serve(socket: Socket, stream: Duplex): Promise<void> {
    const frames = new FrameReader(this.options.maxFrame);
    const reader = new EventReader(randomBytes(8).toString('hex'), this.options.encoding, this.report);
    const silence = setTimeout(() => {
      if (frames.held > 0) stream.destroy(new BadMessage('it fell silent inside a message'));
    }, SILENCE_MS).unref();
    let opening: number | undefined;
    let first = true;
    try {
      for await (const chunk of stream as AsyncIterable<Buffer>) {
        opening ??= chunk[0];
        for (const { id, payload } of frames.push(chunk)) {
          this.hold(socket, payload.length);
          let ping = false;
          // The call waits as it came, and is decoded only when its turn comes.
          const number = await this.entrance.pass(() => {
            if (socket.destroyed) return undefined;
            const events = decodeRequest(payload, first);
            ping = !events;
            return events && reader.read(events);
          });
          if (!ping && !(number && (await this.entrance.confirmed(number)))) return;
          await new Promise((done) => stream.write(encodeFrame({ id, payload: encodeReply(first, ping) }), done));
          first = false;
        }
        this.hold(socket, frames.held);
        silence.refresh();
      }
    } catch (error) {
      const mismatch = first && error instanceof BadMessage && OPENINGS.get(opening);
      throw mismatch ? new BadMessage(mismatch) : error;
    } finally {
      clearTimeout(silence);
    }
  }

  private hold(socket: Socket, bytes: number): void {
    const more = bytes - (this.held.get(socket) ?? 0);
    const limit = MESSAGES_HELD * this.options.maxFrame;
    if (this.heldInAll + more > limit) throw new BadMessage(`the messages that wait are over ${formatSize(limit)}`);
    this.heldInAll += more;
    this.held.set(socket, bytes);
  }
}

/** Undefined if the sender only went away. */
function explained(error: unknown): string | undefined {
  const code = errorCode(error) ?? '';
  if (code.startsWith('Z_')) return 'it does not compress as --compression says';
  if (code.startsWith('ERR_SSL_')) return `${connectionProblem(error)}. Check its ssl settings, and --compression.`;
  if (!(error instanceof BadMessage)) return undefined;
  return /over \d.*B$/.test(error.message)
    ? `${error.message}. Raise --max-frame, or lower the sender's batch size.`
    : error.message;
}
