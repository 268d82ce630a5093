import { open, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { makeFolder, syncFolder } from '../../base/durable.ts';
import { reason, Trouble } from '../../base/errors.ts';
import type { Report } from '../../base/report.ts';
import { LogRecord } from '../../pipe/record.ts';
import { identityOf } from '../row.ts';
import type { NewRows } from '../store.ts';
import { compactKey } from './key.ts';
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
import { parseRows, type Row } from './lines.ts';

/** JSON allows a tab or a return between tokens. In a segment, each is a control character that JSON never has. */
const STAND_INS = [
  [0x09, 0x01],
  [0x0d, 0x02],
] as const;

function swapped(bytes: Buffer, from: number, to: number): Buffer {
  return bytes.includes(from) ? Buffer.from(bytes.map((byte) => (byte === from ? to : byte))) : bytes;
}

/** The rows of one hour, as lines of one character a byte. */
export interface Segment {
  lines: string[];
  first: number;
  last: number;
}

export function segmentsOf(all: readonly NewRows[]): Segment[] {
  const byHour = new Map<number, Segment>();
  for (const rows of all) {
    const { batch, times } = rows;
    const bytes = STAND_INS.reduce((from, [real, standIn]) => swapped(from, real, standIn), batch.bytes);
    const text = bytes === batch.bytes ? batch.text : bytes.toString('latin1');
    for (const record = new LogRecord(batch); record.next(); ) {
      const time = times[record.number]!;
      const hour = Math.floor(time / HOUR);
      let segment = byHour.get(hour);
      if (!segment) {
        segment = { lines: [], first: time, last: time };
        byHour.set(hour, segment);
      }
      const { stream, position, digest } = compactKey(...identityOf(record, rows));
      segment.lines.push(`${time}\t${stream}\t${position}\t${digest}\t${text.slice(record.start, record.end)}`);
      segment.first = Math.min(segment.first, time);
      segment.last = Math.max(segment.last, time);
    }
  }
  return [...byHour.values()];
}

/** Adds a segment so that it is either there, whole and durable, or not seen at all. */
export async function writeSegment({ path }: Partition, { lines, first, last }: Segment): Promise<void> {
  const bytes = Buffer.from(lines.join(''), 'latin1');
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
    const summary = { first, last, rows: lines.length, raw: bytes.length, checksum: await checksumOf([bytes]) };
    await rename(temporary, join(path, fileName({ ...summary, kind: 'segment', arrival: arrivalAt(Date.now()) })));
    await syncFolder(path);
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => {});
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
