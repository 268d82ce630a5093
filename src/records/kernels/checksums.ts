import { CRC_LEAD } from './assembly/layout.ts';
import { machineFor } from './machine.ts';

/** CRC-32C, as a signed integer. */
export function crc32c(bytes: Uint8Array): number {
  const machine = machineFor(CRC_LEAD + bytes.length);
  if (!machine) return crc32cPlainly(bytes);
  machine.bytes.set(bytes, CRC_LEAD);
  return machine.kernels.crc32c(bytes.length);
}

let table: Int32Array | undefined;

export function crc32cPlainly(bytes: Uint8Array): number {
  table ??= Int32Array.from({ length: 256 }, (_, byte) => {
    let crc = byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0x82f63b78 : 0);
    return crc;
  });
  let crc = -1;
  for (let at = 0; at < bytes.length; at++) crc = (crc >>> 8) ^ table[(crc ^ bytes[at]!) & 0xff]!;
  return ~crc;
}

/** The partition that Kafka's Java client gives a key: MurmurHash2 with its seed. */
export function partitionOf(key: Buffer, partitions: number): number {
  const mix = (value: number) => Math.imul(value, 0x5bd1e995);
  const whole = key.length & ~3;
  let hash = 0x9747b28c ^ key.length;
  for (let at = 0; at < whole; at += 4) {
    const word = mix(key.readInt32LE(at));
    hash = mix(hash) ^ mix(word ^ (word >>> 24));
  }
  if (whole < key.length) hash = mix(hash ^ key.readUIntLE(whole, key.length - whole));
  hash = mix(hash ^ (hash >>> 13));
  return ((hash ^ (hash >>> 15)) & 0x7fffffff) % partitions;
}
