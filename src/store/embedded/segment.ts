import { open, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { makeFolder, syncFolder } from '../../base/disk/durable.ts';
import { errorCode, reason, Trouble } from '../../base/errors.ts';
import type { Report } from '../../base/report.ts';
import { LogRecord } from '../../records/record.ts';
import type { NewRows } from '../store.ts';
import { type Key, keyReader } from './key.ts';
import {
  arrivalAt,
  checksumOf,
  fileName,
  HOUR,
  isSound,
  nonce,
  type Partition,
  type StoreFile,
  TEMPORARY,
} from './layout.ts';
import { parseRows, type Row, TAB, ZERO } from './lines.ts';

/** JSON allows a tab or a return between tokens. In a segment, each is a control character that JSON never has. */
const STAND_INS = [
  [TAB, 0x01],
  [0x0d, 0x02],
] as const;

function swapped(bytes: Buffer, from: number, to: number): Buffer {
  return bytes.includes(from) ? Buffer.from(bytes.map((byte) => (byte === from ? to : byte))) : bytes;
}

/** The most that a row's four numbers take, with their tabs. */
const HEAD_ROOM = 64;

/** The rows of one hour, on their way to a file. */
export class Segment {
  rows = 0;
  first = Number.POSITIVE_INFINITY;
  last = 0;
  private length = 0;
  private room: Buffer;

  constructor(expected: number) {
    this.room = Buffer.allocUnsafe(expected);
  }

  get bytes(): Buffer {
    return this.room.subarray(0, this.length);
  }

  add(time: number, { stream, position, digest }: Key, record: Uint8Array): void {
    const needed = this.length + HEAD_ROOM + record.length;
    if (needed > this.room.length) {
      const { bytes } = this;
      this.room = Buffer.allocUnsafe(2 * needed);
      this.room.set(bytes);
    }
    this.column(time);
    this.column(stream);
    this.column(position);
    this.column(digest);
    this.room.set(record, this.length);
    this.length += record.length;
    this.rows++;
    this.first = Math.min(this.first, time);
    this.last = Math.max(this.last, time);
  }

  /** Writing the digits here measured faster than making strings of the numbers. */
  private column(number: number): void {
    const high = Math.floor(number / 1e8);
    if (high > 0) this.digits(high, 1);
    this.digits(number - high * 1e8, high > 0 ? 8 : 1);
    this.room[this.length++] = TAB;
  }

  private digits(number: number, least: number): void {
    let width = least;
    for (let limit = least === 1 ? 10 : 1e8; number >= limit; limit *= 10) width++;
    for (let at = width - 1, rest = number | 0; at >= 0; at--, rest = (rest / 10) | 0)
      this.room[this.length + at] = ZERO + (rest % 10);
    this.length += width;
  }
}

export function segmentsOf(all: readonly NewRows[]): Segment[] {
  const byHour = new Map<number, Segment>();
  // The first hour usually gets every row.
  const size = all.reduce((sum, { batch }) => sum + batch.bytes.length + HEAD_ROOM * batch.count, 0);
  for (const rows of all) {
    const { buffer, byteOffset } = STAND_INS.reduce(
      (from, [real, standIn]) => swapped(from, real, standIn),
      rows.batch.bytes,
    );
    const keyOf = keyReader(rows);
    for (const record = new LogRecord(rows.batch); record.next(); ) {
      const time = rows.times[record.number]!;
      const hour = Math.floor(time / HOUR);
      if (!byHour.has(hour)) byHour.set(hour, new Segment(byHour.size === 0 ? size : 0));
      const line = new Uint8Array(buffer, byteOffset + record.start, record.end - record.start);
      byHour.get(hour)!.add(time, keyOf(record), line);
    }
  }
  return [...byHour.values()];
}

/** Adds a segment so that it is either there, whole and durable, or not seen at all. */
export async function writeSegment(partition: Partition, segment: Segment, tries = 3): Promise<void> {
  const { path } = partition;
  const { bytes, rows, first, last } = segment;
  const temporary = join(path, TEMPORARY + nonce());
  try {
    await makeFolder(path);
    const file = await open(temporary, 'wx');
    try {
      await file.writeFile(bytes);
      await file.datasync();
    } finally {
      await file.close();
    }
    const summary = { first, last, rows, raw: bytes.length, checksum: await checksumOf([bytes]) };
    await rename(temporary, join(path, fileName({ ...summary, kind: 'segment', arrival: arrivalAt(Date.now()) })));
    await syncFolder(path);
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => {});
    // A drop, or another writer's retention, has just taken the folder away.
    if (errorCode(error) === 'ENOENT' && tries > 1) return writeSegment(partition, segment, tries - 1);
    throw new Trouble(`cannot write in ${path}: ${reason(error)}. Mend that and run again.`);
  }
}

/** In the order of their arrival; none if the file is damaged. */
export async function readSegment(file: StoreFile, report: Report): Promise<Row[]> {
  let bytes: Buffer = Buffer.alloc(0);
  const read = async () => {
    bytes = await readFile(file.path);
    return [bytes];
  };
  if (!(await isSound(file, report, read))) return [];
  return parseRows(STAND_INS.reduce((from, [real, standIn]) => swapped(from, standIn, real), bytes));
}
