import { createSocket, type Socket } from 'node:dgram';
import { readFileSync } from 'node:fs';
import { setImmediate as breathe } from 'node:timers/promises';
import { reason } from '../../base/errors.ts';
import type { Report } from '../../base/report.ts';
import { plural } from '../../base/text.ts';
import { MiB } from '../../base/units.ts';
import { Batch } from '../../records/batch.ts';
import { type Address, listening, peerName } from '../listening/address.ts';
import type { Entrance } from '../listening/entrance.ts';
import { type Frame, withoutEnding } from './frames.ts';
import type { RecordMaker } from './records.ts';

const MAX_WAITING = 32 * MiB;
/** About what a waiting message costs beside its bytes. */
const OVERHEAD = 256;
const MESSAGES_IN_BATCH = 2000;
const TELL_MS = 10_000;

/** Takes a message from each datagram. UDP cannot make a sender wait, so what finds no room is dropped, and counted. */
export class UdpListener {
  private socket: Socket | undefined;
  private readonly waiting: { peer: string; bytes: Buffer }[] = [];
  private size = 0;
  private passing: Promise<void> | undefined;
  private timer: NodeJS.Timeout | undefined;
  private readonly dropped = { here: 0, bySystem: 0, told: 0 };

  constructor(
    private readonly entrance: Entrance,
    private readonly maker: RecordMaker,
    private readonly report: Report,
  ) {}

  /** Gives the port. */
  async listen(address: Address): Promise<number> {
    const socket = createSocket({ type: address.host.includes(':') ? 'udp6' : 'udp4', recvBufferSize: 4 * MiB });
    this.socket = socket.on('message', (bytes, from) => this.take(withoutEnding(bytes), peerName(from.address)));
    const bound = listening(socket, address);
    socket.bind(address.port, address.host);
    await bound;
    socket.on('error', (error) => this.report.warnOnce(`cannot read a datagram: ${reason(error)}`));
    this.timer = setInterval(() => this.tellDrops(), TELL_MS).unref();
    return socket.address().port;
  }

  /** Passes on what has arrived. */
  async drain(): Promise<void> {
    for (const end = performance.now() + 1000; this.socket && performance.now() < end; await breathe())
      if (!systemCounts(this.socket)?.unread) break;
    this.close();
    await this.passing;
  }

  close(): void {
    clearInterval(this.timer);
    if (this.timer) this.tellDrops();
    this.socket?.close();
    this.socket = this.timer = undefined;
  }

  private take(bytes: Buffer, peer: string): void {
    if (bytes.length === 0) return;
    if (this.size > MAX_WAITING) {
      this.dropped.here++;
      return;
    }
    this.waiting.push({ peer, bytes });
    this.size += bytes.length + OVERHEAD;
    this.passing ??= this.pass();
  }

  private async pass(): Promise<void> {
    // Those that arrive together go together.
    do await breathe();
    while ((await this.entrance.pass(() => this.batch())) && this.waiting.length > 0);
    this.passing = undefined;
  }

  private batch(): Batch {
    const byPeer = new Map<string, Frame[]>();
    for (const { peer, bytes } of this.waiting.splice(0, MESSAGES_IN_BATCH)) {
      this.size -= bytes.length + OVERHEAD;
      if (!byPeer.get(peer)?.push({ bytes })) byPeer.set(peer, [{ bytes }]);
    }
    return Batch.concat([...byPeer].map(([peer, frames]) => this.maker.make(frames, this.maker.label(peer))));
  }

  private tellDrops(): void {
    const { dropped, report } = this;
    dropped.bySystem = systemCounts(this.socket!)?.drops ?? dropped.bySystem;
    const total = dropped.here + dropped.bySystem;
    if (total === dropped.told) return;
    report.count('dropped', total - dropped.told);
    dropped.told = total;
    const advice = dropped.here > 0 ? 'put logkit buffer next' : 'raise net.core.rmem_max';
    report.alert(`${plural(total, 'UDP message')} found no room and went missing. Send by TCP, or ${advice}.`);
  }
}

/** What Linux says of a socket: the bytes that wait in it, and the datagrams that it had no room for. */
function systemCounts(socket: Socket): { unread: number; drops: number } | undefined {
  if (process.platform !== 'linux') return undefined;
  const { family, port } = socket.address();
  const local = `:${port.toString(16).toUpperCase().padStart(4, '0')}`;
  let table: string;
  try {
    table = readFileSync(family === 'IPv6' ? '/proc/net/udp6' : '/proc/net/udp', 'latin1');
  } catch {
    // A service may be shut off from /proc.
    return undefined;
  }
  const row = table
    .split('\n')
    .map((line) => line.trim().split(/ +/))
    .find((columns) => columns[1]?.endsWith(local));
  return row && { unread: Number.parseInt(row[4]!.slice(9), 16), drops: Number(row[12]) };
}
