import { forEachGuarded, REGEX_LIMIT_MS } from '../base/regex.ts';
import type { Report } from '../base/report.ts';
import { Zone } from '../base/zone.ts';
import { FieldWatch, type Sightings } from '../language/field-watch.ts';
import { HIT, MISS, type Selector, type SelectorFindings } from '../language/filter/selector.ts';
import { Event } from '../reading/event.ts';
import type { ParseOptions } from '../reading/formats/line-parser.ts';
import type { Batch } from '../records/batch.ts';

/** Which events a summary is about, and how to read them. */
export interface ChoiceOptions {
  /** It must read events as `zone` and `parsing` say. */
  selector?: Selector | undefined;
  zone?: Zone | undefined;
  parsing?: ParseOptions | undefined;
}

/** What was learnt in picking from some of the input, as data that one thread can hand to another. */
export interface ChoiceFindings {
  selector: SelectorFindings | undefined;
  sightings: Sightings;
}

/** Picks the events for a summary, and notices `fields` that none has. */
export class ChosenEvents {
  private readonly cursor: Event;
  private readonly watch: FieldWatch;

  constructor(
    private readonly options: ChoiceOptions,
    fields: readonly string[],
    private readonly report: Report,
  ) {
    this.cursor = new Event({ zone: options.zone ?? Zone.local, ...options.parsing }, report);
    this.watch = new FieldWatch(fields, report);
  }

  /** Offers each selected event to `take`, and says how many it took. */
  visit(batch: Batch, take: (event: Event) => boolean): number {
    const { selector, parsing } = this.options;
    let taken = 0;
    if (selector && !selector.isRisky) {
      this.watch.see(batch, this.cursor);
      selector.eachMatch(batch, (event) => {
        if (take(event)) taken++;
      });
      return taken;
    }
    const selected = selector?.judge(batch);
    const verdicts = parsing?.own ? this.readable(batch, selected) : selected;
    this.watch.see(batch, this.cursor, parsing?.own && ((number) => verdicts![number] === MISS));
    for (const event = this.cursor.open(batch); event.next(); ) {
      if (verdicts?.[event.number] === MISS) continue;
      if (take(event)) taken++;
    }
    return taken;
  }

  /** As `visit`, and counts the events as summed up or dropped. */
  each(batch: Batch, take: (event: Event) => boolean): void {
    const taken = this.visit(batch, take);
    this.report.count('dropped', batch.count - taken);
    this.report.count('summed up', taken);
  }

  findings(): ChoiceFindings {
    return { selector: this.options.selector?.findings(), sightings: this.watch.latest() };
  }

  absorb({ selector, sightings }: ChoiceFindings): void {
    if (selector) this.options.selector?.absorb(selector);
    this.watch.absorb(sightings);
  }

  finish(): void {
    this.options.selector?.finish();
    this.watch.finish();
  }

  /** Tries the user's layout under a time limit first, since summing up cannot be broken off and begun again. */
  private readable(batch: Batch, verdicts: Uint8Array = new Uint8Array(batch.count).fill(HIT)): Uint8Array {
    const event = this.cursor.open(batch);
    const read = (number: number) => {
      event.number = number;
      if (verdicts[number] !== MISS) event.layers();
    };
    forEachGuarded(batch.count, read, (number) => {
      verdicts[number] = MISS;
      this.report.alert(
        `left out a record on which --layout took over ${REGEX_LIMIT_MS} ms. Put text between its fields.`,
      );
    });
    return verdicts;
  }
}
