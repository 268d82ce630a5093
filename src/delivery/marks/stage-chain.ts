import type { Report } from '../../base/report.ts';
import type { Batch } from '../../records/batch.ts';
import { streamOf } from '../../records/id.ts';
import type { Ending, Hold, Stage } from '../contracts.ts';
import type { Mark } from './mark.ts';

/** Takes a stream in order. A stream with marks ends with its last mark; one without has `tick` and `end`. */
export interface Receiver {
  write(batch: Batch): void;
  mark(mark: Mark): void;
  tick(now: number): void;
  end(ending: Ending): void;
}

/** Joins stages in front of a receiver. */
export function chain(stages: readonly Stage[], last: Receiver, report: Report): Receiver {
  return stages.reduceRight<Receiver>((next, stage) => new StageLink(stage, next, report), last);
}

/** A mark that waits for what was held when it came, each with its size at that time. */
interface Delayed {
  mark: Mark;
  held: Map<Hold, number | undefined>;
}

const MAX_DELAYED = 1024;

/** Carries marks round one stage, so that none is ever confirmed ahead of a record that the stage still keeps. */
class StageLink implements Receiver {
  private delayed: Delayed[] = [];
  /** The newest mark that can be confirmed. */
  private released: Pick<Mark, 'seq' | 'holds'> = { seq: 0, holds: [] };

  constructor(
    private readonly stage: Stage,
    private readonly next: Receiver,
    private readonly report: Report,
  ) {}

  write(batch: Batch): void {
    this.pass(this.stage.push(batch));
  }

  tick(now: number): void {
    this.pass(this.stage.tick?.({ now, busy: () => false }));
    this.next.tick(now);
  }

  end(ending: Ending): void {
    this.pass(this.stage.end?.({ keeps: () => false }));
    this.next.end(ending);
  }

  mark(mark: Mark): void {
    const { stage } = this;
    if (!mark.seeks && stage.relayWarning) this.report.warnOnce(stage.relayWarning);
    const streams = new Set([...mark.behind, ...mark.holds.map(streamOf)]);
    const busy = (stream: string | undefined) =>
      streams.has('*') || (stream === undefined ? streams.size > 0 : streams.has(stream));
    const mayGrow = (stream = '') => (mark.silences?.[stream] ?? Number.POSITIVE_INFINITY) < (stage.timeout ?? 0);
    const keeps = (stream: string | undefined) => mark.last !== 'complete' || busy(stream) || mayGrow(stream);
    if (mark.last) this.pass(stage.end?.({ keeps }));
    else this.pass(stage.tick?.({ now: mark.clock, busy }));

    const holds = [...(stage.holds?.() ?? [])];
    const ids = holds.flatMap((hold) => hold.id ?? []);
    if (holds.length === 0 || (mark.seeks && ids.length === holds.length)) {
      this.delayed = [];
      this.released = { seq: mark.seq, holds: [...mark.holds, ...ids] };
      this.next.mark({ ...mark, ...this.released });
      return;
    }
    // The mark goes on under an older number, which confirms nothing new but keeps the later stages' clocks going.
    this.delay(mark, holds);
    const kept = holds.map((hold) => (hold.id === undefined ? '*' : streamOf(hold.id)));
    const { seq, holds: heldThen } = this.released;
    this.next.mark({ ...mark, seq, holds: heldThen, behind: [...new Set([...streams, ...kept])] });
  }

  private delay(mark: Mark, holds: Hold[]): void {
    const current = new Set(holds);
    this.delayed = this.delayed.filter((waiting) => {
      const held = [...waiting.held];
      // Starting again from a mark that fell inside an event would send the event's second half alone.
      if (held.some(([hold, size]) => hold.size !== size)) return false;
      const stillHeld = held.filter(([hold]) => current.has(hold)).length;
      if (stillHeld === 0 && waiting.mark.seq >= this.released.seq) this.released = waiting.mark;
      // One that waits for just what the new mark waits for has no use of its own.
      return stillHeld > 0 && stillHeld < holds.length;
    });
    if (this.delayed.length >= MAX_DELAYED) this.delayed.pop();
    this.delayed.push({ mark, held: new Map(holds.map((hold) => [hold, hold.size])) });
  }

  private pass(batch: Batch | undefined): void {
    if (batch && !batch.isEmpty) this.next.write(batch);
  }
}
