import type { Report } from '../../base/report.ts';
import { detached } from '../../base/text.ts';
import { hashOf } from '../stats/distinct.ts';
import { cluster } from './cluster.ts';
import { LONGEST_SHAPE, VALUE } from './mask.ts';
import { ANY, isWord, tokensOf } from './outline.ts';

export const MAX_SHAPES = 20_000;
/** The shape of all that was too rare to keep. No message has it. */
const OTHER = '\x02';
/** A new shape is tried against at most this many templates that start as it does. */
const MAX_TRIED = 200;
/** The messages of a shape are told apart by at most this many outcomes. */
export const MAX_OUTCOMES = 100;

/** What is known of the messages of one shape or pattern. */
export interface Tally {
  count: number;
  /** How many the baseline had. */
  baseline: number;
  first: number;
  last: number;
  example: string;
  /** Which message the example was. */
  order: number;
  /** The part of the messages that had each outcome, such as an exception or a status. */
  outcomes?: Map<string, Tally>;
}

/** A long shape takes the room of several. */
const roomFor = (shape: string) => 1 + (shape.length >> 8);

export interface Pattern extends Tally {
  id: string;
  text: string;
}

const emptyTally = (): Tally => {
  const never = Number.POSITIVE_INFINITY;
  return { count: 0, baseline: 0, first: never, last: -never, example: '', order: never };
};

function absorb(tally: Tally, other: Tally): Tally {
  tally.count += other.count;
  tally.baseline += other.baseline;
  tally.first = Math.min(tally.first, other.first);
  tally.last = Math.max(tally.last, other.last);
  if (other.order < tally.order) Object.assign(tally, { example: other.example, order: other.order });
  for (const [outcome, part] of other.outcomes ?? []) absorb(partOf(tally, outcome), part);
  return tally;
}

/** Outcomes past the limit are counted as the empty one, which stands for none. */
function partOf(tally: Tally, outcome: string): Tally {
  tally.outcomes ??= new Map();
  const { outcomes } = tally;
  const key = outcomes.size < MAX_OUTCOMES || outcomes.has(outcome) ? outcome : '';
  if (!outcomes.has(key)) outcomes.set(detached(key), emptyTally());
  return outcomes.get(key)!;
}

const textOf = (template: string) =>
  template === OTHER ? '(other)' : template.replaceAll(ANY, VALUE).replaceAll(VALUE, '<*>');
/** It starts with a letter, so that nothing takes it for a number. */
const idOf = (text: string) => `p${(hashOf(text) % 2 ** 48).toString(16).padStart(12, '0')}`;

/** Counts messages by shape, and merges the shapes into patterns when asked, or when there are too many to keep. */
export class Miner {
  private tallies = new Map<string, Tally>();
  /** The templates that earlier merging left, by their length and first token. */
  private learned = new Map<string, { template: string; tokens: string[] }[]>();
  private seen = 0;
  private used = 0;
  private grouping: Map<string, string[]> | undefined;
  private ids: Map<string, string> | undefined;

  constructor(
    private readonly report: Report,
    private readonly maxShapes = MAX_SHAPES,
  ) {}

  add(shape: string, message: string, time: number | undefined, outcome?: string): void {
    const tally = this.tallyOf(shape);
    this.count(tally, message, time);
    if (outcome !== undefined) this.count(this.part(tally, outcome), message, time);
    this.seen++;
  }

  addBaseline(shape: string, outcome: string): void {
    const tally = this.tallyOf(shape);
    tally.baseline++;
    this.part(tally, outcome).baseline++;
  }

  patterns(): Pattern[] {
    const byText = new Map<string, Pattern>();
    for (const [template, tally] of this.merged()) {
      const text = textOf(template);
      const pattern = byText.get(text) ?? { ...emptyTally(), id: idOf(text), text };
      absorb(pattern, tally);
      byText.set(text, pattern);
    }
    return [...byText.values()];
  }

