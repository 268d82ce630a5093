import { readFileSync } from 'node:fs';
import { reason, Trouble } from '../../../../base/errors.ts';
import type { Report } from '../../../../base/report.ts';
import { isAbsence, look } from '../../../../input/finding/disk-file.ts';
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
  return async ({ key, path: present, size, content }) => {
    const [, inode, birth] = key.split(':');
    const born = Number(birth) / 1e6;
    // Inodes are used again, so under another name only a file that was there before Flume's last save is the same.
    const same = ({ file }: Entry) => born <= savedAt && (file === present || born > 0);
    const entry = entries.filter((each) => each.inode === inode).find(same);
    if (!entry || entry.pos === 0) return entry?.pos;
    if (entry.pos <= size && (await content.read(entry.pos - 1, 1))[0] === NEWLINE) return entry.pos;
    report.warn(`${present} has changed since Flume read ${entry.pos} bytes of it, and is read from its start`);
    return 0;
  };
}

function entriesIn(path: string, report: Report): Entry[] {
  try {
    // An inode can be too large for a number.
    const entries: Entry[] = JSON.parse(readFileSync(path, 'utf8').replace(/("inode"\s*:\s*)(-?\d+)/g, '$1"$2"'));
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
