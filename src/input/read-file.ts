// Reads one file as records, and skips what a question cannot need.

import { resolve } from 'node:path';
import { streamName } from '../base/disk/stream-name.ts';
import { reason, Trouble } from '../base/errors.ts';
import { type Report, unheard } from '../base/report.ts';
import { formatSize, KiB, MiB } from '../base/units.ts';
import { Zone } from '../base/zone.ts';
import { isCsvName } from '../reading/decode/csv-header.ts';
import { csvOptions, type DecodeOptions, Decoder, isQuestion } from '../reading/decode/decoder.ts';
import { whyNotText } from '../reading/decode/not-text.ts';
import type { TimeRange } from '../reading/time/instants.ts';
import { Batch } from '../records/batch.ts';
import { borrowRoom } from '../records/kernels/machine.ts';
import { originLabel } from '../records/kernels/wrap-lines.ts';
import { LineReader } from '../records/line-reader.ts';
import { InputBytes } from './input-bytes.ts';
import { PrefilteredReader, type PrefilterSource } from './prefiltered-reader.ts';
import type { ReadProgress } from './progress.ts';
import { type RecordOptions, RecordStages } from './record-stages.ts';
import { type Span, TimeSeeker } from './seek.ts';

export const CHUNK = 256 * KiB;
export const HEAD = 16 * KiB;
/** A seek must assume that a file is in order, so it is taken only if reading all the input would take seconds. */
const SEEK_FROM = 256 * MiB;
/** Where most is skipped, so many chunks are read at once, since the work that is done for each read then counts. */
const CHUNKS_SKIMMED = 8;
const WHOLE: Span = { start: 0, end: Number.POSITIVE_INFINITY };

export interface InputOptions extends RecordOptions {
  /** The times wanted, so that the rest of a file in order can be skipped. Others may still come. */
  range?: TimeRange | undefined;
  /** The size of all the input, and the size from which a seek is taken. */
  total?: number | undefined;
  seekFrom?: number | undefined;
  /** A `Selector`'s `prefilter`, so that events which cannot match it can be skipped. */
  prefilter?: PrefilterSource | undefined;
  chunkSize?: number;
  progress?: ReadProgress | undefined;
  /** Called as each file begins. */
  onFile?(path: string): void;
}

export class Unreadable extends Trouble {}

/** Like `readRecords`, but a file that cannot be read is added to `failures`. */
export async function* readOrNote(path: string, options: InputOptions, failures: Unreadable[]): AsyncGenerator<Batch> {
  try {
    yield* readRecords(path, options);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    failures.push(error);
  }
}

/** Like grep, a command answers from the files that it can read, and still fails. */
export function failIfAny(failures: Unreadable[], report: Report): void {
  for (const { message } of failures.slice(0, -1)) report.warn(message);
  if (failures.length > 0) throw failures.at(-1);
}

/** The records of one file, plain, gzip or zstd. Lines of text get its `file` and an `@id`; JSON lines stay as they are. */
export async function* readRecords(path: string, options: InputOptions): AsyncGenerator<Batch> {
  const { chunkSize = CHUNK } = options;
  let input: InputBytes | undefined;
  let reading: FileReading | undefined;
  let failure: unknown;
  try {
    input = await InputBytes.open(path, chunkSize, isQuestion(options));
    if (input.isPlainFile) reading = new FileReading(path, input, input.at(0, HEAD), options);
    for await (const chunk of reading?.chunks() ?? input.chunks()) {
      reading ??= new FileReading(path, input, chunk, options);
      if (reading.span.end === 0) break;
      yield* reading.push(chunk);
      options.progress?.reached(path, input.position);
    }
    options.progress?.reached(path, input.size);
  } catch (error) {
    failure = error;
  } finally {
    input?.close();
  }
  yield* reading?.end() ?? [Batch.empty];
  if (failure) throw new Unreadable(`cannot read ${path}: ${reason(failure)}`);
}

/** Whether a file that opens with these bytes can be read from the start of any event. */
export function isSkippable(path: string, head: Buffer, options: DecodeOptions): boolean {
  const report = unheard();
  const decoder = decoderFor(path, { ...options, report });
  decoder.push(new LineReader({ name: path, report, raw: options.raw }).push(head.subarray(0, HEAD)));
  decoder.pause();
  return decoder.maySkip;
}

