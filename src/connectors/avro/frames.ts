import { formatSize } from '../../base/units.ts';
import { BadMessage } from './binary.ts';

const MAX_PIECES = 1_000_000;

export interface Frame {
  id: number;
  payload: Buffer;
}

/** Avro's framing over Netty: a call's id, a count of pieces, and each piece led by its size. */
export class FrameReader {
  /** The payload so far is the first `size` bytes. It grows with what has come, never with what is claimed. */
  private room = Buffer.alloc(0);
  private size = 0;
  private id = 0;
  private piecesLeft = 0;
  private bytesLeft = 0;
  private expecting: 'id' | 'count' | 'size' = 'id';
  private word = 0;
  private wordBytes = 0;

  constructor(private readonly limit: number) {}

  get held(): number {
    return this.size;
  }

  *push(chunk: Buffer): Generator<Frame> {
    for (let at = 0; at < chunk.length; ) {
      if (this.bytesLeft > 0) at += this.keep(chunk.subarray(at, at + this.bytesLeft));
      else {
        this.word = this.word * 256 + chunk[at++]!;
        if (++this.wordBytes < 4) continue;
        this.takeWord();
      }
      if (this.expecting !== 'size' || this.piecesLeft > 0 || this.bytesLeft > 0) continue;
      const payload = this.room.subarray(0, this.size);
      [this.room, this.size, this.expecting] = [Buffer.alloc(0), 0, 'id'];
      yield { id: this.id, payload };
    }
  }

  private takeWord(): void {
    const { word } = this;
    this.word = this.wordBytes = 0;
    if (this.expecting === 'id') {
      [this.id, this.expecting] = [word, 'count'];
    } else if (this.expecting === 'count') {
      if (word > MAX_PIECES) throw new BadMessage('it does not speak Avro RPC');
      [this.piecesLeft, this.expecting] = [word, 'size'];
    } else {
      if (this.size + word > this.limit) throw new BadMessage(`a message is over ${formatSize(this.limit)}`);
      this.piecesLeft--;
      this.bytesLeft = word;
    }
  }

  private keep(bytes: Buffer): number {
    const needed = this.size + bytes.length;
    if (needed > this.room.length) {
      const larger = Buffer.allocUnsafe(Math.min(this.limit, 2 * needed));
      this.room.copy(larger, 0, 0, this.size);
      this.room = larger;
    }
    this.size += bytes.copy(this.room, this.size);
    this.bytesLeft -= bytes.length;
    return bytes.length;
  }
}

export function encodeFrame({ id, payload }: Frame): Buffer {
  const head = Buffer.allocUnsafe(12);
  head.writeUInt32BE(id);
  head.writeUInt32BE(1, 4);
  head.writeUInt32BE(payload.length, 8);
  return Buffer.concat([head, payload]);
}
