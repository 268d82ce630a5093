import type { Event } from '../../reading/event.ts';
import { shortDecimal } from '../../reading/value/quantity.ts';

export interface ExtractFields {
  by: readonly string[];
  of: readonly string[];
  distinct: readonly string[];
}

/** All that `stats` needs of some events, as data that one thread can hand to another. */
export interface Extract {
  /** Each spelling of a group: the JSON of its `by` fields, a line each. */
  keys: string[];
  /** For each event, the number of its key. */
  groups: Int32Array;
  /** For each event and `of` field: its value if that is a short decimal, or else NaN, and its text is next in `texts`. */
  amounts: Float64Array;
  texts: (string | undefined)[];
  /** For each event and `distinct` field, its JSON. */
  distincts: string[];
}

export class Extractor {
  private numbers = new Map<string, number>();
  private groups: number[] = [];
  private amounts: number[] = [];
  private texts: Extract['texts'] = [];
  private distincts: string[] = [];

  constructor(private readonly fields: ExtractFields) {}

  readonly add = (event: Event): boolean => {
    const { by, of, distinct } = this.fields;
    let key = '';
    for (let at = 0; at < by.length; at++) {
      const json = event.json(by[at]!) ?? 'null';
      key = at === 0 ? json : `${key}\n${json}`;
    }
    let number = this.numbers.get(key);
    if (number === undefined) {
      number = this.numbers.size;
      this.numbers.set(key, number);
    }
    this.groups.push(number);
    for (let at = 0; at < of.length; at++) {
      const text = event.text(of[at]!);
      const amount = text === undefined ? Number.NaN : shortDecimal(text);
      this.amounts.push(amount);
      if (Number.isNaN(amount)) this.texts.push(text);
    }
    for (let at = 0; at < distinct.length; at++) this.distincts.push(event.json(distinct[at]!) ?? 'null');
    return true;
  };

  /** The events since the last call. */
  take(): Extract {
    const { numbers, groups, amounts, texts, distincts } = this;
    [this.numbers, this.groups, this.amounts, this.texts, this.distincts] = [new Map(), [], [], [], []];
    const keys = [...numbers.keys()];
    return { keys, groups: new Int32Array(groups), amounts: new Float64Array(amounts), texts, distincts };
  }
}
