import type { Report } from '../../base/report.ts';
import { KiB } from '../../base/units.ts';
import type { Batch } from '../../records/batch.ts';
import type { Content } from './content.ts';
import { ANCHOR_BYTES, type Print, printOf } from './fingerprint.ts';
import { LineCutter, type Stretch } from './line-cutter.ts';

/** What is read at once, unless a line is longer. */
export const CHUNK = 256 * KiB;

export interface ReaderOptions {
  encoding: string;
  maxLine: number;
  fileKey: string;
}

/** What a source makes of the bytes that were just read. */
export interface Verdict extends Pick<Stretch, 'label' | 'final'> {
  /** Whether a last line with no end is a whole line, as it is in a file that is finished. */
  whole?: boolean;
}

export interface Chunk {
  batch: Batch;
  /** How many bytes were read, how many are dealt with, and how many of those were a hole. */
  size: number;
  used: number;
  skipped: number;
  atEnd: boolean;
  final: boolean;
  /** The print of the last bytes that are dealt with. */
  anchor: Print;
}

/** Reads the next lines of a file as records, for `tail` and `spool`. Half a line is simply read again. */
export class ChunkReader {
  readonly cutter: LineCutter;
  private readonly room = Buffer.allocUnsafeSlow(CHUNK + ANCHOR_BYTES);

  constructor({ encoding, maxLine }: ReaderOptions, report: Report) {
    this.cutter = new LineCutter(encoding, maxLine, report);
  }

  /** Reads until it has a line or the end. `judge` sees each read before it is cut, and may refuse it with undefined. */
  async read(
    content: Content,
    { file, offset }: Pick<Stretch, 'file' | 'offset'>,
    judge: (bytes: Buffer, atEnd: boolean) => Promise<Verdict | undefined> | Verdict,
  ): Promise<Chunk | undefined> {
    const { newline } = this.cutter;
    const back = Math.min(offset, ANCHOR_BYTES);
    for (let length = CHUNK; ; length *= 4) {
      const all = await content.read(offset - back, back + length, this.room);
      const [before, found] = [all.subarray(0, back), all.subarray(back)];
      const atEnd = found.length < length;
      const verdict = await judge(found, atEnd);
      if (!verdict) return undefined;
      const { label, final, whole } = verdict;
      const lacksEnd = whole && found.length > 0 && !all.subarray(-newline.length).equals(newline);
      const bytes = lacksEnd ? Buffer.concat([found, newline]) : found;
      const cut = this.cutter.cut({ file, label, offset, bytes, before, atEnd, final });
      if (cut.used === 0 && !atEnd) continue;
      const used = Math.min(found.length, cut.used);
      const start = Math.max(0, back + used - ANCHOR_BYTES);
      const anchor = printOf(all.subarray(start, back + used), offset - back + start);
      return { batch: cut.batch, size: found.length, used, skipped: cut.skipped ?? 0, atEnd, final, anchor };
    }
  }
}