function decoderFor(path: string, options: DecodeOptions): Decoder {
  const csv = csvOptions(options);
  return new Decoder({ ...options, csv: csv && { ...csv, certain: csv.certain || isCsvName(path) } });
}

/** The steps from the bytes of one file, or of a span of it that starts with an event, to its records. */
export class FileReading {
  readonly span: Span;
  private readonly reader: LineReader | PrefilteredReader;
  private readonly decoder: Decoder;
  private readonly stages: RecordStages | undefined;

  private readonly chunkSize: number;

  /** A `part` is a span to read, and the stages that have seen what comes before it. */
  constructor(
    path: string,
    private readonly input: InputBytes,
    head: Buffer,
    options: InputOptions,
    private readonly part?: { span: Span; stages: RecordStages },
  ) {
    this.chunkSize = options.chunkSize ?? CHUNK;
    const { report, raw, events, prefilter } = options;
    const problem = whyNotText(head);
    if (problem) throw new Error(problem);
    if (head.subarray(0, -1).includes('\r') && !head.includes('\n'))
      report.warn(`${path} seems to end its lines with CR alone, so it is read as one line. Try tr '\\r' '\\n'.`);
    const label = input.key === undefined ? undefined : originLabel('file', resolve(path), streamName(input.key, head));
    const { start, end } = part?.span ?? (label && spanInRange(path, input, head, label, options)) ?? WHOLE;
    // What is added from now on may be this command's own output, as when it replays its dead letters.
    this.span = { start, end: Math.min(end, input.size || end) };
    this.decoder = decoderFor(path, start > 0 ? { ...options, csv: false } : options);
    const provenance = label ? { file: path, modified: input.modified } : {};
    const stages = part ? part.stages : events === undefined ? undefined : new RecordStages(options, provenance);
    this.stages = stages;

    const lines = { name: path, report, raw, label, offset: start };
    // The counts of --verbose need every record.
    this.reader =
      prefilter && !report.verbose
        ? new PrefilteredReader(lines, events === true, (edges) => {
            const search = this.decoder.maySkip ? prefilter() : undefined;
            return search && stages?.maySkip(edges()) !== false ? search : undefined;
          })
        : new LineReader(lines);
  }

  /** The span of a plain file. A chunk is good only until the next is asked for. */
  async *chunks(): AsyncGenerator<Buffer> {
    const { input, span, chunkSize } = this;
    const times = chunkSize < CHUNK ? 2 : CHUNKS_SKIMMED;
    const room = this.reader instanceof PrefilteredReader ? borrowRoom(times * chunkSize) : undefined;
    try {
      yield* input.chunks(span.start, span.end, room?.bytes);
    } finally {
      room?.giveBack();
    }
  }

  *push(chunk: Buffer): Generator<Batch> {
    const { reader } = this;
    for (const runs of reader instanceof LineReader ? [reader.push(chunk)] : reader.push(chunk))
      yield* this.staged(this.decoder.push(runs));
  }

  end(): Batch[] {
    const last = Batch.concat([...this.decoder.push(this.reader.end()), this.decoder.end()]);
    return [...this.staged([last]), (this.part ? undefined : this.stages?.end()) ?? Batch.empty];
  }

  private staged(batches: Batch[]): Batch[] {
    return batches.map((batch) => this.stages?.push(batch) ?? batch);
  }
}

/** The part of a file that holds the range of time, if skipping the rest is worth the risk. */
function spanInRange(path: string, input: InputBytes, head: Buffer, label: Buffer, options: InputOptions) {
  const { range, total = 0, seekFrom = SEEK_FROM, year, report } = options;
  // A given year needs the first line, as a table needs its header.
  if (!range || total < seekFrom || year !== undefined || !isSkippable(path, head, options)) return undefined;
  const named = options.zoneOf?.(path);
  const zone = named ? Zone.named(named) : (options.zone ?? Zone.local);
  const seeker = new TimeSeeker(input, label, range, { ...options, zone });
  const span = input.isPlainFile ? seeker.span() : seeker.excludes(head) ? { start: 0, end: 0 } : undefined;
  const skipped = span ? input.size - (Math.min(span.end, input.size) - span.start) : 0;
  if (2 * skipped < input.size) return undefined;
  report.note(`${path}: skipped ${formatSize(skipped)} outside the range of time`);
  report.warnOnce(
    'took the files to be in order of time, and skipped what lies outside the range. --no-seek reads all.',
  );
  return span;
}
