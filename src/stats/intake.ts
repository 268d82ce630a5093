import type { Report } from '../base/report.ts';
import { FieldWatch, MISS, type Selector } from '../expression/selector.ts';
import { EventCursor } from '../parse/event-cursor.ts';
import type { ParseOptions } from '../parse/line-parser.ts';
import type { Batch } from '../pipe/batch.ts';

export interface IntakeOptions extends ParseOptions {
  selector?: Selector | undefined;
}

/** Picks the events that a summary is about, and notices `fields` that none has. */
export class Intake {
  private readonly cursor: EventCursor;
  private readonly watch: FieldWatch;

  constructor(
    private readonly options: IntakeOptions,
    fields: readonly string[],
    private readonly report: Report,
  ) {
    this.cursor = new EventCursor(options, report);
    this.watch = new FieldWatch(fields, report, this.cursor);
  }

  /** Offers each selected event to `take`, and says how many it took. */
  visit(batch: Batch, take: (event: EventCursor) => boolean): number {
    const verdicts = this.options.selector?.judge(batch);
    let taken = 0;
    this.watch.see(batch);
    for (const event = this.cursor.open(batch); event.next(); ) {
      if (verdicts?.[event.number] !== MISS && take(event)) taken++;
    }
    return taken;
  }

  /** As `visit`, and counts the events as summed up or dropped. */
  each(batch: Batch, take: (event: EventCursor) => boolean): void {
    const taken = this.visit(batch, take);
    this.report.count('dropped', batch.count - taken);
    this.report.count('summed up', taken);
  }

  finish(): void {
    this.options.selector?.finish();
    this.watch.finish();
  }
}
