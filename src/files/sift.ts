// Skips the events of a file that cannot match a filter, before they cost the work of becoming records.
import { isUtf8 } from 'node:buffer';
import { startsEvent } from '../multiline/detect.ts';
import { Batch } from '../pipe/batch.ts';
import { LineReader, type ReadOptions, type Run } from '../pipe/lines.ts';

const OPEN_OBJECT = 0x7b;
/** A chunk is read whole if no event starts within this many lines of either end. */
const MAX_EDGE_LINES = 200;
const MAY_BE_RECORD = /^[ \t\r]*\{/;

/** A `LineReader` that leaves out whole events in which a pattern finds nothing. */
export class SiftingReader {
  private reader: LineReader;
  private readonly records: LineReader;
  private readonly label: string | undefined;
  private offset: number;
  /** The first events are always read, since merging learns from them how the log marks its events. */
  private primed = false;

  /** `sieve` gives a global pattern for bytes read as latin1, or undefined while everything is wanted. */
  constructor(
    private readonly options: ReadOptions,
    private readonly events: boolean,
    private readonly sieve: (() => RegExp | undefined) | undefined,
  ) {
    this.reader = new LineReader(options);
    this.records = new LineReader({ ...options, label: undefined });
    this.label = options.label?.toString('latin1');
    this.offset = options.offset ?? 0;
  }

  push(chunk: Buffer): Run[] {
    const pattern = this.sieve?.();
    const runs = (pattern && this.sift(chunk, pattern)) ?? this.reader.push(chunk);
    this.offset += chunk.length;
    return runs;
  }

  end(): Run[] {
    return this.reader.end();
  }

  /** The events that the chunk's two ends cut through are kept, so nothing is carried from one chunk to the next. */
  private sift(chunk: Buffer, pattern: RegExp): Run[] | undefined {
    const text = chunk.toString('latin1');
    const lastLine = text.lastIndexOf('\n', text.lastIndexOf('\n') - 1) + 1;
    const from = this.startAfter(text, 0, lastLine, MAX_EDGE_LINES);
    const to = this.startBefore(text, lastLine, from, MAX_EDGE_LINES);
    if (from < 0 || to <= from) return undefined;
    if (!this.primed) {
      this.primed = true;
      return undefined;
    }
    const spans: number[] = [];
    for (let at = from; ; ) {
      pattern.lastIndex = at - 1;
      if (!pattern.test(text) || pattern.lastIndex > to) break;
      const hit = pattern.lastIndex - 1;
      const start = this.startBefore(text, text.lastIndexOf('\n', hit - 1) + 1, at);
      at = this.startAfter(text, hit, to);
      spans.push(start, at);
      if (spans.length > 512 && spans.length * 100 > at) return undefined;
    }
    const kept = this.recordsOf(text, spans);
    if (!kept) return undefined;
    const head = this.reader.push(chunk.subarray(0, from));
    this.reader = new LineReader({ ...this.options, offset: this.offset + to });
    return [...head, ...kept, ...this.reader.push(chunk.subarray(to))];
  }

  /** Undefined unless the lines are all JSON objects or all valid text. */
  private recordsOf(text: string, spans: number[]): Run[] | undefined {
    if (spans.length === 0) return [];
    const { label } = this;
    const objects = !this.options.raw && text.charCodeAt(spans[0]!) === OPEN_OBJECT;
    let kept = '';
    for (let span = 0; span < spans.length; span += 2) {
      if (objects) kept += text.slice(spans[span], spans[span + 1]);
      for (let at = spans[span]!; !objects && at < spans[span + 1]!; ) {
        const end = text.indexOf('\n', at);
        const line = text.slice(at, text.charCodeAt(end - 1) === 0x0d ? end - 1 : end);
        if (!this.options.raw && MAY_BE_RECORD.test(line)) return undefined;
        kept += `{"message":${JSON.stringify(line)}${label ? `${label}${this.offset + at}"` : ''}}\n`;
        at = end + 1;
      }
    }
    const bytes = Buffer.from(kept, 'latin1');
    if (!isUtf8(bytes)) return undefined;
    const runs = objects ? this.records.push(bytes) : [{ batch: new Batch(bytes), text: true }];
    return objects && runs.some((run) => run.text) ? undefined : runs;
  }

  /** The start of the first event in a line after `at`, up to `limit`; -1 if there is none within so many lines. */
  private startAfter(text: string, at: number, limit: number, lines = Number.POSITIVE_INFINITY): number {
    for (let start = text.indexOf('\n', at) + 1, left = lines; left > 0; left--) {
      if (start >= limit) return limit;
      const end = text.indexOf('\n', start);
      if (!this.events || startsEvent(text.slice(start, end))) return start;
      start = end + 1;
    }
    return -1;
  }

  /** The start of the event that holds the line at `line`, down to `limit`; -1 if there is none within so many lines. */
  private startBefore(text: string, line: number, limit: number, lines = Number.POSITIVE_INFINITY): number {
    for (let start = line, left = lines; left > 0; left--) {
      if (start <= limit) return limit;
      if (!this.events || startsEvent(text.slice(start, text.indexOf('\n', start)))) return start;
      start = text.lastIndexOf('\n', start - 2) + 1;
    }
    return -1;
  }
}
