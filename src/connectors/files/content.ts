import { closeSync, constants, fstatSync, openSync, readlinkSync, readSync } from 'node:fs';
import { reason } from '../../base/errors.ts';
import { KiB } from '../../base/units.ts';
import { type DiskFile, describe, isAbsence, look } from '../../input/finding/disk-file.ts';
import { decompress, isCompressed, MAGIC_SIZE } from '../../reading/decode/compression.ts';
import { isGzip } from '../../reading/decode/gzip.ts';
import { claimedZstdSize } from '../../reading/decode/zstd.ts';

/** An open file's text, by offset. In a compressed file offsets count unpacked bytes, and going back starts again. */
export class Content {
  readonly packed: boolean;
  /** Why a compressed file ended early, once a read has come that far. */
  broken: string | undefined;
  private readonly magic: Buffer;
  private inflated: { chunks: AsyncGenerator<Buffer>; start: number; window: Buffer } | undefined;

  private constructor(
    private readonly fd: number,
    private readonly path: string,
  ) {
    this.magic = this.raw(0, MAGIC_SIZE);
    this.packed = isCompressed(this.magic);
  }

  /** Undefined if the path no longer leads to this file. */
  static open({ path, key }: Pick<DiskFile, 'path' | 'key'>): Content | undefined {
    let fd: number | undefined;
    try {
      fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
      if (describe(path, fstatSync(fd, { bigint: true })).key !== key) return undefined;
      const content = new Content(fd, path);
      fd = undefined;
      return content;
    } catch (error) {
      if (isAbsence(error)) return undefined;
      throw error;
    } finally {
      if (fd !== undefined) closeSync(fd);
    }
  }

  stat(): DiskFile {
    return describe(this.path, fstatSync(this.fd, { bigint: true }));
  }

  /** Where the file has been moved to, on a system that can tell. */
  whereabouts(): DiskFile | undefined {
    try {
      return look(readlinkSync(`/proc/self/fd/${this.fd}`));
    } catch {
      return undefined;
    }
  }

  /**
   * The size of the text, as far as a compressed file claims one. For gzip that is modulo 4 GiB, and of the last member
   * alone. For zstd it is of the first frame.
   */
  claimedSize(): number {
    const { size } = this.stat();
    if (this.packed && !isGzip(this.magic)) return claimedZstdSize(this.raw(0, 18)) ?? size;
    const trailer = this.packed && size >= 18 ? this.raw(size - 4, 4) : undefined;
    return trailer?.length === 4 ? trailer.readUInt32LE() : size;
  }

  /** Fewer bytes than asked for mean the end. They may be put into `room`. */
  async read(offset: number, length: number, room?: Buffer): Promise<Buffer> {
    if (!this.packed) return this.raw(offset, length, room);
    if (!this.inflated || offset < this.inflated.start) {
      this.rest();
      this.broken = undefined;
      this.inflated = { chunks: decompress(this.magic, this.rawChunks()), start: 0, window: Buffer.alloc(0) };
    }
    const { inflated } = this;
    const parts = [inflated.window];
    for (let end = inflated.start + inflated.window.length; end < offset + length; ) {
      const next = await inflated.chunks.next().catch((error) => {
        this.broken = reason(error);
      });
      if (!next || next.done) break;
      if (end <= offset) [parts.length, inflated.start] = [0, end];
      parts.push(next.value);
      end += next.value.length;
    }
    const all = parts.length > 1 ? Buffer.concat(parts) : parts[0]!;
    const skipped = Math.min(all.length, offset - inflated.start);
    inflated.window = all.subarray(skipped);
    inflated.start += skipped;
    return inflated.window.subarray(0, length);
  }

  /** Frees what unpacking needs. The next read starts again, and so sees what was added meanwhile. */
  rest(): void {
    void this.inflated?.chunks.return(undefined);
    this.inflated = undefined;
  }

  close(): void {
    this.rest();
    closeSync(this.fd);
  }

  private raw(offset: number, length: number, room?: Buffer): Buffer {
    const bytes = room && room.length >= length ? room : Buffer.allocUnsafe(length);
    return bytes.subarray(0, readSync(this.fd, bytes, 0, length, offset));
  }

  private *rawChunks(): Iterable<Buffer> {
    for (let offset = 0, chunk = this.raw(0, 4 * KiB); chunk.length > 0; chunk = this.raw(offset, 64 * KiB)) {
      offset += chunk.length;
      yield chunk;
    }
  }
}
