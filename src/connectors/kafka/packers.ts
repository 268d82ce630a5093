// Compressing the records of a batch. Each library is loaded only if its codec is chosen.
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { KiB } from '../../base/units.ts';

/** In the order of Kafka's numbers for them. */
export const CODECS = ['none', 'gzip', 'snappy', 'lz4', 'zstd'] as const;

export interface Packer {
  /** The codec's number, for the attributes of a batch. */
  readonly codec: number;
  pack(records: Buffer): Promise<Buffer> | Buffer;
}

/** Java's client writes this, two version numbers, and then blocks, each led by its size. */
export const JAVA_SNAPPY = Buffer.from('\x82SNAPPY\0', 'latin1');
/** A frame whose blocks stand alone, which Java's client insists on, and hold up to 256 KiB. */
const LZ4_FRAME = Buffer.from('04224d186050fb', 'hex');
const BLOCK = 128 * KiB;

function blocksOf(bytes: Buffer): Buffer[] {
  return Array.from({ length: Math.ceil(bytes.length / BLOCK) }, (_, at) =>
    bytes.subarray(at * BLOCK, (at + 1) * BLOCK),
  );
}

function uint32(value: number, order: 'BE' | 'LE'): Buffer {
  const bytes = Buffer.allocUnsafe(4);
  bytes[`writeUInt32${order}`](value);
  return bytes;
}

const LOADERS: Record<Exclude<(typeof CODECS)[number], 'none'>, () => Promise<Packer['pack']>> = {
  gzip: async () => (records) => promisify(gzip)(records, { level: 3 }),

  async snappy() {
    const { compress } = (await import('snappyjs')).default;
    return (records) => {
      const blocks = blocksOf(records).map((block) => compress(block));
      const sized = blocks.flatMap((block) => [uint32(block.length, 'BE'), block]);
      return Buffer.concat([JAVA_SNAPPY, uint32(1, 'BE'), uint32(1, 'BE'), ...sized]);
    };
  },

  // The library's own frames have blocks that depend on each other.
  async lz4() {
    const { compressBlock } = (await import('lz4js')).default;
    const seen = new Uint32Array(64 * KiB);
    return (records) => {
      const sized = blocksOf(records).flatMap((block) => {
        const out = Buffer.allocUnsafe(2 * block.length + 16);
        const size = compressBlock(block, out, 0, block.length, seen.fill(0));
        const stored = size === 0 || size >= block.length;
        return stored ? [uint32(2 ** 31 + block.length, 'LE'), block] : [uint32(size, 'LE'), out.subarray(0, size)];
      });
      return Buffer.concat([LZ4_FRAME, ...sized, uint32(0, 'LE')]);
    };
  },

  async zstd() {
    const { init, compress } = await import('@bokuweb/zstd-wasm');
    await init();
    return (records) => Buffer.from(compress(records, 3));
  },
};

export async function loadPacker(name: (typeof CODECS)[number]): Promise<Packer | undefined> {
  return name === 'none' ? undefined : { codec: CODECS.indexOf(name), pack: await LOADERS[name]() };
}
