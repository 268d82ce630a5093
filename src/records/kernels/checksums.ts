const SLICES = 16;

/** Entry `256 * k + byte` is the CRC of that byte followed by k zeros. */
const TABLE = new Int32Array(256 * SLICES);
for (let byte = 0; byte < 256; byte++) {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0x82f63b78 : 0);
  TABLE[byte] = crc;
}
for (let at = 256; at < TABLE.length; at++) TABLE[at] = (TABLE[at - 256]! >>> 8) ^ TABLE[TABLE[at - 256]! & 0xff]!;

function fold(table: Int32Array, word: number, base: number): number {
  return (
    table[base + 768 + (word & 0xff)]! ^
    table[base + 512 + ((word >>> 8) & 0xff)]! ^
    table[base + 256 + ((word >>> 16) & 0xff)]! ^
    table[base + (word >>> 24)]!
  );
}

/** CRC-32C, sixteen bytes a step, as a signed integer. */
export function crc32c(bytes: Uint8Array): number {
  const table = TABLE;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let crc = -1;
  let at = 0;
  for (const last = bytes.length - SLICES; at <= last; at += SLICES) {
    crc =
      fold(table, view.getInt32(at + 12, true), 0) ^
      fold(table, view.getInt32(at + 8, true), 1024) ^
      fold(table, view.getInt32(at + 4, true), 2048) ^
      fold(table, view.getInt32(at, true) ^ crc, 3072);
  }
  for (; at < bytes.length; at++) crc = (crc >>> 8) ^ table[(crc ^ bytes[at]!) & 0xff]!;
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
