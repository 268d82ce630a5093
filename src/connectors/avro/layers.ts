// What lies between a socket and the frames: TLS and compression, neither of which is negotiated.
import { isIP, type Socket } from 'node:net';
import { Duplex } from 'node:stream';
import { connect, createServer, type SecureContextOptions } from 'node:tls';
import { constants, createDeflate, createInflate } from 'node:zlib';
import { KiB } from '../../base/units.ts';
import type { COMPRESSIONS } from './protocol.ts';

export interface Layers {
  /** Flume 1.11 compresses what TLS has encrypted. Up to 1.9 it was the other way round. */
  compression: (typeof COMPRESSIONS)[number];
  tls: SecureContextOptions | undefined;
}

/** An error reaches whoever is reading. With nobody reading, it must not end the process. */
function ignore(): void {}

/** One zlib stream in each direction. What has come before the other side closes can still be read. */
function deflated(below: Duplex): Duplex {
  const inflate = createInflate({ finishFlush: constants.Z_SYNC_FLUSH, chunkSize: 64 * KiB });
  const deflate = createDeflate({ flush: constants.Z_SYNC_FLUSH, level: 3 });
  const above = new Duplex({
    read: () => inflate.resume(),
    write: (chunk, _, done) => deflate.write(chunk, () => done()),
    destroy(error, done) {
      for (const stream of [below, inflate, deflate]) stream.destroy();
      done(error);
    },
  });
  deflate.pipe(below).pipe(inflate);
  inflate.on('data', (chunk) => above.push(chunk) || inflate.pause()).on('end', () => above.push(null));
  for (const stream of [below, inflate, deflate]) stream.on('error', (error) => above.destroy(error));
  below.on('close', () => {
    deflate.unpipe().resume();
    inflate.end();
  });
  return above.on('error', ignore);
}

function beneathTls(socket: Socket, { compression }: Layers): Duplex {
  socket.setNoDelay().setKeepAlive(true, 60_000).on('error', ignore);
  return compression === 'deflate' ? deflated(socket) : socket;
}

function aboveTls(stream: Duplex, { compression }: Layers): Duplex {
  stream.on('error', ignore);
  return compression === 'deflate-in-tls' ? deflated(stream) : stream;
}

export function clientStream(socket: Socket, host: string, layers: Layers): Duplex {
  const wire = beneathTls(socket, layers);
  const named = isIP(host) ? { host } : { servername: host };
  return aboveTls(layers.tls ? connect({ socket: wire, ...named, ...layers.tls }) : wire, layers);
}

export async function serverStream(socket: Socket, layers: Layers): Promise<Duplex> {
  const wire = beneathTls(socket, layers);
  const { tls } = layers;
  if (!tls) return aboveTls(wire, layers);
  // Only a TLS server checks a client's certificate. This one never listens: it is handed its one connection.
  const secure = await new Promise<Duplex>((resolve, reject) => {
    wire.on('error', reject);
    createServer({ ...tls, requestCert: !!tls.ca }, resolve)
      .on('tlsClientError', reject)
      .emit('connection', wire);
  });
  return aboveTls(secure, layers);
}
