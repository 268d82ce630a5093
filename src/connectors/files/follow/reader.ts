import type { Report } from '../../../base/report.ts';
import { plural } from '../../../base/text.ts';
import type { Batch } from '../../../records/batch.ts';
import { originLabel } from '../../../records/kernels/wrap-lines.ts';
import { CHUNK, ChunkReader, type ReaderOptions } from '../chunk-reader.ts';
import type { Content } from '../content.ts';
import { type Generation, holds, observe } from './generation.ts';
import type { KnownFiles } from './state/known-files.ts';

/** Records read from a generation. `take` moves the generation past them, and must come right before they are emitted. */
export interface Reading {
  batch: Batch;
  take(): void;
}

/** Reads the next lines of generations, a chunk in each turn, and checks that the file is still the same. */
export class GenerationReader {
  private readonly chunks: ChunkReader;

  constructor(
    private readonly knownFiles: KnownFiles,
    private readonly options: ReaderOptions,
    private readonly report: Report,
  ) {
    this.chunks = new ChunkReader(options, report);
  }

  /** Undefined if there is no whole line. `finished` says whether to give up waiting for the end of the last. */
  async read(generation: Generation, content: Content, finished: () => boolean): Promise<Reading | undefined> {
    const { file, read: offset } = generation;
    const disk = content.stat();
    const chunk = await this.chunks.read(content, { file, offset }, async (bytes, atEnd) => {
      // Checking after the read catches a truncation at any moment before it.
      if (!content.packed && (disk.size < generation.size || !(await holds(content, generation, disk.size)))) {
        generation.doubtedAt = Date.now();
        return undefined;
      }
      observe(generation, disk, content.packed);
      const final = atEnd && (content.packed && !content.broken ? true : finished());
      generation.size = Math.max(generation.size, offset + bytes.length);
      const named = final || bytes.length >= 256 || offset > 0 || bytes.includes(10);
      if (named && generation.stream === '') this.knownFiles.name(generation, await content.read(0, 256));
      return { label: originLabel(this.options.fileKey, file, generation.stream), final };
    });
    if (!chunk) return undefined;
    const { batch, size, used, skipped, atEnd, final, anchor } = chunk;
    if (atEnd && (used === 0 || used === size)) this.reachEnd(generation, content, final);
    if (used === 0) return undefined;
    this.noteHole(generation, skipped, used === size && atEnd);
    const take = () => {
      generation.read = offset + used;
      if (anchor[1] >= generation.anchor[1]) generation.anchor = anchor;
    };
    return { batch, take };
  }

  /** The offset of the last `count` lines of a file, leaving a line with no end to come after them. */
  async startOfLast(count: number, content: Content): Promise<number> {
    const { cutter } = this.chunks;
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
        for (let end = cutter.lineEnd(bytes, 0); end > 0; end = cutter.lineEnd(bytes, end)) starts.push(at + end);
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
