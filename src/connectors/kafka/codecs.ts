// Reading what other producers have compressed.
import { gunzipSync } from 'node:zlib';
import { Decompress } from 'fzstd';
import { CompressionCodecs, CompressionTypes } from 'kafkajs';
import { decompressBound as lz4Bound, decompress as unpackLz4 } from 'lz4js';
import { uncompress as unpackSnappy } from 'snappyjs';
import { reason, Trouble } from '../../base/errors.ts';
import { formatSize, MiB } from '../../base/units.ts';
import { JAVA_SNAPPY } from './packers.ts';

const MAX_UNPACKED = 256 * MiB;

function within(size: number): number {
  if (size > MAX_UNPACKED) throw new Error(`it holds over ${formatSize(MAX_UNPACKED)}`);
  return size;
}

function snappy(packed: Buffer): Buffer {
  if (!JAVA_SNAPPY.equals(packed.subarray(0, 8))) return unpackSnappy(packed, MAX_UNPACKED);
  const blocks = [];
  for (let at = 16, size = 0; at < packed.length; ) {
    const end = at + 4 + packed.readUInt32BE(at);
    const block = unpackSnappy(packed.subarray(at + 4, end), MAX_UNPACKED);
    size = within(size + block.length);
    blocks.push(block);
    at = end;
  }
  return Buffer.concat(blocks);
}

function lz4(packed: Buffer): Buffer {
  return Buffer.from(unpackLz4(packed, within(Number(lz4Bound(packed)))));
}

function zstd(packed: Buffer): Buffer {
  const blocks: Buffer[] = [];
  let size = 0;
  new Decompress((block) => {
    size = within(size + block.length);
    blocks.push(Buffer.from(block));
  }).push(packed, true);
  return Buffer.concat(blocks);
}

const gzip = (packed: Buffer): Buffer => gunzipSync(packed, { maxOutputLength: MAX_UNPACKED });

/** Teaches kafkajs to read every codec. Only its consumer uses them: our producer packs its own batches. */
export function registerCodecs(): void {
  const { GZIP, Snappy, LZ4, ZSTD } = CompressionTypes;
  for (const [type, unpack] of [
    [GZIP, gzip],
    [Snappy, snappy],
    [LZ4, lz4],
    [ZSTD, zstd],
  ] as const) {
    CompressionCodecs[type] = () => ({
      decompress(packed: Buffer) {
        try {
          return unpack(packed);
        } catch (error) {
          throw new Trouble(`cannot unpack a ${CompressionTypes[type]} batch from Kafka: ${reason(error)}`);
        }
      },
    });
  }
}
