import type { Report } from '../base/report.ts';
import { detached } from '../base/text.ts';
import { Gauge } from '../reading/value/sum.ts';
import { Batch } from '../records/batch.ts';
import { Draft } from '../records/draft.ts';
import { type ChoiceOptions, ChosenEvents } from './chosen-events.ts';
import { type Summary, wholeInputHold } from './summary.ts';

export interface TopOptions extends ChoiceOptions {
  count: number;
  field: string;
  smallest?: boolean | undefined;
}

interface Entry {
  score: number;
  record: string;
  /** The field's JSON, if it was read from the message. */
  found: string | undefined;
}

/** Keeps the records with the largest value of a field. Of equals, the earlier wins. */
export function topStage({ count, field, smallest, ...reading }: TopOptions, report: Report): Summary {
  const chosen = new ChosenEvents(reading, [field], report);
  const gauge = new Gauge(field, report, reading.parsing?.zone);
  const { take, drop, holds } = wholeInputHold();
  let entries: Entry[] = [];
  let least = Number.NEGATIVE_INFINITY;

  const trim = () => {
    entries = entries.sort((a, b) => b.score - a.score).slice(0, count);
    least = entries[count - 1]?.score ?? least;
  };
  const rows = (most: number) => {
    trim();
    const shown = ({ record, found }: Entry) =>
      found === undefined ? record : Draft.of(record).add(field, found).toString();
    return Batch.of(entries.slice(0, most).map(shown));
  };

  return {
    push(batch) {
      take();
      chosen.each(batch, (event) => {
        const score = gauge.read(event.text(field)) * (smallest ? -1 : 1);
        if (score > least) {
          const found = event.record.json(field) === undefined ? detached(event.json(field)!) : undefined;
          if (entries.push({ score, record: event.record.toString(), found }) >= 2 * count) trim();
        }
        return !Number.isNaN(score);
      });
      return Batch.empty;
    },
    holds,
    preview: rows,
    end() {
      drop();
      chosen.finish();
      gauge.finish();
      return rows(count);
    },
  };
}
