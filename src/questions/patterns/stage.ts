import type { Report } from '../../base/report.ts';
import type { Selector } from '../../language/filter/selector.ts';
import type { Event } from '../../reading/event.ts';
import type { TimeRange } from '../../reading/time/instants.ts';
import { Batch } from '../../records/batch.ts';
import { type ChoiceFindings, type ChoiceOptions, ChosenEvents } from '../chosen-events.ts';
import { type Summary, wholeInputHold } from '../summary.ts';
import type { ShapeExtract } from './extract.ts';
import { shapeOf, VALUE } from './mask.ts';
import { Miner } from './miner.ts';
import { outcomeOf } from './outcome.ts';
import { byChange, byFrequency } from './ranking.ts';

/** Every option may be left out. */
export interface PatternsOptions extends ChoiceOptions {
  /** The field to mine. By default `message` or `msg`, or else the whole record. */
  field?: string | undefined;
  top?: number | undefined;
  maxPatterns?: number | undefined;
  /** Makes the input's events of an earlier time the baseline for those of a later one. The selector must pass both. */
  times?: { earlier: TimeRange; later: TimeRange } | undefined;
}

export interface PatternsStage extends Summary {
  /** Takes records of the baseline, after which the rows are ranked by how they differ from it. */
  compareWith(batch: Batch, selector?: Selector): void;
  /** Takes events that another thread has picked. */
  absorb(extract: ShapeExtract, choice: ChoiceFindings): void;
}

export function messageOf(event: Event, field: string | undefined): string | undefined {
  if (field !== undefined) return event.text(field);
  return event.message() ?? event.logged() ?? event.record.toString();
}

/** A line of an access log is all values, so only its method counts. Otherwise each browser would make a pattern. */
export function shapeIn(event: Event, message: string, field: string | undefined): string {
  const mayBeRequest = field === undefined && message.includes(' HTTP/');
  const request = mayBeRequest ? event.layers().find((layer) => layer.isHeader && !layer.wraps) : undefined;
  const method = request?.text('status') && request.text('method');
  return method ? `${method} ${VALUE}` : shapeOf(message);
}

export function chosenFor({ field, ...reading }: PatternsOptions, report: Report): ChosenEvents {
  return new ChosenEvents(reading, field === undefined ? [] : [field], report);
}

const isIn = ({ since, until }: TimeRange, time = Number.NaN) => time >= since && time < until;

/** Gives a row for each template of the messages: `pattern`, `count`, `first`, `last`, `example`, `pattern_id`. It does no I/O. */
export function patternsStage(options: PatternsOptions, report: Report): PatternsStage {
  const { field, times, top = Number.POSITIVE_INFINITY } = options;
  const miner = new Miner(report, options.maxPatterns);
  const chosen = chosenFor(options, report);
  const { take, drop, holds } = wholeInputHold();
  let baseline: ChosenEvents | undefined;
  const compares = () => baseline !== undefined || times !== undefined;
  const rows = (most: number) => Batch.of((compares() ? byChange : byFrequency)(miner.patterns(), Math.min(top, most)));
  let earlier = 0;
  return {
    compareWith(batch, selector) {
      baseline ??= chosenFor({ ...options, selector }, report);
      baseline.visit(batch, (event) => {
        const message = messageOf(event, field);
        if (message !== undefined) miner.addBaseline(shapeIn(event, message, field), outcomeOf(event));
        return true;
      });
    },
    push(batch) {
      take();
      chosen.each(batch, (event) => {
        const message = messageOf(event, field);
        if (message === undefined) return false;
        const time = event.time();
        if (!times || isIn(times.later, time))
          miner.add(shapeIn(event, message, field), message, time, compares() ? outcomeOf(event) : undefined);
        else if (isIn(times.earlier, time)) {
          miner.addBaseline(shapeIn(event, message, field), outcomeOf(event));
          earlier++;
        } else return false;
        return true;
      });
      return Batch.empty;
    },
    absorb({ shapes, examples, numbers, times }, choice) {
      chosen.absorb(choice);
      for (let event = 0; event < numbers.length; event++) {
        const [number, time] = [numbers[event]!, times[event]!];
        miner.add(shapes[number]!, examples[number]!, Number.isNaN(time) ? undefined : time);
      }
    },
    holds,
    preview: rows,
    end() {
      drop();
      chosen.finish();
      if (times && earlier === 0)
        report.warn('the log has no event of the earlier time, so every pattern counts as new');
      return rows(top);
    },
  };
}
