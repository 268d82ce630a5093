import { connect, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { formatDuration, MiB } from '../../base/units.ts';
import type { Address } from '../listening/address.ts';
import { BadMessage } from './binary.ts';
import { encodeFrame, FrameReader } from './frames.ts';
import { clientStream, type Layers } from './layers.ts';
import { decodeReply, encodeRequest } from './protocol.ts';

export interface LinkOptions extends Layers {
  /** Milliseconds for one call, connecting included. */
  timeout: number;
}

/** One connection to an Avro source. Once a call has thrown, it is of no more use. */
export class AvroLink {
  private readonly socket: Socket;
  private readonly stream: Duplex;
  private readonly chunks: AsyncIterator<Buffer>;
  private readonly frames = new FrameReader(MiB);
  private calls = 0;

  constructor(
    address: Address,
    private readonly options: LinkOptions,
  ) {
    this.socket = connect(address);
    this.stream = clientStream(this.socket, address.host, options);
    this.chunks = this.stream[Symbol.asyncIterator]();
  }

  get closed(): boolean {
    return this.socket.destroyed || this.stream.destroyed;
  }

  /** Resolves with the status. Calls must not overlap. */
  async append(events: readonly Buffer[]): Promise<string> {
    const { timeout } = this.options;
    const id = ++this.calls % 2 ** 31;
    const first = this.calls === 1;
    const timer = setTimeout(() => this.stream.destroy(new Error(`no answer in ${formatDuration(timeout)}`)), timeout);
    try {
      this.stream.write(encodeFrame({ id, payload: encodeRequest(events, first) }));
      for (;;) {
        const { done, value } = await this.chunks.next();
        if (done)
          throw new Error(`it closed the connection${first ? '; if this lasts, check --tls and --compression' : ''}`);
        const [frame, extra] = [...this.frames.push(value)];
        if (!frame) continue;
        if (frame.id !== id || extra) throw new BadMessage('it answers a call that we did not make');
        return decodeReply(frame.payload, first);
      }
    } catch (error) {
      this.close();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  close(): void {
    this.stream.destroy();
    this.socket.destroy();
  }
}
