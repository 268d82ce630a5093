import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { reason, Trouble } from '../../../../base/errors.ts';
import type { Report } from '../../../../base/report.ts';
import { isAbsence, look } from '../../../../input/finding/disk-file.ts';
import { unrotated } from '../../../../input/finding/rotated-names.ts';
import { CHUNK } from '../../chunk-reader.ts';
import type { Content } from '../../content.ts';
import type { NewFile } from '../rotation/copies.ts';

const NEWLINE = 0x0a;

interface Entry {
  inode: string;
  pos: number;
  file: string;
}

/** How far Flume's Taildir source had read a file, or undefined if it did not know the file. */
export type FlumePositions = (file: NewFile) => Promise<number | undefined>;

export function readFlumePositions(path: string, report: Report): FlumePositions {
  const entries = entriesIn(path, report);
  const savedAt = look(path)?.mtime ?? 0;
  return async ({ key, path: present, size, mtime, content }) => {
    const [, inode, birth] = key.split(':');
    const born = Number(birth) / 1e6;
    // Inodes are used again, so under another name only a file that was there before Flume's last save is the same.
    const same = ({ file }: Entry) => born <= savedAt && (file === present || born > 0);
    const entry = entries.filter((each) => each.inode === inode).find(same);
    if (!entry || entry.pos === 0) return entry?.pos;
    if (entry.pos <= size && (await content.read(entry.pos - 1, 1))[0] === NEWLINE) return entry.pos;
    // Taildir sends half a line when it closes an idle file. A file that was truncated and has grown again looks the same.
    if (entry.pos <= size && (mtime <= savedAt || !wasCopiedSince(present, savedAt))) {
      report.warn(`Flume stopped inside a line of ${present}, at byte ${entry.pos}; that line is sent again, whole`);
      return startOfLine(content, entry.pos);
    }
    report.warn(`${present} has changed since Flume read ${entry.pos} bytes of it, and is read from its start`);
    return 0;
  };
}

/** Whether a rotated file beside a log is newer than a time, as the copy of a `copytruncate` would be. */
function wasCopiedSince(log: string, time: number): boolean {
  const others = readdirSync(dirname(log)).map((name) => join(dirname(log), name));
  return others.some((path) => path !== log && unrotated(path) === log && (look(path)?.ctime ?? 0) >= Math.floor(time));
}

async function startOfLine(content: Content, inside: number): Promise<number> {
  for (let end = inside; end > 0; end -= CHUNK) {
    const start = Math.max(0, end - CHUNK);
    const newline = (await content.read(start, end - start)).lastIndexOf(NEWLINE);
    if (newline >= 0) return start + newline + 1;
  }
  return 0;
}

function entriesIn(path: string, report: Report): Entry[] {
  try {
    const text = readFileSync(path, 'utf8').trim();
    if (text === '')
      report.warn(`${path} is empty, as Taildir leaves it when no file matches; no position is taken over`);
    // An inode can be too large for a number.
    const entries: Entry[] = JSON.parse((text || '[]').replace(/("inode"\s*:\s*)(-?\d+)/g, '$1"$2"'));
    if (!entries.every(({ inode, pos }) => inode && Number.isSafeInteger(pos) && pos >= 0)) throw new TypeError();
    return entries.map((entry) => ({ ...entry, inode: String(BigInt.asUintN(64, BigInt(entry.inode))) }));
  } catch (error) {
    if (isAbsence(error)) {
      report.warn(`there is no ${path}, so no position is taken over from Flume`);
      return [];
    }
    const why =
      error instanceof SyntaxError || error instanceof TypeError ? "it is not Taildir's position file" : reason(error);
    throw new Trouble(`--flume-positions ${path}: ${why}. Mend it, or leave the flag out to read every file again.`);
  }
}
