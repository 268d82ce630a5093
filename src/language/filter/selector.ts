import { isatty } from 'node:tty';
import { forEachGuarded } from '../../base/regex.ts';
import type { Report } from '../../base/report.ts';
import { plural } from '../../base/text.ts';
import { Zone } from '../../base/zone.ts';
import { Event, LOGGED } from '../../reading/event.ts';
import type { ParseOptions } from '../../reading/formats/line-parser.ts';
import type { TimeRange } from '../../reading/time/instants.ts';
import type { Batch } from '../../records/batch.ts';
import type { SignSearch } from '../../records/kernels/sign-search.ts';
import { FieldWatch, type Sightings } from '../field-watch.ts';
import { prefilterFor } from '../prefilter.ts';
import { compileFilter, type Predicate, riskyPatterns } from './evaluate.ts';
import { adviceFor, spelledOut } from './reading-back.ts';
import { type Expression, fieldsOf } from './syntax.ts';

export const MISS = 0;
export const HIT = 1;
/** A regular expression ran out of time, so it is not known whether the record matches. */
export const STUCK = 2;

export interface Selection extends Partial<ParseOptions> {
  expression?: Expression | undefined;
  range?: TimeRange | undefined;
  /** For `=` and `~`. Bare words ignore case anyway. */
  ignoreCase?: boolean | undefined;
  /** Set by a question, whose user should hear how it was read if nothing matches. */
  asked?: boolean | undefined;
}

/** What a selector has learnt from some of the input, as data that one thread can hand to another. */
export interface SelectorFindings {
  matched: boolean;
  sightings: Sightings;
}

/** Judges the records of a batch by a filter and a range of time. */
export class Selector {
  readonly watch: FieldWatch;
  /** Whether any record has passed. */
  matched = false;
  private readonly matches: Predicate;
  private readonly risky: string[];
  private readonly cursor: Event;
  private search: { prefilter: SignSearch | undefined } | undefined;
  private timeless = 0;
  private judged: { batch: Batch; verdicts: Uint8Array } | undefined;

  constructor(
    private readonly selection: Selection,
    private readonly report: Report,
  ) {
    const { expression } = selection;
    this.matches = expression ? compileFilter(expression, { ...selection, report }) : () => true;
    this.risky = [...(expression ? riskyPatterns(expression) : []), ...(selection.own ? [selection.own.source] : [])];

    this.cursor = new Event({ ...selection, zone: selection.zone ?? Zone.local }, report);
    this.watch = new FieldWatch(expression ? fieldsOf(expression).filter((field) => field !== LOGGED) : [], report);
  }

  /** For `fileSource`. It lets everything through until each field has been seen, so that the hints stay true. */
  readonly prefilter = (): SignSearch | undefined => {
    const { expression, own, separator } = this.selection;
    // A layout can cut a value out of the middle of a word, where no sign would be seen.
    if (!expression || own || !this.watch.isSatisfied) return undefined;
    this.search ??= { prefilter: prefilterFor(expression, separator) };
    return this.search.prefilter;
  };

  /** Whether one record could take too long, so that each must be judged under a time limit. */
  get isRisky(): boolean {
    return this.risky.length > 0;
  }

  /** Judges the records of a batch one at a time, and hands on each match with all that has been parsed of it. */
  eachMatch(batch: Batch, take: (event: Event) => void): void {
    const verdicts = this.isRisky ? this.judge(batch) : undefined;
    for (const event = this.cursor.open(batch); event.next(); )
      if (verdicts ? verdicts[event.number] !== MISS : this.accepts(event)) take(event);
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
      this.matched = true;
      this.report.runaway(this.risky, 'is kept');
    });
    return verdicts;
  }

  /** Whether one event matches, for a caller that goes through the events of a batch itself. */
  holdsFor(event: Event): boolean {
    if (!this.isRisky) return this.accepts(event);
    const { batch } = event.record;
    if (this.judged?.batch !== batch) this.judged = { batch, verdicts: this.judge(batch) };
    return this.judged.verdicts[event.number] !== MISS;
  }

  findings(): SelectorFindings {
    return { matched: this.matched, sightings: this.watch.latest() };
  }

  absorb({ matched, sightings }: SelectorFindings): void {
    this.matched ||= matched;
    this.watch.absorb(sightings);
  }

  /** Says what explains a short answer. */
  finish(): void {
    this.watch.finish();
    if (this.timeless > 0)
      this.report.warn(`left out ${plural(this.timeless, 'record')} with no time to hold against --since or --until`);
    else if (this.selection.asked && !this.matched && !this.watch.missesAField) this.readBack();
  }

  /**
   * A cron job's stderr is mailed, so away from a terminal this is said only of a filter that can be misread,
   * or of one with several terms that was asked of files.
   */
  private readBack(): void {
    const { expression, range, zone = Zone.local } = this.selection;
    const advice = expression && adviceFor(expression);
    const ofFiles = [...this.watch.sightings.unseen.keys()].some(Boolean);
    if (!advice && !isatty(2) && !(ofFiles && expression && 'terms' in expression)) return;
    const edge = (word: string, time = Number.NaN) => (Number.isFinite(time) ? [`${word} ${zone.iso(time)}`] : []);
    const parts = [expression ? spelledOut(expression) : [], edge('from', range?.since), edge('before', range?.until)];
    this.report.warn(`nothing matches ${parts.flat().join(', ')}${advice ? `. ${advice}` : ''}`);
  }

  private accepts(record: Event): boolean {
    this.watch.look(record);
    const accepted = this.matches(record) && this.inRange(record);
    this.matched ||= accepted;
    return accepted;
  }

  private inRange(record: Event): boolean {
    const { range } = this.selection;
    if (!range) return true;
    const time = record.time();
    if (time === undefined) this.timeless++;
    return time !== undefined && time >= range.since && time < range.until;
  }
}
