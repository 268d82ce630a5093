import { nearest } from '../../base/nearest.ts';
import { forEachGuarded, REGEX_LIMIT_MS } from '../../base/regex.ts';
import type { Report } from '../../base/report.ts';
import { detached, plural } from '../../base/text.ts';
import { Zone } from '../../base/zone.ts';
import { Event } from '../../reading/event.ts';
import type { ParseOptions } from '../../reading/formats/line-parser.ts';
import type { TimeRange } from '../../reading/time/instants.ts';
import type { Batch } from '../../records/batch.ts';
import type { SignSearch } from '../../records/kernels/sign-search.ts';
import { LogRecord } from '../../records/record.ts';
import { prefilterFor } from '../prefilter.ts';
import { compileFilter, type EvaluateOptions, type Predicate, riskyPatterns } from './evaluate.ts';
import { type Expression, fieldsOf } from './syntax.ts';

export const MISS = 0;
export const HIT = 1;
/** A regular expression ran out of time, so it is not known whether the record matches. */
export const STUCK = 2;

export interface Selection extends EvaluateOptions, Omit<ParseOptions, 'zone'> {
  expression?: Expression | undefined;
  range?: TimeRange | undefined;
}

/** Judges the records of a batch by a filter and a range of time. */
export class Selector {
  private readonly matches: Predicate;
  private readonly risky: string[];
  private readonly watch: FieldWatch;
  private readonly cursor: Event;
  private search: { prefilter: SignSearch | undefined } | undefined;
  private timeless = 0;

  constructor(
    private readonly selection: Selection,
    private readonly report: Report,
  ) {
    const { expression } = selection;
    this.matches = expression ? compileFilter(expression, selection) : () => true;
    this.risky = [...(expression ? riskyPatterns(expression) : []), ...(selection.own ? [selection.own.source] : [])];

    this.cursor = new Event({ ...selection, zone: selection.zone ?? Zone.local }, report);
    this.watch = new FieldWatch(expression ? fieldsOf(expression) : [], report);
  }

  /** For `fileSource`. It lets everything through until each field has been seen, so that the hints stay true. */
  readonly prefilter = (): SignSearch | undefined => {
    const { expression, own } = this.selection;
    // A layout can cut a value out of the middle of a word, where no sign would be seen.
    if (!expression || own || !this.watch.isSatisfied) return undefined;
    this.search ??= { prefilter: prefilterFor(expression) };
    return this.search.prefilter;
  };

  /** Whether one record could take too long, so that only `judge` may be used. */
  get isRisky(): boolean {
    return this.risky.length > 0;
  }

  /** Judges the records of a batch one at a time, and hands on each match with all that has been parsed of it. */
  eachMatch(batch: Batch, take: (event: Event) => void): void {
    for (const record = this.cursor.open(batch); record.next(); ) if (this.accepts(record)) take(record);
  }

  /** For each record, `MISS`, `HIT` or `STUCK`. */
  judge(batch: Batch): Uint8Array {
    const record = this.cursor.open(batch);
    const verdicts = new Uint8Array(batch.count);
    const judgeOne = (number: number) => {
      record.number = number;
      verdicts[number] = this.accepts(record) ? HIT : MISS;
    };
    if (!this.isRisky) {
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

  private accepts(record: Event): boolean {
    this.watch.look(record);
    return this.matches(record) && this.inRange(record);
  }

  private inRange(record: Event): boolean {
    const { range } = this.selection;
    if (!range) return true;
    const time = record.time();
    if (time === undefined) this.timeless++;
    return time !== undefined && time >= range.since && time < range.until;
  }
}

const MAX_NAMES = 500;

/** Notices fields that no record has, which usually means a mistyped name. */
export class FieldWatch {
  private unseen: string[];
  private readonly names = new Set<string>();

  /** With a `cursor`, which `see` opens and moves, the fields that can be read from a message count too. */
  constructor(
    fields: readonly string[],
    private readonly report: Report,
    private readonly cursor?: Event,
  ) {
    this.unseen = [...new Set(fields)];
  }

  get isSatisfied(): boolean {
    return this.unseen.length === 0;
  }

  see(batch: Batch): void {
    if (this.isSatisfied) return;
    for (const record = this.cursor?.open(batch) ?? new LogRecord(batch); !this.isSatisfied && record.next(); )
      this.look(record);
  }

  /** Like `see`, for one record that is being read anyway. */
  look(record: LogRecord | Event): void {
    if (this.isSatisfied) return;
    this.unseen = this.unseen.filter((field) => record.json(field) === undefined);
    if (record.number < 10 && this.names.size < MAX_NAMES)
      for (const key of record.keys()) this.names.add(detached(key));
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
