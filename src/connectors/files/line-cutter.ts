import { isUtf8 } from 'node:buffer';
import { TextDecoder } from 'node:util';
import { Trouble } from '../../base/errors.ts';
import type { Report } from '../../base/report.ts';
import { formatSize } from '../../base/units.ts';
import { Batch } from '../../records/batch.ts';
import { type Origin, wrapLine, wrapLines } from '../../records/kernels/wrap-lines.ts';
import { CONTINUED, PARTIAL } from '../../records/line-reader.ts';

/** This many NUL bytes in a row are a hole in the file, and not text. */
const HOLE = Buffer.alloc(8);
const ZEROS = Buffer.alloc(1024);
const BOM = Buffer.from('\ufeff');

/** Some bytes of a file, from where reading left off. */
export interface Stretch extends Origin {
  readonly file: string;
  readonly bytes: Buffer;
  /** The bytes just before them, which tell whether they start in the middle of a line. */
  readonly before: Buffer;
  /** Whether the file ends here for now, and whether a last line with no end should go out as it is. */
  readonly atEnd: boolean;
  readonly final: boolean;
}

export interface Cut {
  batch: Batch;
  /** How many bytes are dealt with. With none, read further or wait for more. */
  used: number;
  /** How many of them were a hole. */
  skipped?: number;
}

/** The standard name of an encoding that `TextDecoder` knows. */
export function parseEncoding(label: string): string {
  try {
    return new TextDecoder(label).encoding;
  } catch {
    throw new Trouble('expected an encoding such as utf-8, gbk, big5, shift_jis, latin1, utf-16le or utf-16be');
  }
}

/** Cuts a file's bytes into lines and makes a record of each, whose `@id` counts the file's own bytes. */
export class LineCutter {
  readonly newline: Buffer;
  private readonly decoder: TextDecoder;

  constructor(
    private readonly encoding: string,
    private readonly maxLine: number,
    private readonly report: Report,
  ) {
    this.decoder = new TextDecoder(encoding, { ignoreBOM: true });
    this.newline = Buffer.from({ 'utf-16le': [10, 0], 'utf-16be': [0, 10] }[encoding] ?? [10]);
  }

  cut(stretch: Stretch): Cut {
    const { atEnd, final, before } = stretch;
    const hole = stretch.bytes.includes(0) ? this.aligned(stretch.bytes, HOLE, 0) : -1;
    if (hole === 0) return this.skipHole(stretch);
    const bytes = hole < 0 ? stretch.bytes : stretch.bytes.subarray(0, hole);
    const unit = this.newline.length;
    const continued =
      before.length > 0 && !before.subarray(-unit).equals(this.newline) && before.subarray(-unit).some(Boolean);

    const firstEnd = this.lineEnd(bytes, 0);
    if (firstEnd >= 0 ? firstEnd - unit > this.maxLine : bytes.length > this.maxLine)
      return this.splitLongLine(stretch, continued);
    if (firstEnd < 0) {
      const over = hole < 0 ? atEnd && final : final || !atEnd || stretch.bytes.at(-1) !== 0;
      return over && bytes.length > 0
        ? this.single(stretch, bytes.length, continued, true)
        : { batch: Batch.empty, used: 0 };
    }
    if (continued) return this.single(stretch, firstEnd, true, false);
    const used = Math.max(firstEnd, this.lastLineEnd(bytes.subarray(0, this.maxLine)));
    return { batch: this.wholeLines(stretch, bytes.subarray(0, used)), used };
  }

  /** Just past the first newline from an offset on, or -1. */
  lineEnd(bytes: Buffer, from: number): number {
    const at = this.aligned(bytes, this.newline, from);
    return at < 0 ? at : at + this.newline.length;
  }

  private lastLineEnd(bytes: Buffer): number {
    let at = bytes.lastIndexOf(this.newline);
    while (at > 0 && at % this.newline.length !== 0) at = bytes.lastIndexOf(this.newline, at - 1);
    return at < 0 ? at : at + this.newline.length;
  }

  private aligned(bytes: Buffer, needle: Buffer, from: number): number {
    let at = bytes.indexOf(needle, from);
    while (at > 0 && at % this.newline.length !== 0) at = bytes.indexOf(needle, at + 1);
    return at;
  }

  /** Zeros at the very end may yet turn into text, as they do on NFS, so they are read again. */
  private skipHole({ bytes, atEnd, final }: Stretch): Cut {
    let end = 0;
    while (ZEROS.equals(bytes.subarray(end, end + ZEROS.length))) end += ZEROS.length;
    while (bytes[end] === 0) end++;
    const used = end < bytes.length || final ? end - (end % this.newline.length) : atEnd ? 0 : end - HOLE.length;
    return { batch: Batch.empty, used, skipped: used };
  }

  private wholeLines(stretch: Stretch, bytes: Buffer): Batch {
    const { label, offset } = stretch;
    if (this.encoding === 'utf-8' && isUtf8(bytes) && !(offset === 0 && BOM.equals(bytes.subarray(0, 3))))
      return wrapLines(bytes, stretch);
    const records = [];
    for (let start = 0; start < bytes.length; ) {
      const end = this.lineEnd(bytes, start);
      records.push(wrapLine(this.text(stretch, start, end), { label, offset: offset + start }));
      start = end;
    }
    return Batch.of(records);
  }

  private splitLongLine(stretch: Stretch, continued: boolean): Cut {
    this.report.warnOnce(
      `${stretch.file} has a line of over ${formatSize(this.maxLine)}; it goes on in pieces marked @partial`,
    );
    const unit = this.newline.length;
    const most = this.maxLine - (this.maxLine % unit);
    const ends = [0, 1, 2, 3].map((back) => most - back * unit);
    const whole = ends.find((end) => !this.decode(stretch.bytes.subarray(0, end)).endsWith('\ufffd'));
    return this.single(stretch, whole ?? most, continued, true);
  }

  private single(stretch: Stretch, used: number, continued: boolean, partial: boolean): Cut {
    const text = this.text(stretch, 0, used);
    const flags = (continued ? CONTINUED : '') + (partial ? PARTIAL : '');
    return { batch: text === '' ? Batch.empty : Batch.of([wrapLine(text, stretch, flags)]), used };
  }

  /** Some versions of Node take windows-1252 for ISO 8859-1, except in a stream. It has no state to carry over. */
  private decode(bytes: Buffer): string {
    return this.decoder.decode(bytes, { stream: this.encoding === 'windows-1252' });
  }

  private text({ bytes, offset, file }: Stretch, start: number, end: number): string {
    const text = this.decode(bytes.subarray(start, end));
    if (text.includes('\ufffd') && !(this.encoding === 'utf-8' && isUtf8(bytes.subarray(start, end)))) {
      this.report.count('with bad bytes');
      this.report.warnOnce(
        `${file} is not valid ${this.encoding}; bad bytes become \ufffd. Name its encoding with --encoding.`,
      );
    }
    const from = offset + start === 0 && text.startsWith('\ufeff') ? 1 : 0;
    return text.slice(from, text.length - (text.endsWith('\r\n') ? 2 : text.endsWith('\n') ? 1 : 0));
  }
}
