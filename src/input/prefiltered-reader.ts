// Skips the events of a file that cannot match a filter, before they cost the work of becoming records.
import { isUtf8 } from 'node:buffer';
import { unheard } from '../base/report.ts';
import { KiB } from '../base/units.ts';
import { startsEvent } from '../reading/events/detect.ts';
import { Batch } from '../records/batch.ts';
import type { SignSearch } from '../records/kernels/sign-search.ts';
import { gather } from '../records/kernels/spans.ts';
import { wrapLines } from '../records/kernels/wrap-lines.ts';
import { LineReader, type ReadOptions, type Run } from '../records/line-reader.ts';
import { copyOf } from '../records/memory.ts';

const NEWLINE = 0x0a;
const QUOTE = 0x22;
const LETTER_L = 0x6c;
const OPEN_OBJECT = 0x7b;
/** A chunk is read whole if no event starts within this many lines of either end. */
const MAX_EDGE_LINES = 200;
/** After a chunk of which most was wanted, this many times its size are read whole. */
const PAUSE = 4;
/** What is read whole goes in pieces. The first is small, since skipping may begin after it. */
const [FIRST_PIECE, LARGEST_PIECE] = [16 * KiB, 256 * KiB];
/** A wrapped line that opens with a brace. */
const MAY_BE_RECORD = /\{"message":"(?: |\\[tr])*\{/;

/** Gives undefined while everything is wanted. */
export type PrefilterSource = () => SignSearch | undefined;

/** A `LineReader` that leaves out whole events in which a search finds nothing. It keeps no part of a chunk. */
export class PrefilteredReader {
  private reader: LineReader;
  private readonly records: LineReader;
  private offset: number;
  /** Nothing before this offset is skipped. Merging learns from the first events how the log marks them. */
  private wholeUntil: number;
  private piece = FIRST_PIECE;

  constructor(
    private readonly options: ReadOptions,
    private readonly events: boolean,
    /** Is told the first and the last line of what would be skipped. */
    private readonly prefilter: (edges: () => Batch) => SignSearch | undefined,
  ) {
    this.reader = new LineReader(options);
    this.records = new LineReader({ ...options, label: undefined });
    this.offset = options.offset ?? 0;
    this.wholeUntil = this.offset + 1;
  }

  /** Each step must be decoded before the next is asked for, since that can decide whether to skip. */
  *push(chunk: Buffer): Generator<Run[]> {
    for (let rest = chunk; rest.length > 0; ) {
      const kept = this.offset >= this.wholeUntil ? this.keepMatching(rest) : undefined;
      const size = kept ? rest.length : Math.min(rest.length, this.piece);
      const runs = kept ?? this.reader.push(copyOf(rest.subarray(0, size)));
      if (!kept) this.piece = Math.min(2 * this.piece, LARGEST_PIECE);
      this.offset += size;
      rest = rest.subarray(size);
      yield runs;
    }
  }

  end(): Run[] {
    return this.reader.end();
  }

  /** The events that the chunk's two ends cut through are kept, so nothing is carried from one chunk to the next. */
  private keepMatching(chunk: Buffer): Run[] | undefined {
    const lastLine = lineStart(chunk, chunk.lastIndexOf(NEWLINE));
    const from = this.startAfter(chunk, 0, lastLine, MAX_EDGE_LINES);
    const to = from < 0 ? -1 : this.startBefore(chunk, lastLine, from, MAX_EDGE_LINES);
    if (to <= from) return undefined;
    const search = this.prefilter(() => this.linesAt(chunk, from, to));
    if (!search) return undefined;

    const lines = search.lines(chunk, from, to);
    const matched = lines.reduce((sum, at, index) => (index % 2 === 0 ? sum - at : sum + at), 0);
    // A search that does not pay, or whose finds cannot be taken as they are, is not made again for these bytes.
    this.wholeUntil = this.offset + chunk.length * (2 * matched > chunk.length ? PAUSE : 1);
    if (2 * matched > chunk.length) return undefined;
    const spans: number[] = [];
    let size = 0;
    for (let line = 0, at = from; line < lines.length; line += 2) {
      if (lines[line]! < at) continue;
      const start = this.startBefore(chunk, lines[line]!, at);
      at = lines[line + 1]!;
      if (at < to && !this.startsEvent(chunk, at)) at = this.startAfter(chunk, at, to);
      spans.push(start, at);
      size += at - start;
    }
    const asText = this.options.raw || chunk[spans[0] ?? 0] !== OPEN_OBJECT;
    const kept = asText ? this.textIn(chunk, spans) : this.objectsIn(chunk, spans, size);
    if (!kept) return undefined;
    const head = this.reader.push(Buffer.from(chunk.subarray(0, from)));
    this.reader = new LineReader({ ...this.options, offset: this.offset + to });
    return [...head, ...kept, ...this.reader.push(Buffer.from(chunk.subarray(to)))];
  }

  private linesAt(chunk: Buffer, ...starts: number[]): Batch {
    const lines = Buffer.concat(starts.map((start) => chunk.subarray(start, chunk.indexOf(NEWLINE, start) + 1)));
    return Batch.concat(new LineReader({ ...this.options, report: unheard() }).push(lines).map(({ batch }) => batch));
  }

  /** Undefined unless the lines are all JSON objects. */
  private objectsIn(chunk: Buffer, spans: number[], size: number): Run[] | undefined {
    const bytes = gather(chunk, Batch.empty.bytes, new Int32Array(spans), size);
    const runs = isUtf8(bytes) ? this.records.push(bytes) : undefined;
    return runs?.some((run) => run.text) ? undefined : runs;
  }

  /** Undefined unless the lines are all valid text. */
  private textIn(chunk: Buffer, spans: number[]): Run[] | undefined {
    const { label, raw } = this.options;
    const batch = wrapLines(chunk, label && { label, offset: this.offset }, spans);
    if (!isUtf8(batch.bytes) || (!raw && MAY_BE_RECORD.test(batch.text))) return undefined;
    // Events of one line each have nothing to merge.
    return batch.isEmpty ? [] : [{ batch, text: 2 * batch.count > spans.length }];
  }

  private startsEvent(chunk: Buffer, start: number): boolean {
    if (!this.events || (chunk[start] === OPEN_OBJECT && chunk[start + 1] === QUOTE && chunk[start + 2] !== LETTER_L))
      return true;
    return chunk[start]! > 0x20 && startsEvent(chunk.toString('latin1', start, chunk.indexOf(NEWLINE, start)));
  }

  /** The start of the first event in a line after `at`, up to `limit`; -1 if there is none within so many lines. */
  private startAfter(chunk: Buffer, at: number, limit: number, lines = chunk.length): number {
    for (let start = at, left = lines; left > 0; left--) {
      start = chunk.indexOf(NEWLINE, start) + 1;
      if (start >= limit) return limit;
      if (this.startsEvent(chunk, start)) return start;
    }
    return -1;
  }

  /** The start of the event that holds the line at `line`, down to `limit`; -1 if there is none within so many lines. */
  private startBefore(chunk: Buffer, line: number, limit: number, lines = chunk.length): number {
    for (let start = line, left = lines; left > 0; left--) {
      if (start <= limit) return limit;
      if (this.startsEvent(chunk, start)) return start;
      start = lineStart(chunk, start - 1);
    }
    return -1;
  }
}

function lineStart(bytes: Buffer, at: number): number {
  return at <= 0 ? 0 : bytes.lastIndexOf(NEWLINE, at - 1) + 1;
}
