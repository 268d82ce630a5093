import { reason } from '../../base/errors.ts';
import { Report } from '../../base/report.ts';
import { Zone } from '../../base/zone.ts';
import type { DecodeOptions } from '../../reading/decode/decoder.ts';
import type { ParseOptions, Recipe } from '../../reading/formats/line-parser.ts';
import { formatFrom } from '../../reading/formats/own-format.ts';
import { Batch } from '../../records/batch.ts';
import { InputBytes } from '../input-bytes.ts';
import { CHUNK, FileReading, HEAD, type InputOptions, readRecords, Unreadable } from '../read-file.ts';
import { RecordStages } from '../record-stages.ts';
import type { Block } from './blocks.ts';
import type { Task, TaskKind } from './job.ts';

/** How to read the files, as data that can be sent to another thread. */
export type Reading = Omit<DecodeOptions, 'report'> &
  Omit<ParseOptions, 'zone' | 'own' | 'year'> & { zone: string; recipe: Recipe | undefined };

/** What has come of a block, or of a batch of one that is read in order. */
export interface Outcome<Findings> {
  batches: Batch[];
  findings: Findings;
  /** What is to be said, by the key of `warnOnce`. */
  warnings: Map<string, string>;
  status: number;
  failure?: string | undefined;
}

/** Keeps its warnings, so that they can be said in the order of the input. */
class KeptReport extends Report {
  warnings = new Map<string, string>();

  override warn(message: string): void {
    this.warnOnce(message);
  }

  override warnOnce(key: string, message = key): void {
    if (!this.warnings.has(key)) this.warnings.set(key, message);
  }
}

/** Does a task on blocks, in one thread. */
export class BlockReader<Plan, Findings> {
  private readonly report = new KeptReport('');
  private readonly task: Task<Findings>;
  private readonly options: InputOptions;
  /** The stages that have seen those parts of the file at hand that were read in order. */
  private ordered: RecordStages | undefined;

  constructor(kind: TaskKind<Plan, Findings>, plan: Plan, reading: Reading) {
    const own = reading.recipe && formatFrom(reading.recipe);
    const options = { ...reading, own, zone: Zone.named(reading.zone), report: this.report };
    this.task = kind.make(plan, options, this.report);
    this.options = { ...options, prefilter: this.task.prefilter };
  }

  /** Whether the rest of the file at hand has to be read in order, whatever became of it in `apart`. */
  get needsOrder(): boolean {
    return this.ordered?.hasTables ?? false;
  }

  /** Reads a block without those before it. Undefined if it needs them, as where clocks go back, or is too large. */
  async apart(block: Block): Promise<Outcome<Findings> | undefined> {
    if (block.streamed) return undefined;
    const stages = this.stagesFor(block);
    const batches: Batch[] = [];
    let failure: string | undefined;
    try {
      for await (const batch of this.results(block, stages)) {
        if (stages?.lookedBack) break;
        if (!batch.isEmpty) batches.push(batch);
      }
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      failure = error.message;
    }
    const outcome = this.outcome(batches, failure);
    return stages?.lookedBack ? undefined : outcome;
  }

  /** Reads a block whose turn has come, a batch at a time. */
  async *inOrder(block: Block): AsyncGenerator<Outcome<Findings>> {
    this.ordered ??= this.stagesFor(block);
    try {
      for await (const batch of this.results(block, this.ordered)) yield this.outcome([batch]);
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      yield this.outcome([], error.message);
    }
  }

  /** Call when the last block of a file has been passed on. */
  endFile(): void {
    this.ordered = undefined;
  }

  private stagesFor({ path, part }: Block): RecordStages | undefined {
    return (
      part && new RecordStages(this.options, { file: path, modified: new InputBytes(path, part.fd, CHUNK).modified })
    );
  }

  private async *results(block: Block, stages: RecordStages | undefined): AsyncGenerator<Batch> {
    for await (const batch of stages ? this.readPart(block, stages) : readRecords(block.path, this.options))
      yield batch.isEmpty ? batch : this.task.push(batch);
  }

  private async *readPart({ path, part }: Block, stages: RecordStages): AsyncGenerator<Batch> {
    const { fd, start, end, isLast } = part!;
    // Only a file whose text is merged gets cut, and a part must not decide otherwise.
    const options = { ...this.options, lists: false };
    try {
      const input = new InputBytes(path, fd, CHUNK);
      const reading = new FileReading(path, input, input.at(0, HEAD), options, { span: { start, end }, stages });
      for await (const chunk of reading.chunks()) yield* reading.push(chunk);
      yield* reading.end();
    } catch (error) {
      throw new Unreadable(`cannot read ${path}: ${reason(error)}`);
    }
    yield isLast ? stages.end() : Batch.empty;
  }

  private outcome(batches: Batch[], failure?: string): Outcome<Findings> {
    const { warnings, status } = this.report;
    this.report.warnings = new Map();
    return { batches, findings: this.task.takeFindings(), warnings, status, failure };
  }
}
