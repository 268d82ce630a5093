import { isUtf8 } from 'node:buffer';
import type { Report } from '../base/report.ts';
import { formatSize, MiB } from '../base/units.ts';
import { Batch } from './batch.ts';
import { Scanner, scanRecords } from './kernels/json-scanner.ts';
import { type Origin, wrapLine, wrapLines } from './kernels/wrap-lines.ts';

/** The longest line read from a pipe or a `FILE` argument. A longer one goes on as text, in marked pieces. */
export const MAX_LINE = 16 * MiB;
const PIECE = 4 * MiB;

const NEWLINE = 0x0a;
const BOM = Buffer.from('\ufeff');
const OPEN_OBJECT = 0x7b;

/** A record whose line goes on in the next record, or has no end. */
export const PARTIAL = ',"@partial":true';
/** A record that is the rest of an earlier one. */
export const CONTINUED = ',"@continued":true';

/** Neighbouring lines of one kind, as records. */
export interface Run {
  batch: Batch;
  /** True if the lines were text and have been wrapped; false if they were records already. */
  text: boolean;
}

export interface ReadOptions {
  /** What to call the input in messages. */
  name: string;
  report: Report;
  /** Takes every line as text. */
  raw?: boolean | undefined;
  /** From `originLabel`, to give lines of text their file and `@id`. */
  label?: Buffer | undefined;
  /** Of the first byte. */
  offset?: number;
}

/** Turns a stream of bytes into records: a line that is a JSON object stays as it is, and any other becomes one. */
export class LineReader {
  private readonly scanner = new Scanner();
  private pending: Buffer[] = [];
  private pendingSize = 0;
  private offset: number;
  private insideLongLine = false;
  /** Blank lines matter in text, and are only spacing between records. */
  private amidText = false;

  constructor(private readonly options: ReadOptions) {
    this.offset = options.offset ?? 0;
  }

  /** The runs in the lines that this chunk completes. They may share its memory, so do not reuse it. */
  push(chunk: Buffer): Run[] {
    const runs: Run[] = [];
    let start = 0;
    if (this.pendingSize > 0) {
      start = chunk.indexOf(NEWLINE) + 1;
      if (start > 0) this.read(this.takePending(chunk.subarray(0, start)), runs);
    }
    const end = Math.max(start, chunk.lastIndexOf(NEWLINE) + 1);
    if (end > start) this.read(chunk.subarray(start, end), runs);
    if (end < chunk.length) {
      this.pending.push(chunk.subarray(end));
      this.pendingSize += chunk.length - end;
      if (this.pendingSize > (this.insideLongLine ? PIECE : MAX_LINE)) this.split(runs);
    }
    return runs;
  }

  /** The last line, if it has no newline. */
  end(): Run[] {
    return this.pendingSize > 0 ? this.push(Buffer.of(NEWLINE)) : [];
  }

  private takePending(...more: Buffer[]): Buffer {
    const bytes = Buffer.concat([...this.pending, ...more]);
    this.pending = [];
    this.pendingSize = 0;
    return bytes;
  }

  private origin(at: number): Origin | undefined {
    return this.options.label && { label: this.options.label, offset: this.offset + at };
  }

  private split(runs: Run[]): void {
    const { name, report } = this.options;
    report.warnOnce(`${name} has a line of over ${formatSize(MAX_LINE)}; it goes on in pieces marked @partial`);
    let rest = this.takePending();
    while (rest.length > PIECE) {
      let cut = PIECE;
      while (cut > PIECE - 3 && (rest[cut]! & 0xc0) === 0x80) cut--;
      const flags = (this.insideLongLine ? CONTINUED : '') + PARTIAL;
      runs.push({ batch: Batch.of([wrapLine(rest.toString('utf8', 0, cut), this.origin(0), flags)]), text: true });
      this.insideLongLine = true;
      this.offset += cut;
      rest = rest.subarray(cut);
    }
    this.pending = [Buffer.from(rest)];
    this.pendingSize = rest.length;
  }

