// The part of Avro's binary encoding that Flume uses. Avro libraries believe any count that they read, which a
// listener cannot afford.

/** What the other side sent is not the protocol, or is past a limit. */
export class BadMessage extends Error {}

/** Reads values in turn. Nothing is allocated for a size or a count that the bytes do not bear out. */
export class Decoder {
  private at = 0;

  constructor(private readonly source: Buffer) {}

  get finished(): boolean {
    return this.at === this.source.length;
  }

  long(): number {
    let value = 0;
    for (let scale = 1; scale < 2 ** 49; scale *= 128) {
      const byte = this.source[this.at++];
      if (byte === undefined) throw new BadMessage('a message ends too soon');
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value % 2 === 0 ? value / 2 : -(value + 1) / 2;
    }
    throw new BadMessage('a number is too large');
  }

  fixed(size: number): Buffer {
    const start = this.skip(size);
    return this.source.subarray(start, this.at);
  }

  bytes(): Buffer {
    return this.fixed(this.long());
  }

  string(): string {
    const start = this.skip(this.long());
    return this.source.toString('utf8', start, this.at);
  }

  /** A union of null and one other type. */
  optional(read: () => unknown): void {
    if (this.long() !== 0) read();
  }

  /** An array, or a map's entries. */
  items<Item>(what: string, most: number, read: () => Item): Item[] {
    const items: Item[] = [];
    for (let count = this.long(); count !== 0; count = this.long()) {
      if (count < 0) this.long(); // the size of the block
      const total = items.length + Math.abs(count);
      if (total > most) throw new BadMessage(`a message has over ${most} ${what}`);
      while (items.length < total) items.push(read());
    }
    return items;
  }

  private skip(size: number): number {
    if (size < 0 || size > this.source.length - this.at) throw new BadMessage('a message ends too soon');
    this.at += size;
    return this.at - size;
  }
}

/** Writes counts, texts and bytes in turn. A Buffer goes in as it is; a string is led by its size. */
export function encode(parts: readonly (number | string | Buffer)[]): Buffer {
  let room = 0;
  for (const part of parts) room += typeof part === 'number' ? 5 : 5 + Buffer.byteLength(part);
  const out = Buffer.allocUnsafe(room);
  let at = 0;
  const count = (value: number) => {
    let rest = 2 * value;
    for (; rest > 0x7f; rest >>>= 7) out[at++] = (rest & 0x7f) | 0x80;
    out[at++] = rest;
  };
  for (const part of parts) {
    if (typeof part === 'number') count(part);
    else if (typeof part === 'string') {
      count(Buffer.byteLength(part));
      at += out.write(part, at);
    } else at += part.copy(out, at);
  }
  return out.subarray(0, at);
}
