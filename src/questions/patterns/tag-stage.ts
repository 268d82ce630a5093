import type { Report } from '../../base/report.ts';
import { detached } from '../../base/text.ts';
import { formatSize, MiB } from '../../base/units.ts';
import type { Hold, Stage, Tick } from '../../delivery/contracts.ts';
import { Batch } from '../../records/batch.ts';
import { Draft } from '../../records/draft.ts';
import { LogRecord } from '../../records/record.ts';
import { BatchWriter } from '../../records/writer.ts';
import type { ChosenEvents } from '../chosen-events.ts';
import { Miner } from './miner.ts';
import { chosenFor, messageOf, type PatternsOptions, shapeIn } from './stage.ts';

const KEY = 'pattern_id';
const MAX_WAITING = 128 * MiB;
/** Records wait for the end of the input, unless it is silent or goes on for this long. It is then taken as live. */
const WAIT_MS = { silent: 2000, first: 10_000, later: 1000 };

/** Some records of a batch, by number, each with its shape if it has a message. */
interface Waiting {
  batch: Batch;
  shapes: Map<number, string | undefined>;
}

/** Adds `pattern_id` to each record. A pattern is known only from all its messages, so records wait while they can. */
export class TagStage implements Stage {
  private readonly miner: Miner;
  private readonly chosen: ChosenEvents;
  private readonly rehearsal: ChosenEvents;
  private readonly writer = new BatchWriter();
  private rehearsed = false;
  private waiting: Waiting[] = [];
  /** One copy of each waiting shape. */
  private shapes = new Map<string, string>();
  private bytes = 0;
  private hold: Hold[] = [];
  private patience = WAIT_MS.first;
  private heldSince: number | undefined;
  private silentSince: number | undefined;

  /** `again` is a second selector like that of the options, for `learn`. */
  constructor(
    private readonly options: PatternsOptions,
    private readonly report: Report,
    again?: PatternsOptions['selector'],
  ) {
    this.miner = new Miner(report, options.maxPatterns);
    this.chosen = chosenFor(options, report);
    this.rehearsal = chosenFor({ ...options, selector: again }, report);
  }

  /** Takes a first reading of an input that can be read twice. Nothing then has to wait. */
  learn(batch: Batch): void {
    this.rehearsed = true;
    this.rehearsal.visit(batch, (event) => {
      const message = messageOf(event, this.options.field);
      if (message !== undefined) this.miner.add(shapeIn(event, message, this.options.field), '', undefined);
      return true;
    });
  }

  push(batch: Batch): Batch {
    const shapes: Waiting['shapes'] = new Map();
    const taken = this.chosen.visit(batch, (event) => {
      const message = messageOf(event, this.options.field);
      shapes.set(
        event.number,
        message === undefined ? undefined : this.note(shapeIn(event, message, this.options.field)),
      );
      return true;
    });
    this.report.count('dropped', batch.count - taken);
    this.waiting.push({ batch, shapes });
    this.bytes += batch.bytes.length;
    this.silentSince = undefined;
    if (this.hold.length === 0) this.hold = [{ id: undefined }];
    if (this.rehearsed) return this.flush();
    if (this.bytes <= MAX_WAITING) return Batch.empty;
    this.report.warnOnce(
      `tagging ${formatSize(MAX_WAITING)} at a time, so a pattern's id may change on the way. Give the log as a FILE for final ids.`,
    );
    return this.flush();
  }

  tick({ now }: Tick): Batch {
    if (this.waiting.length === 0) return Batch.empty;
    this.heldSince ??= now;
    this.silentSince ??= now;
    if (now - this.heldSince < this.patience && now - this.silentSince < WAIT_MS.silent) return Batch.empty;
    this.patience = WAIT_MS.later;
    return this.flush();
  }

  holds(): Hold[] {
    return this.hold;
  }

  end(): Batch {
    this.chosen.finish();
    return this.flush();
  }

  private note(shape: string): string {
    if (this.rehearsed) return shape;
    let kept = this.shapes.get(shape);
    if (kept === undefined) {
      kept = detached(shape);
      this.shapes.set(kept, kept);
    }
    this.miner.add(kept, '', undefined);
    return kept;
  }

  private flush(): Batch {
    const tagged = this.waiting.map((each) => this.tag(each));
    this.waiting = [];
    this.shapes = new Map();
    this.hold = [];
    this.bytes = 0;
    this.heldSince = undefined;
    return Batch.concat(tagged);
  }

  private tag({ batch, shapes }: Waiting): Batch {
    const writer = this.writer.open(batch);
    const record = new LogRecord(batch);
    for (const [number, shape] of shapes) {
      record.number = number;
      const id = shape === undefined ? undefined : `"${this.miner.idFor(shape)}"`;
      if (id === undefined) writer.keep(record);
      else if (record.fieldCount === 0 || record.find(KEY) >= 0)
        writer.record(new Draft(record).add(KEY, id).toString());
      else {
        writer.copy(record.start, record.end - 2);
        writer.text(`,"${KEY}":${id}}\n`);
      }
    }
    return writer.take();
  }
}
