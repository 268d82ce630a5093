// Kafka's record batch, format 2.
import { crc32c } from '../../../records/kernels/checksums.ts';
import { frameRecords, type Records, startOf } from '../../../records/kernels/kafka-records.ts';
import type { Packer } from '../packers.ts';

const HEADER = 61;
const CRC_AT = 17;
/** The most that a record's framing adds to its bytes. */
export const RECORD_OVERHEAD = 16;

/** No less than the records take in a batch. */
export const sizeOf = (records: Records): number =>
  startOf(records, records.to) - startOf(records, records.from) + RECORD_OVERHEAD * (records.to - records.from);

export const batchSizeOf = (all: readonly Records[]): number =>
  all.reduce((size, records) => size + sizeOf(records), HEADER);

/** Encodes one batch at the start of `out`, which has `batchSizeOf` bytes of room. */
export async function encodeBatch(all: readonly Records[], out: Buffer, packer: Packer | undefined): Promise<Buffer> {
  let end = HEADER;
  let count = 0;
  for (const records of all) {
    end = frameRecords(records, count, out, end);
    count += records.to - records.from;
  }
  const packed = await packer?.pack(out.subarray(HEADER, end));
  const batch = packed ? Buffer.concat([out.subarray(0, HEADER), packed]) : out.subarray(0, end);
  const now = BigInt(Date.now());
  batch.fill(0, 0, 43).fill(0xff, 43, 57); // no producer id, epoch or sequence
  batch.writeInt32BE(batch.length - 12, 8);
  batch.writeInt32BE(-1, 12); // leader epoch
  batch[16] = 2; // format
  batch.writeInt16BE(packer?.codec ?? 0, 21);
  batch.writeInt32BE(count - 1, 23);
  batch.writeBigInt64BE(now, 27);
  batch.writeBigInt64BE(now, 35);
  batch.writeInt32BE(count, 57);
  batch.writeInt32BE(crc32c(batch.subarray(CRC_AT + 4)), CRC_AT);
  return batch;
}
