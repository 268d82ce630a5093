import { isUtf8 } from 'node:buffer';
import { createHash, randomBytes } from 'node:crypto';
import type { Report } from '../../base/report.ts';
import { Batch } from '../../records/batch.ts';
import { originLabel, wrapLine, wrapLines } from '../../records/kernels/wrap-lines.ts';
import { CONTINUED, PARTIAL } from '../../records/line-reader.ts';
import type { Frame } from './frames.ts';

/** Makes a record of each message: its text as it was sent, its `peer`, and an `@id` that is new in each run. */
export class RecordMaker {
  private readonly run = randomBytes(8);
  private readonly decoder: InstanceType<typeof TextDecoder>;
  private offset = 0;

  constructor(
    encoding: string,
    private readonly report: Report,
  ) {
    this.decoder = new TextDecoder(encoding, { ignoreBOM: true });
  }

  /** Each sender is a stream of its own, so that the lines of two are never joined. */
  label(peer: string, connection = 0): Buffer {
    const stream = createHash('sha256').update(this.run).update(`${peer} ${connection}`).digest('hex');
    return originLabel('peer', peer, stream.slice(0, 16));
  }

  make(frames: readonly Frame[], label: Buffer): Batch {
    const batches: Batch[] = [];
    const records: string[] = [];
    const add = (text: string, marks = '') => records.push(wrapLine(text, { label, offset: this.offset++ }, marks));
    for (const { bytes, lines, partial, continued } of frames) {
      if (!lines) add(this.text(bytes), (continued ? CONTINUED : '') + (partial ? PARTIAL : ''));
      else if (this.decoder.encoding === 'utf-8' && isUtf8(bytes)) {
        batches.push(Batch.of(records.splice(0)), wrapLines(bytes, { label, offset: this.offset }));
        this.offset += bytes.length;
      } else for (const line of this.text(bytes).split(/\r?\n/).slice(0, -1)) add(line);
    }
    return Batch.concat([...batches, Batch.of(records)]);
  }

  private text(bytes: Buffer): string {
    const { decoder } = this;
    const { encoding } = decoder;
    // Some versions of Node misread windows-1252 unless they are told that it is a stream.
    const text = encoding === 'utf-8' ? bytes.toString() : decoder.decode(bytes, { stream: true }) + decoder.decode();
    if (text.includes('\ufffd') && !(encoding === 'utf-8' && isUtf8(bytes)))
      this.report.warnOnce(`a message is not valid ${encoding}; bad bytes become \ufffd. --encoding names another.`);
    return text;
  }
}
