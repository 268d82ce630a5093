import { nearest } from '../base/nearest.ts';
import { forEachGuarded, REGEX_LIMIT_MS } from '../base/regex.ts';
import type { Report } from '../base/report.ts';
import { detached, plural } from '../base/text.ts';
import { parseInstant, type TimeRange } from '../base/time.ts';
import { Zone } from '../base/zone.ts';
import type { Batch } from '../pipe/batch.ts';
import { LogRecord } from '../pipe/record.ts';
import { compileFilter, type EvaluateOptions, type Predicate, riskyPatterns } from './evaluate.ts';
import { type Expression, fieldsOf } from './syntax.ts';

export const MISS = 0;
export const HIT = 1;
/** A regular expression ran out of time, so it is not known whether the record matches. */
export const STUCK = 2;

export interface Selection extends EvaluateOptions {
  expression?: Expression | undefined;
  range?: TimeRange | undefined;
}

/** Judges the records of a batch by a filter and a range of time. */
export class Selector {
  private readonly matches: Predicate;
  private readonly risky: string[];
  private readonly watch: FieldWatch;
  private timeless = 0;

  constructor(
    private readonly selection: Selection,
    private readonly report: Report,
  ) {
    const { expression } = selection;
    this.matches = expression ? compileFilter(expression, selection) : () => true;
    this.risky = expression ? riskyPatterns(expression) : [];
    this.watch = new FieldWatch(expression ? fieldsOf(expression) : [], report);
  }

  /** For each record, `MISS`, `HIT` or `STUCK`. */
  judge(batch: Batch): Uint8Array {
    const record = new LogRecord(batch);
    const verdicts = new Uint8Array(batch.count);
    const judgeOne = (number: number) => {
      record.number = number;
      verdicts[number] = this.matches(record) && this.inRange(record) ? HIT : MISS;
    };
    this.watch.see(batch);
    if (this.risky.length === 0) {
      for (let number = 0; number < verdicts.length; number++) judgeOne(number);
      return verdicts;
    }
    forEachGuarded(verdicts.length, judgeOne, (number) => {
      verdicts[number] = STUCK;
      const patterns = this.risky.map((pattern) => `'${pattern}'`).join(' or ');
      this.report.alert(
        `stopped ${patterns} after ${REGEX_LIMIT_MS} ms on one record, which is kept. Remove nested repeats such as (a+)*.`,
      );
    });
    return verdicts;
  }

  /** Says what explains a short answer. */
  finish(): void {
    this.watch.finish();
    if (this.timeless > 0)
      this.report.warn(`left out ${plural(this.timeless, 'record')} with no time to hold against --since or --until`);
  }

  private inRange(record: LogRecord): boolean {
    const { range, zone = Zone.local } = this.selection;
    if (!range) return true;
    const time = parseInstant(record.text('time') ?? '', zone);
    if (time === undefined) this.timeless++;
    return time !== undefined && time >= range.since && time < range.until;
  }
}

const MAX_NAMES = 500;

/** Notices fields that no record has, which usually means a mistyped name. */
export class FieldWatch {
  private unseen: string[];
  private readonly names = new Set<string>();

  constructor(
    fields: readonly string[],
    private readonly report: Report,
  ) {
    this.unseen = [...new Set(fields)];
  }

  see(batch: Batch): void {
    for (const record = new LogRecord(batch); this.unseen.length > 0 && record.next(); ) {
      this.unseen = this.unseen.filter((field) => record.json(field) === undefined);
      if (record.number < 10 && this.names.size < MAX_NAMES)
        for (const key of record.keys()) this.names.add(detached(key));
    }
  }

  finish(): void {
    if (this.names.size === 0) return;
    for (const field of this.unseen) {
      const near = nearest(field, this.names);
      const hint =
        near.length > 0
          ? `Did you mean ${near.join(' or ')}?`
          : `There are: ${[...this.names].slice(0, 20).join(', ')}.`;
      this.report.warn(`no record has the field '${field}'. ${hint}`);
    }
  }
}
