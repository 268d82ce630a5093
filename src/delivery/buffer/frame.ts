import { createHash } from 'node:crypto';

/** A frame starts with 0xff, which UTF-8 never holds, then `LK` and the version of the format. */
const MAGIC = Buffer.from([0xff, 0x4c, 0x4b, 1]);
const HEADER = 16;

/** Gives the bytes of a segment from an offset on; fewer than asked for at its end. */
export type ReadAt = (offset: number, length: number) => Buffer;

const checksum = (records: Buffer) => createHash('sha1').update(records).digest().subarray(0, 8);

/** What goes in front of some records to make them a frame. */
export function headerOf(records: Buffer): Buffer {
  const header = Buffer.concat([MAGIC, Buffer.alloc(4), checksum(records)]);
  header.writeUInt32BE(records.length, MAGIC.length);
  return header;
}

export interface Frame {
  /** `torn` is a write that a crash cut short, which was therefore never confirmed. */
  kind: 'records' | 'torn' | 'damaged';
  bytes: Buffer;
  end: number;
}

/** The frame at an offset, or else all the bytes up to the next good one. */
export function frameAt(read: ReadAt, offset: number, size: number): Frame {
  const bytes = recordsAt(read, offset, size);
  if (bytes) return { kind: 'records', bytes, end: offset + HEADER + bytes.length };
  const rest = read(offset, size - offset);
  const inRest: ReadAt = (at, length) => rest.subarray(at, at + length);
  for (let at = rest.indexOf(MAGIC, 1); at > 0; at = rest.indexOf(MAGIC, at + 1)) {
    if (recordsAt(inRest, at, rest.length)) return { kind: 'damaged', bytes: rest.subarray(0, at), end: offset + at };
  }
  return { kind: isTorn(rest) ? 'torn' : 'damaged', bytes: rest, end: size };
}

function recordsAt(read: ReadAt, offset: number, size: number): Buffer | undefined {
  const header = read(offset, HEADER);
  if (header.length < HEADER || !MAGIC.equals(header.subarray(0, MAGIC.length))) return undefined;
  const length = header.readUInt32BE(MAGIC.length);
  if (offset + HEADER + length > size) return undefined;
  const records = read(offset + HEADER, length);
  return checksum(records).equals(header.subarray(8)) ? records : undefined;
}

/** A last frame whose length alone is wrong still has the right checksum. */
function isTorn(rest: Buffer): boolean {
  if (!MAGIC.subarray(0, rest.length).equals(rest.subarray(0, MAGIC.length))) return false;
  if (rest.length < HEADER) return true;
  const body = rest.subarray(HEADER);
  const short = body.length < rest.readUInt32BE(MAGIC.length);
  return short && !body.includes(0xff) && !checksum(body).equals(rest.subarray(8, HEADER));
}
