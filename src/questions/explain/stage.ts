import { type Report, unheard } from '../../base/report.ts';
import { plural } from '../../base/text.ts';
import { Zone } from '../../base/zone.ts';
import { Selector } from '../../language/filter/selector.ts';
import { fieldsOf } from '../../language/filter/syntax.ts';
import { Event } from '../../reading/event.ts';
import type { TimeRange } from '../../reading/time/instants.ts';
import { Batch } from '../../records/batch.ts';
import { textOf } from '../../records/fields.ts';
import { type ChoiceOptions, ChosenEvents } from '../chosen-events.ts';
import { type Summary, wholeInputHold } from '../summary.ts';
import { columnsOf, MAX_FIELDS } from './columns.ts';
import { rankedTraits } from './ranking.ts';
import { type Asked, weighedFields } from './restating.ts';
import { Sample } from './sample.ts';
import type { Trait } from './traits.ts';
import { filterFor, valueIn } from './wording.ts';

/** The `selector` chooses all the events that are compared. Those that match `expression` and are `during` are explained. */
export interface ExplainOptions extends ChoiceOptions, Asked {
  during?: TimeRange | undefined;
  top?: number | undefined;
}

export interface ExplainStage extends Summary {
  /** How many events are on each side so far. */
  totals(): { matching: number; rest: number };
}

export const EXPLAIN_COLUMNS = ['field', 'value', 'share', 'baseline_share', 'count', 'filter'];

/** Says what sets some events apart from the rest. It does no I/O. */
export function explainStage(options: ExplainOptions, report: Report): ExplainStage {
  const { expression, during, fields = [], top = 10 } = options;
  const parsing = { zone: options.zone ?? Zone.local, ...options.parsing };
  const question = expression && new Selector({ ...parsing, expression, asked: true }, report);
  const chosen = new ChosenEvents(options, fields, report);
  const [matching, rest] = [new Sample(), new Sample()];
  const { take, drop, holds } = wholeInputHold();
  let [order, timeless] = [0, 0];
  const span = { first: Number.POSITIVE_INFINITY, last: Number.NEGATIVE_INFINITY };

  const rows = (most: number, said: Report) => {
    if (matching.total === 0 || rest.total === 0) return Batch.empty;
    const records = [...matching.records, ...rest.records];
    const { columns, overflowed } = columnsOf(
      records,
      matching.records.length,
      new Event(parsing, unheard()),
      weighedFields(options),
    );
    if (overflowed) said.warn(`weighed only the first ${MAX_FIELDS} fields. Choose others with --fields or --ignore.`);
    const sides = {
      matching: matching.records.length,
      rest: rest.records.length,
      inOrder: [...records.keys()].sort((a, b) => records[a]!.order - records[b]!.order),
      aboutTime: during !== undefined || (expression !== undefined && fieldsOf(expression).includes('time')),
    };
    const traits = rankedTraits(columns, sides, expression);
    return Batch.of(traits.slice(0, Math.min(top, most)).map((trait) => rowOf(trait, matching, rest)));
  };

  const explainAnswer = (answer: Batch) => {
    const sizes = `${plural(matching.total, 'matching event')} from the other ${rest.total.toLocaleString('en-US')}`;
    if (matching.total === 0 && during && rest.total > 0) {
      const [since, until, first, last] = [during.since, during.until, span.first, span.last].map((time) =>
        Number.isFinite(time) ? parsing.zone.iso(time) : undefined,
      );
      const asked = [since && `from ${since}`, until && `before ${until}`].filter(Boolean).join(' and ');
      report.warn(`no event is ${asked}. The log runs from ${first} to ${last}.`);
    } else if (matching.total === 0) report.warn('no event matches, so there is nothing to explain');
    else if (rest.total === 0)
      report.warn('every event matches, so there is nothing to compare them with. Ask of more of the log.');
    else if (answer.isEmpty) report.warn(`nothing stands out: no value, range or message sets the ${sizes}`);
    else if (!matching.isWhole)
      report.warn(
        `the figures are estimates, from an even sample of ${plural(matching.records.length, 'matching event')}`,
      );
  };

  return {
    push(batch) {
      take();
      chosen.each(batch, (event) => {
        let matches = question?.holdsFor(event) ?? true;
        if (during) {
          const time = event.time();
          if (time === undefined) {
            timeless++;
            return false;
          }
          if (time < span.first) span.first = time;
          if (time > span.last) span.last = time;
          matches &&= time >= during.since && time < during.until;
        }
        (matches ? matching : rest).offer(event.record, order++);
        return true;
      });
      return Batch.empty;
    },
    holds,
    totals: () => ({ matching: matching.total, rest: rest.total }),
    preview: (most) => rows(most, unheard()),
    end() {
      drop();
      question?.finish();
      chosen.finish();
      if (timeless > 0)
        report.warn(`left out ${plural(timeless, 'record')} with no time. Try --time-format or --layout.`);
      const answer = rows(top, report);
      explainAnswer(answer);
      return answer;
    },
  };
}

function rowOf({ tests, ...counts }: Trait, matching: Sample, rest: Sample): string {
  const share = counts.matching / matching.records.length;
  const values = tests.map(valueIn);
  const cells = [
    JSON.stringify(tests.map(({ column }) => column.field).join()),
    tests.length === 1 ? values[0] : JSON.stringify(values.map(textOf).join()),
    Number(share.toPrecision(4)),
    Number((counts.rest / rest.records.length).toPrecision(4)),
    Math.round(share * matching.total),
    JSON.stringify(tests.map(filterFor).join(' and ')),
  ];
  return `{${EXPLAIN_COLUMNS.map((name, at) => `"${name}":${cells[at]}`).join()}}`;
}
