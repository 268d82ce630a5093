// Finds the range of a numeric field that best sets the matching records apart.
import { toNumber } from '../../base/number.ts';
import { parseQuantity, shortDecimal } from '../../reading/value/quantity.ts';
import { textOf } from '../../records/fields.ts';
import type { Column } from './columns.ts';
import { type Counts, evidence, without } from './evidence.ts';

/** A range with two ends is looked for between this many places among the numbers of each side. */
const PLACES = 40;
/** About how many independent tries the search of one field amounts to. */
export const RANGE_TRIES = 500;
/** Among thousands of numbers a few matches lie close together by chance, so a range with two ends needs this many. */
const LEAST_BETWEEN = 10;
const UNITS = { milliseconds: 'ms', bytes: 'B', percent: '%' };

export interface Numbers {
  /** For each record; NaN where it has none. */
  byRow: Float64Array;
  unit: string;
}

export interface Range extends Counts {
  /** `from` is inside the range and `below` is not. An open end is infinite. */
  from: number;
  below: number;
  evidence: number;
}

/** Undefined unless nearly all the values are numbers, durations or sizes. */
export function numbersOf({ values, codes }: Column): Numbers | undefined {
  const byCode = new Float64Array(values.length).fill(Number.NaN);
  let [unit, others] = ['', 0];
  for (let code = 1; code < values.length; code++) {
    let number = shortDecimal(values[code]!);
    if (Number.isNaN(number)) {
      const text = textOf(values[code])!;
      const quantity = parseQuantity(text);
      if (quantity) unit = UNITS[quantity[1]];
      number = quantity?.[0] ?? toNumber(text) ?? Number.NaN;
      if (Number.isNaN(number) && ++others > values.length / 10) return undefined;
    }
    byCode[code] = number;
  }
  if (values.length - others <= 3) return undefined;
  const byRow = new Float64Array(codes.length);
  for (let row = 0; row < codes.length; row++) byRow[row] = byCode[codes[row]!]!;
  return { byRow, unit };
}

/** The matching records come first in `byRow`. A range has two ends only if that adds `margin` to its evidence. */
export function bestRange(byRow: Float64Array, all: Counts, margin: number): Range | undefined {
  const cuts = cutsOf(byRow, all);
  const last = cuts.length - 1;
  let best = { low: 0, high: 0, evidence: 0, score: 0 };
  const consider = (low: number, high: number) => {
    if (low >= high || (low === 0 && high === last)) return;
    const [counts, twoEnds] = [without(cuts[high]!, cuts[low]!), low > 0 && high < last];
    if (twoEnds && counts.matching < LEAST_BETWEEN) return;
    const found = evidence(counts, all);
    const score = found - (twoEnds ? margin : 0);
    if (score > best.score) best = { low, high, evidence: found, score };
  };

  const coarse: number[] = [];
  const place = ({ matching, rest }: Counts) =>
    Math.floor((PLACES * matching) / all.matching) + Math.floor((PLACES * rest) / all.rest);
  for (let at = 0; at <= last; at++)
    if (at === 0 || at === last || place(cuts[at]!) > place(cuts[at - 1]!)) coarse.push(at);
  for (const low of coarse) for (const high of coarse) consider(low, high);
  // Then each end that is not open is moved to the best place near it.
  const near = (at: number) => [coarse[coarse.indexOf(at) - 1] ?? at, coarse[coarse.indexOf(at) + 1] ?? at] as const;
  const [lows, highs] = [near(best.low), near(best.high)];
  if (best.low > 0) for (let at = lows[0]; at <= lows[1]; at++) consider(at, best.high);
  if (best.high < last) for (let at = highs[0]; at <= highs[1]; at++) consider(best.low, at);
  if (best.score === 0) return undefined;

  const edge = (at: number) => roundestAbove(cuts[at - 1]!.number, cuts[at]!.number);
  return {
    ...without(cuts[best.high]!, cuts[best.low]!),
    from: best.low === 0 ? Number.NEGATIVE_INFINITY : edge(best.low),
    below: best.high === last ? Number.POSITIVE_INFINITY : edge(best.high),
    evidence: best.evidence,
  };
}

/** Each different number in rising order, and then infinity, with the counts of the records below it. */
function cutsOf(byRow: Float64Array, all: Counts): (Counts & { number: number })[] {
  const [ours, theirs] = [byRow.slice(0, all.matching).sort(), byRow.slice(all.matching).sort()];
  const at = (numbers: Float64Array, place: number) =>
    place < numbers.length && !Number.isNaN(numbers[place]) ? numbers[place]! : Number.POSITIVE_INFINITY;
  const cuts = [];
  for (let matching = 0, rest = 0; ; ) {
    const number = Math.min(at(ours, matching), at(theirs, rest));
    cuts.push({ number, matching, rest });
    if (number === Number.POSITIVE_INFINITY) return cuts;
    while (ours[matching] === number) matching++;
    while (theirs[rest] === number) rest++;
  }
}

/** The number with the fewest digits that is above `low` and no more than `high`. */
function roundestAbove(low: number, high: number): number {
  if (low < 0 && high >= 0) return 0;
  for (let power = Math.ceil(Math.log10(Math.max(-low, high))); power > -20; power--) {
    const round = Number((Math.floor(high / 10 ** power) * 10 ** power).toPrecision(15));
    if (round > low && round <= high) return round;
  }
  return high;
}
