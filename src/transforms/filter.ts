import type { Report } from '../base/report.ts';
import type { Hold, Stage } from '../delivery/contracts.ts';
import { MISS, type Selector, STUCK } from '../language/filter/selector.ts';
import { Batch } from '../records/batch.ts';
import { Draft } from '../records/draft.ts';
import { BatchWriter } from '../records/writer.ts';

export interface FilterOptions {
  /** Records to pass before and after each match. */
  before?: number;
  after?: number;
  /** Makes it exit 1 if nothing matched. */
  exitStatus?: boolean;
}

/** Passes the records that a selector picks, and their neighbours if asked. */
export class FilterStage implements Stage {
  private readonly writer = new BatchWriter();
  /** The latest records not passed on, each as its batch and number. */
  private earlier: [Batch, number][] = [];
  private afterLeft = 0;

  constructor(
    private readonly selector: Selector,
    private readonly options: FilterOptions,
    private readonly report: Report,
  ) {}

  push(batch: Batch): Batch {
    const { before = 0, after = 0 } = this.options;
    const verdicts = this.selector.judge(batch);
    const writer = this.writer.open(batch);
    const { ends } = batch;
    let passed = 0;
    for (let number = 0; number < ends.length; number++) {
      const verdict = verdicts[number];
      if (verdict !== MISS) {
        if (this.earlier.length > 0) passed += this.passEarlier(before);
        this.afterLeft = after;
      } else if (this.afterLeft > 0) {
        this.afterLeft--;
      } else {
        if (before > 0 && this.earlier.push([batch, number]) > 2 * before) this.earlier = this.earlier.slice(-before);
        continue;
      }
      passed++;
      if (verdict === STUCK)
        writer.record(Draft.of(batch.line(number).toString()).replace('@stuck', 'true').toString());
      else writer.copy(batch.start(number), ends[number]!);
      writer.ended();
    }
    this.report.count('dropped', ends.length - passed);
    return writer.take();
  }

  end(): Batch {
    this.selector.finish();
    if (this.options.exitStatus && !this.selector.matched) this.report.status = 1;
    return Batch.empty;
  }

  private passEarlier(before: number): number {
    const context = this.earlier.slice(-before);
    for (const [batch, number] of context) {
      this.writer.bytes(batch.bytes.subarray(batch.start(number), batch.ends[number]));
      this.writer.ended();
    }
    this.earlier = [];
    return context.length;
  }
}

/** Swallows records and ends with one that gives their `count`. */
export function countStage(report: Report): Stage {
  const hold: Hold = { id: undefined };
  let count = 0;
  let holding = false;
  return {
    push(batch) {
      count += batch.count;
      holding = true;
      return Batch.empty;
    },
    holds: () => (holding ? [hold] : []),
    end() {
      holding = false;
      report.count('merged', count - 1);
      return Batch.of([`{"count":${count}}`]);
    },
  };
}