  private read(lines: Buffer, runs: Run[]): void {
    if (this.insideLongLine) {
      const text = lines.toString().replace(/\r?\n$/, '');
      runs.push({ batch: Batch.of([wrapLine(text, this.origin(0), CONTINUED)]), text: true });
      this.insideLongLine = false;
    } else if (isUtf8(lines)) {
      this.sort(lines, runs);
    } else {
      this.readBroken(lines, runs);
      return;
    }
    this.offset += lines.length;
  }

  /** Line by line, since replacing bad bytes moves the offsets. */
  private readBroken(lines: Buffer, runs: Run[]): void {
    const { name, report } = this.options;
    const advice = 'Read it with logkit tail --once --encoding NAME.';
    report.warnOnce(`${name} is not valid UTF-8; bad bytes become \ufffd. ${advice}`);
    for (let start = 0; start < lines.length; ) {
      const line = lines.subarray(start, lines.indexOf(NEWLINE, start) + 1);
      if (!isUtf8(line)) report.count('with bad bytes');
      this.sort(Buffer.from(line.toString()), runs);
      this.offset += line.length;
      start += line.length;
    }
  }

  private sort(lines: Buffer, runs: Run[]): void {
    const addText = (start: number, end: number) => {
      if (end > start) runs.push({ batch: wrapLines(lines.subarray(start, end), this.origin(start)), text: true });
    };
    const addRecords = (batch: Batch) => {
      runs.push({ batch, text: false });
      this.amidText = false;
    };

    let at = this.offset === 0 && BOM.equals(lines.subarray(0, 3)) ? 3 : 0;
    if (this.options.raw) addText(at, lines.length);
    while (at < lines.length && !this.options.raw) {
      const rest = lines.subarray(at);
      const { ends, index } = scanRecords(rest);
      const size = ends.at(-1);
      if (size !== undefined) {
        addRecords(new Batch(rest.subarray(0, size), ends, { index: () => index }));
        at += size;
        continue;
      }
      const padded = this.paddedRecords(rest);
      if (padded.records.length > 0) addRecords(new Batch(Buffer.concat(padded.records)));
      const textEnd = padded.size > 0 ? padded.size : this.textSize(rest);
      addText(at + padded.size, at + textEnd);
      at += textEnd;
    }
  }

  /** The leading lines that are records once trimmed, as those of a CRLF file are, or blank between records. */
  private paddedRecords(lines: Buffer): { records: Buffer[]; size: number } {
    const records: Buffer[] = [];
    let size = 0;
    this.scanner.open(lines);
    while (size < lines.length) {
      const next = lines.indexOf(NEWLINE, size) + 1;
      const start = skipBlanks(lines, size);
      let end = next - 1;
      while (end > start && lines[end - 1]! <= 0x20) end--;
      if (start < end && this.scanner.isObject(start, end))
        records.push(lines.subarray(start, end), lines.subarray(next - 1, next));
      else if (start < end || (this.amidText && records.length === 0)) break;
      size = next;
    }
    return { records, size };
  }

  /** The size of the leading lines, at least one, that cannot be records. */
  private textSize(lines: Buffer): number {
    this.amidText = true;
    for (let brace = lines.indexOf(OPEN_OBJECT, lines.indexOf(NEWLINE)); brace >= 0; ) {
      let start = brace;
      while (lines[start - 1] === 0x20 || lines[start - 1] === 0x09) start--;
      if (lines[start - 1] === NEWLINE) return start;
      brace = lines.indexOf(OPEN_OBJECT, lines.indexOf(NEWLINE, brace));
    }
    return lines.length;
  }
}

function skipBlanks(bytes: Buffer, from: number): number {
  let at = from;
  while (bytes[at] === 0x20 || bytes[at] === 0x09 || bytes[at] === 0x0d) at++;
  return at;
}