  /** The id of the pattern that a shape now belongs to. */
  idFor(shape: string): string {
    if (!this.ids) {
      this.ids = new Map();
      for (const [template, shapes] of this.grouped()) {
        const id = idOf(textOf(template));
        for (const each of shapes) this.ids.set(each, id);
      }
    }
    return this.ids.get(shape) ?? this.ids.get(this.match(shape) ?? shape) ?? idOf(textOf(shape));
  }

  private count(tally: Tally, message: string, time: number | undefined): void {
    if (tally.count++ === 0)
      Object.assign(tally, { example: detached(message.slice(0, LONGEST_SHAPE)), order: this.seen });
    if (time === undefined) return;
    if (time < tally.first) tally.first = time;
    if (time > tally.last) tally.last = time;
  }

  /** Each outcome after a shape's first takes the room of a shape. */
  private part(tally: Tally, outcome: string): Tally {
    const before = tally.outcomes?.size ?? 1;
    const part = partOf(tally, outcome);
    this.used += tally.outcomes!.size - before;
    return part;
  }

  private grouped(): Map<string, string[]> {
    this.grouping ??= cluster(this.tallies.keys());
    return this.grouping;
  }

  private merged(): [template: string, tally: Tally][] {
    const sum = (shapes: string[]) =>
      shapes.reduce((all, shape) => absorb(all, this.tallies.get(shape)!), emptyTally());
    return [...this.grouped()].map(([template, shapes]) => [template, sum(shapes)]);
  }

  private tallyOf(shape: string): Tally {
    let tally = this.tallies.get(shape) ?? this.tallies.get(this.match(shape) ?? shape);
    if (tally && this.used < 2 * this.maxShapes) return tally;
    if (this.used >= this.maxShapes) {
      this.compact();
      return this.tallyOf(shape);
    }
    tally = emptyTally();
    this.tallies.set(detached(shape), tally);
    this.used += roomFor(shape);
    this.grouping = this.ids = undefined;
    return tally;
  }

  private match(shape: string): string | undefined {
    if (this.learned.size === 0) return undefined;
    const own = tokensOf(shape);
    const fits = (token: string, at: number) =>
      token === own[at] || (token === ANY && (own[at] === VALUE || isWord(own[at]!)));
    const starting = (first: string | undefined) =>
      this.learned.get(`${own.length} ${first}`)?.find(({ tokens }) => tokens.every(fits));
    return (starting(own[0]) ?? starting(ANY))?.template;
  }

  /** Keeps templates in place of their shapes, and frees half of the room at the cost of the rarest if need be. */
  private compact(): void {
    const size = ([, { count, baseline }]: [string, Tally]) => count + baseline;
    const all = this.merged().sort((a, b) => size(b) - size(a));
    let kept = 0;
    const room = ([template, { outcomes }]: [string, Tally]) => roomFor(template) + (outcomes?.size ?? 1) - 1;
    for (this.used = 0; kept < all.length && this.used + room(all[kept]!) <= this.maxShapes / 2; kept++)
      this.used += room(all[kept]!);
    const rare = all.splice(kept);
    this.tallies = new Map(all);
    if (rare.length > 0) {
      const other = this.tallies.get(OTHER) ?? emptyTally();
      this.tallies.set(
        OTHER,
        rare.reduce((sum, [, tally]) => absorb(sum, tally), other),
      );
      this.report.alert(`too many patterns to keep; the rarest are counted together as "(other)". See --max-patterns.`);
    }
    this.learned = new Map();
    for (const [template] of all.filter(([each]) => each.includes(ANY))) {
      const tokens = tokensOf(template);
      const key = `${tokens.length} ${tokens[0]}`;
      const list = this.learned.get(key) ?? [];
      if (list.length < MAX_TRIED) this.learned.set(key, [...list, { template, tokens }]);
    }
    this.grouping = this.ids = undefined;
  }
}
