import { createHmac } from 'node:crypto';
import { Copies, isCommonplace } from './copies.ts';
import { type Put, rewriteText, type Search } from './escapes.ts';
import { rewriteJson, type Visitor } from './json.ts';
import type { Found, Kind } from './kinds/kind.ts';

/** What the names on the way down to a value say about it. */
interface Place {
  readonly key: string;
  /** The kind that the value is, whatever it looks like. All that is under `password` is a secret. */
  readonly named?: Named | undefined;
  readonly isId?: boolean;
}

type Named = readonly [name: string, kind: Kind];

const TOP: Place = { key: '' };
const MAX_KEYS = 5000;
const SIGNS = /[A-Za-z\d]+/g;

/** A name for a value that only the key's holder can work out. It has no digits, so no mask takes it for a number. */
export function hashOf(key: string, label: string, value: string): string {
  const digest = createHmac('sha256', key).update(value).digest('hex').slice(0, 20);
  return `${label}_${digest.replace(/\d/g, (digit) => 'ghijklmnop'[Number(digit)]!)}`;
}

/** Masks some kinds of value in a record: in its values and keys, in the JSON that they hold, and in their copies. */
export class Masker {
  private readonly keys = new Map<string, { place: Place; masked: string }>();
  /** If set, only these values are masked, each as `KIND VALUE`. */
  private chosen: Set<string> | undefined;
  private choosing = false;
  private copies = new Copies();

  /** With a `hashKey`, a value gives way to its hash. */
  constructor(
    private readonly kinds: readonly Named[],
    private readonly hashKey?: string,
  ) {}

  /** With `fields`, as names and JSON, only what those hold is masked, wherever the record has it. */
  mask(record: string, fields?: readonly (readonly [name: string, json: string])[]): string {
    if (!this.copies.isEmpty) this.copies = new Copies();
    this.chosen = fields && new Set();
    this.choosing = true;
    for (const [name, json] of fields ?? []) rewriteJson(json, this.about(name).place, this.masking);
    this.choosing = false;
    if (this.chosen?.size === 0) return record;
    const masked = rewriteJson(record, TOP, this.masking);
    return this.copies.isEmpty ? masked : rewriteJson(masked, TOP, this.sweeping);
  }

  /** Masks the rest of a line whose start, the `context`, was in an earlier record. */
  maskAfter(context: string, text: string): string {
    return this.maskText(text, '', context);
  }

  private readonly masking: Visitor<Place> = {
    enter: (outer, key) => {
      if (outer === TOP && key === '@id') return { key, isId: true };
      const { place } = this.about(key);
      return outer.named && !place.named ? { key, named: outer.named } : place;
    },
    unwrap: (place, name) => (name === undefined ? place : this.masking.enter(place, name)),
    key: (key) => (this.chosen ? this.maskText(key, '') : this.about(key).masked),
    value: (text, place, before) => {
      if (place.isId || text === '') return text;
      // A list of arguments, or a pair that is spelled as {"name":…,"value":…}, names a value by the one before it.
      const labelled = before && before.length < 100 && (before[0] === '-' || place.key === 'value');
      const named = place.named ?? (labelled ? this.about(before).place.named : undefined);
      const replacement = named && (named[1].values?.test(text) ?? true) ? this.take(named, text, true) : undefined;
      return replacement ?? this.maskText(text, place.key);
    },
  };

  private readonly sweeping: Visitor<Place> = {
    enter: (outer, key) => ({ key, isId: outer === TOP && key === '@id' }),
    unwrap: (place) => place,
    value: (text, { isId }) => (isId ? text : rewriteText(text, (view, put) => this.copies.search(view, put))),
  };

  private about(key: string) {
    let known = this.keys.get(key);
    if (known) return known;
    const words = key.slice(-100).replace(/([a-z])([A-Z])/g, '$1_$2');
    const own = structuredClone(key);
    const place = { key: own, named: this.kinds.find(([, { names }]) => names?.test(words)) };
    known = { place, masked: this.chosen ? own : structuredClone(this.maskText(own, '')) };
    if (this.keys.size >= MAX_KEYS) this.keys.clear();
    if (key.length <= 200) this.keys.set(own, known);
    return known;
  }

  private maskText(text: string, key: string, context = ''): string {
    if (context.length + text.length < 6) return text;
    const search: Search = (view, put, shapes) => {
      // A form writes a space as a plus sign.
      const spellings = /\S\+\S/.test(view) ? [view, view.replaceAll('+', ' ')] : [view];
      for (const named of this.kinds) {
        const [, kind] = named;
        const found: Found = (start, end) => {
          if (kind.spares?.test(key) && end - start === view.length) return;
          const replacement = this.take(named, view.slice(start, end), kind.names !== undefined);
          if (replacement) put(start, end, replacement);
          else if (replacement === '') star(view, start, end, kind, put);
        };
        if (kind.names) for (const spelling of spellings) kind.find(spelling, found);
        else if (shapes !== undefined) kind.find(shapes, found);
      }
    };
    return rewriteText(context + text, search, context.length);
  }

  /**
   * What takes a value's place: '' for stars, or undefined if it is to stay. A value that was known `byName` is
   * remembered, since no search would find a copy of it.
   */
  private take([name, kind]: Named, value: string, byName: boolean): string | undefined {
    const normal = kind.normal?.(value) ?? value;
    if (this.choosing) this.chosen?.add(`${name} ${normal}`);
    if (this.chosen?.has(`${name} ${normal}`) === false) return undefined;
    const hashed = this.hashKey !== undefined && !kind.neverHashed && value !== kind.hidden;
    const replacement = hashed ? hashOf(this.hashKey!, name, normal) : (kind.hidden ?? '');
    // A word such as `expired` in `token: expired` is no secret, but it cannot be told from one.
    if (byName && !isCommonplace(value)) this.copies.add(value, replacement);
    return replacement;
  }
}

/** Stars the letters and digits of a value, and leaves what is between them as it is spelled. */
function star(text: string, start: number, end: number, { shown: [first, last] = [0, 0] }: Kind, put: Put): void {
  const value = text.slice(start, end);
  let left = value.replace(/[^A-Za-z\d]/g, '').length - first - last;
  for (const { 0: run, index } of value.slice(first).matchAll(SIGNS)) {
    const length = Math.min(run.length, left);
    if (length > 0) put(start + first + index, start + first + index + length, '*'.repeat(length));
    left -= length;
  }
}
