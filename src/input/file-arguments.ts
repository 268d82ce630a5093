import { resolve } from 'node:path';
import { reason, Trouble } from '../base/errors.ts';
import type { Report } from '../base/report.ts';
import { formatSize, KiB } from '../base/units.ts';
import { Zone } from '../base/zone.ts';
import { streamName } from '../connectors/files/fingerprint.ts';
import { whyNotText } from '../connectors/files/line-cutter.ts';
import type { Source, Stage } from '../delivery/contracts.ts';
import { type CsvOptions, CsvStage, isCsvName, opensWithHeader } from '../reading/decode/csv.ts';
import { TextStages } from '../reading/decode/decoder.ts';
import { mergeStages } from '../reading/events/stages.ts';
import type { TimeRange } from '../reading/time/instants.ts';
import type { TimeOptions } from '../reading/time/time-reader.ts';
import { Batch } from '../records/batch.ts';
import { originLabel } from '../records/kernels/wrap-lines.ts';
import { LineReader } from '../records/line-reader.ts';
import { InputBytes } from './input-bytes.ts';
import { PrefilteredReader, type PrefilterSource } from './prefiltered-reader.ts';
import { ReadProgress } from './progress.ts';
import { TimeSeeker } from './seek.ts';

export const CHUNK = 256 * KiB;

export interface InputOptions extends Partial<TimeOptions> {
  report: Report;
  /** Takes every line as text. */
  raw?: boolean | undefined;
  /** Merges the lines of text into whole events. A command that asks a question gives it, true or false. */
  events?: boolean | undefined;
  /** How to read a table. By default a question finds one by its name or its header, and other commands do not. */
  csv?: CsvOptions | false | undefined;
  /** The times wanted, in `zone`, so that the rest of a file in order can be skipped. Others may still come. */
  range?: TimeRange | undefined;
  /** A `Selector`'s `prefilter`, so that events which cannot match it can be skipped. */
  prefilter?: PrefilterSource | undefined;
  chunkSize?: number;
  progress?: ReadProgress | undefined;
}

/** The source for a command's `FILE` arguments, or undefined if it is to read standard input. */
export function fileSource(paths: readonly string[], options: InputOptions): Source | undefined {
  if (paths.every((path) => path === '-')) return undefined;
  return {
    bounded: true,
    async run(emit, stop) {
      const progress = options.events === undefined ? undefined : ReadProgress.of(paths);
      const failures: Unreadable[] = [];
      try {
        for (const path of paths) {
          for await (const batch of readOrNote(path, { ...options, progress }, failures)) {
            await emit(batch);
            if (stop.aborted) return;
          }
        }
      } finally {
        progress?.erase();
      }
      failIfAny(failures, options.report);
    },
  };
}

/** What a question puts first, so that a table on standard input is read as one in a file would be. */
export function tableStages(source: Source | undefined, raw: boolean, report: Report): Stage[] {
  return source || raw ? [] : [new CsvStage({}, report)];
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

/** The records of one file, plain or gzip. Lines of text get its `file` and an `@id`; JSON lines stay as they are. */
export async function* readRecords(path: string, options: InputOptions): AsyncGenerator<Batch> {
  const { chunkSize = CHUNK } = options;
  let input: InputBytes | undefined;
  let plan: Plan | undefined;
  let failure: unknown;
  try {
    input = await InputBytes.open(path, chunkSize);
    if (input.isPlainFile) plan = planFor(path, input, input.at(0, 16 * KiB), options);
    const room = plan?.reader instanceof PrefilteredReader ? Buffer.allocUnsafeSlow(2 * chunkSize) : undefined;
    for await (const chunk of input.chunks(plan?.start, plan?.end, room)) {
      plan ??= planFor(path, input, chunk, options);
      if (plan.end === 0) break;
      yield* plan.text.push(plan.reader.push(chunk));
      options.progress?.reached(path, input.position);
    }
    options.progress?.reached(path, input.size);
  } catch (error) {
    failure = error;
  } finally {
    await input?.close();
  }
  yield plan ? Batch.concat([...plan.text.push(plan.reader.end()), plan.text.flush()]) : Batch.empty;
  if (failure) throw new Unreadable(`cannot read ${path}: ${reason(failure)}`);
}

/** How one file is to be read. */
interface Plan {
  start: number;
  end: number;
  reader: LineReader | PrefilteredReader;
  text: TextStages;
}

function planFor(path: string, input: InputBytes, head: Buffer, options: InputOptions): Plan {
  const { report, raw, events, range, zone = Zone.local, csv = events !== undefined && !raw && {} } = options;
  const problem = whyNotText(head);
  if (problem) throw new Error(problem);
  if (head.subarray(0, -1).includes('\r') && !head.includes('\n'))
    report.warn(`${path} seems to end its lines with CR alone, so it is read as one line. Try tr '\\r' '\\n'.`);
  const label = input.key === undefined ? undefined : originLabel('file', resolve(path), streamName(input.key, head));
  const table = csv && { ...csv, certain: csv.certain || isCsvName(path) };
  const tabular = table && (table.certain || opensWithHeader(head.toString('utf8', 0, 16 * KiB)));

  let span = { start: 0, end: Number.POSITIVE_INFINITY };
  // A table needs its header, and a given year its first line.
  if (range && label && !tabular && options.year === undefined) {
    const seeker = new TimeSeeker(input, label, range, { ...options, zone });
    if (input.isPlainFile) span = seeker.span() ?? span;
    else if (seeker.excludes(head)) span.end = 0;
    const skipped = input.size - (Math.min(span.end, input.size) - span.start);
    if (skipped > 0) report.note(`${path}: skipped ${formatSize(skipped)} outside the range of time`);
  }
  // The counts of --verbose need every record.
  const prefilter = tabular || report.verbose ? undefined : options.prefilter;
  const reading = { name: path, report, raw, label, offset: span.start };
  return {
    start: span.start,
    // What is added from now on may be this command's own output, as when it replays its dead letters.
    end: Math.min(span.end, input.size || span.end),
    reader: prefilter ? new PrefilteredReader(reading, events === true, prefilter) : new LineReader(reading),
    text: new TextStages(tabular ? [new CsvStage(table, report)] : events ? mergeStages({}, report) : []),
  };
}
