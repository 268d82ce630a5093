import type { Report } from '../../../base/report.ts';
import { plural } from '../../../base/text.ts';
import { KiB } from '../../../base/units.ts';
import type { Batch } from '../../../records/batch.ts';
import { originLabel } from '../../../records/kernels/wrap-lines.ts';
import type { Content } from '../content.ts';
import { ANCHOR_BYTES, printOf } from '../fingerprint.ts';
import { LineCutter } from '../line-cutter.ts';
import { type Generation, holds, observe } from './generation.ts';
import type { KnownFiles } from './state/known-files.ts';

/** What one file gets in one turn. */
const CHUNK = 256 * KiB;

export interface ReaderOptions {
  encoding: string;
  maxLine: number;
  fileKey: string;
}

/** Records read from a generation. `take` moves the generation past them, and must come right before they are emitted. */
export interface Reading {
  batch: Batch;
  take(): void;
}

/** Reads the next lines of generations. It keeps nothing between turns: half a line is simply read again. */
export class GenerationReader {
  private readonly cutter: LineCutter;
  private readonly room = Buffer.allocUnsafeSlow(CHUNK + ANCHOR_BYTES);

  constructor(
    private readonly knownFiles: KnownFiles,
    private readonly options: ReaderOptions,
    private readonly report: Report,
  ) {
    this.cutter = new LineCutter(options.encoding, options.maxLine, report);
  }

  /** Undefined if there is no whole line. `finished` says whether to give up waiting for the end of the last. */
  async read(generation: Generation, content: Content, finished: () => boolean): Promise<Reading | undefined> {
    const { file, read: offset } = generation;
    const disk = content.stat();
    const back = Math.min(offset, ANCHOR_BYTES);
    for (let length = CHUNK; ; length *= 4) {
      const all = await content.read(offset - back, back + length, this.room);
      // Checking after the read catches a truncation at any moment before it.
      if (!content.packed && (disk.size < generation.size || !(await holds(content, generation, disk.size)))) {
        generation.doubtedAt = Date.now();
        return undefined;
      }
      observe(generation, disk, content.packed);
      const bytes = all.subarray(back);
      const atEnd = bytes.length < length;
      const final = atEnd && (content.packed && !content.broken ? true : finished());
      generation.size = Math.max(generation.size, offset + bytes.length);
      const named = generation.stream !== '' || final || bytes.length >= 256 || offset > 0 || bytes.includes(10);
      if (named && generation.stream === '') this.knownFiles.name(generation, await content.read(0, 256));
      const label = originLabel(this.options.fileKey, file, generation.stream);
      const { batch, used, skipped } = this.cutter.cut({
        file,
        label,
        offset,
        bytes,
        before: all.subarray(0, back),
        atEnd,
        final,
      });
      if (used === 0 && !atEnd) continue;
      if (atEnd && (used === 0 || used === bytes.length)) this.reachEnd(generation, content, final);
      if (used === 0) return undefined;
      this.noteHole(generation, skipped ?? 0, used === bytes.length && atEnd);
      const start = Math.max(0, back + used - ANCHOR_BYTES);
      const anchor = printOf(all.subarray(start, back + used), offset - back + start);
      const take = () => {
        generation.read = offset + used;
        if (anchor[1] >= generation.anchor[1]) generation.anchor = anchor;
      };
      return { batch, take };
    }
  }

  /** The offset of the last `count` lines of a file, leaving a line with no end to come after them. */
  async startOfLast(count: number, content: Content): Promise<number> {
    const size = content.claimedSize();
    if (content.packed && count === 0) return size;
    for (let span = CHUNK; ; span *= 8) {
      const from = content.packed || span >= size ? 0 : size - span - ((size - span) % 2);
      let starts = from === 0 ? [0] : [];
      for (
        let at = from, bytes = await content.read(at, CHUNK);
        bytes.length > 0;
        bytes = await content.read(at, CHUNK)
      ) {
        for (let end = this.cutter.lineEnd(bytes, 0); end > 0; end = this.cutter.lineEnd(bytes, end))
          starts.push(at + end);
        if (starts.length > 2 * count + 2) starts = starts.slice(-count - 1);
        at += bytes.length;
        if (!content.packed && at >= size) break;
      }
      if (starts.length > count || from === 0) return starts.at(-count - 1) ?? 0;
    }
  }

  private reachEnd(generation: Generation, content: Content, final: boolean): void {
    generation.drained = generation.stamp;
    generation.unmeasured &&= content.broken !== undefined;
    if (content.broken) {
      const message = `${generation.path} is an unfinished or damaged archive (${content.broken}); read its first ${plural(generation.size, 'byte')}`;
      if (final) this.report.alert(`broken ${generation.key}`, message);
      else this.report.warnOnce(`unfinished ${generation.key}`, `${message}, and will read on if it grows`);
    }
    content.rest();
  }

  private noteHole(generation: Generation, skipped: number, last: boolean): void {
    generation.hole = (generation.hole ?? 0) + skipped;
    if (generation.hole === 0 || (skipped > 0 && !last)) return;
    this.report.warn(
      `${generation.file}: skipped a hole of ${plural(generation.hole, 'NUL byte')}. Its writer may not open it for appending.`,
    );
    generation.hole = 0;
  }
}
