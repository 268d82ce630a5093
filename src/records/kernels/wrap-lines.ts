import { Batch } from '../batch.ts';
import { copyOf } from '../memory.ts';
import { ENDS, FIRST, MOST_LISTED, MOST_TABLES, OUTPUT, TABLES } from './assembly/layout.ts';
import { machineFor } from './machine.ts';

/** Where some lines of text came from. */
export interface Origin {
  /** What follows `message` in each record, up to the offset in its `@id`. */
  readonly label: Buffer;
  /** Of the first byte. */
  readonly offset: number;
}

export function originLabel(fileKey: string, file: string, stream: string): Buffer {
  return Buffer.from(`,${JSON.stringify(fileKey)}:${JSON.stringify(file)},"@id":"${stream}:`);
}

/** The plain way to make a record of a line of text. `extra` is more members, each led by a comma. */
export function wrapLine(text: string, origin?: Origin, extra = ''): string {
  return `{"message":${JSON.stringify(text)}${origin ? `${origin.label}${origin.offset}"` : ''}${extra}}`;
}

const NEWLINE = 0x0a;
const NO_LABEL = Buffer.alloc(0);

/** The keys of the records that were last made. A file keeps its label from one batch to the next. */
let known = { label: NO_LABEL as Buffer, keys: new Set(['message']) };

/**
 * Makes a record of each line in valid UTF-8 that ends with a newline, as `wrapLine` would, less the CR of a CRLF.
 * `spans` has the starts and ends of the runs of lines to take.
 */
export function wrapLines(bytes: Buffer, origin?: Origin, spans: readonly number[] = [0, bytes.length]): Batch {
  if (bytes.length === 0 || spans.length === 0) return Batch.empty;
  const { label = NO_LABEL, offset = 0 } = origin ?? {};
  const machine = spans.length <= MOST_LISTED && label.length <= MOST_TABLES ? machineFor(bytes.length) : undefined;
  if (!machine) return wrapLinesPlainly(bytes, origin, spans);
  machine.bytes.set(label, TABLES);
  machine.putList(spans, FIRST);
  const count = machine.kernels.wrapLines(machine.lay(bytes), spans.length / 2, label.length, offset);
  if (count <= 0) return wrapLinesPlainly(bytes, origin, spans);
  const ends = machine.listAt(ENDS, count).slice();
  const records = copyOf(machine.bytes.subarray(OUTPUT, OUTPUT + ends[count - 1]!));
  if (!known.label.equals(label)) known = { label, keys: new Set(Object.keys(JSON.parse(wrapLine('', origin)))) };
  return new Batch(records, ends, { keys: known.keys, oneOrigin: true });
}

export function wrapLinesPlainly(bytes: Buffer, origin: Origin | undefined, spans: readonly number[]): Batch {
  const records: Buffer[] = [];
  for (let span = 0; span < spans.length; span += 2) {
    for (let start = spans[span]!, end = start; start < spans[span + 1]!; start = end + 1) {
      end = bytes.indexOf(NEWLINE, start);
      // As latin1, each byte that needs no escape stays as it is.
      const message = JSON.stringify(bytes.toString('latin1', start, end).replace(/\r$/, ''));
      const rest = origin ? `${origin.label.toString('latin1')}${origin.offset + start}"` : '';
      records.push(Buffer.from(`{"message":${message}${rest}}\n`, 'latin1'));
    }
  }
  return new Batch(Buffer.concat(records));
}
