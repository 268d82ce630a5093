// The traits that one field offers: its values, or a range of its numbers.
import { Zone } from '../../base/zone.ts';
import { SPELLINGS } from '../../reading/formats/layer.ts';
import { timeOf } from '../../reading/time/time-reader.ts';
import { textOf } from '../../records/fields.ts';
import type { Column } from './columns.ts';
import { type Counts, evidence } from './evidence.ts';
import { bestRange, type Numbers, numbersOf, RANGE_TRIES, type Range } from './ranges.ts';

/** Something that a record can have. */
export interface Trait extends Counts {
  /** One test, or two that must both hold. */
  tests: Test[];
  evidence: number;
  /** Whether it is more likely to describe the matching records than to be their cause. */
  describes: boolean;
}

export type Test = { column: Column; code: number } | ({ column: Column; range: Range } & Numbers);

/** What is known of all the sampled records. The matching ones come first. */
export interface Sides extends Counts {
  /** The rows in the order of the input. */
  inOrder: readonly number[];
  /** Whether the question is about a range of time. */
  aboutTime: boolean;
}

/** Names of fields whose numbers are labels, and have no size. */
const LABEL = /(?:^|[_.-])(?:id|pid|tid|uid|port|seq|offset)$|[a-z]I[dD]$/;
/**
 * The few records of one id often fail together. So an id counts only from this many matches, which must also be this
 * share of them all, or so many times what the tenth commonest id has.
 */
const ID_NEEDS = { count: 10, share: 0.02, times: 5 };
/** In a field with this few values, one that is no commoner among the matches may still be half of a pair. */
const FEW_VALUES = 9;
/** A range must have this much more evidence than a simpler trait of its field. */
const MARGIN = 6;
/** A field is looked at in this many places, to see whether it is a counter. */
const LOOKS = 200;

/** `tries` is how many traits had the chance to stand out, found or not. */
export function traitsOf(column: Column, sides: Sides): { traits: Trait[]; tries: number } {
  const { field, values, codes } = column;
  if (holdsTimes(column)) return { traits: [], tries: 0 };
  const [matching, rest] = [new Int32Array(values.length), new Int32Array(values.length)];
  for (let row = 0; row < codes.length; row++) (row < sides.matching ? matching : rest)[codes[row]!]!++;

  const present = codes.length - matching[0]! - rest[0]!;
  const isId = values.length > 20 && values.length > present / 10;
  const least = isId ? leastForAnId(matching, sides) : 2;
  let tries = 0;
  const traits: Trait[] = [];
  for (let code = field === 'message' ? 1 : 0; code < values.length; code++) {
    if (matching[code]! + rest[code]! >= least && values.length > 1) tries++;
    if (matching[code]! < least) continue;
    const counts = { matching: matching[code]!, rest: rest[code]! };
    const found = evidence(counts, sides);
    if (found > 0 || values.length <= FEW_VALUES)
      traits.push({ ...counts, tests: [{ column, code }], evidence: found, describes: code === 0 });
  }

  const numbers = field === 'level' || LABEL.test(field) ? undefined : numbersOf(column);
  if (!numbers) return { traits, tries };
  if (values.length > 20 && runsWithTheLog(numbers.byRow, sides)) return { traits: [], tries: 0 };
  tries += Math.min(RANGE_TRIES, 2 * values.length);
  const range = bestRange(numbers.byRow, sides, MARGIN);
  const simplest = traits.reduce((most, trait) => (trait.describes ? most : Math.max(most, trait.evidence)), 0);
  if (!range || range.evidence < simplest + MARGIN) return { traits, tries };
  const tests = [{ column, range, ...numbers }];
  return {
    traits: [{ matching: range.matching, rest: range.rest, tests, evidence: range.evidence, describes: false }],
    tries,
  };
}

function leastForAnId(matching: Int32Array, sides: Counts): number {
  const tenth = matching.slice(1).sort().at(-10)!;
  return Math.max(ID_NEEDS.count, Math.min(ID_NEEDS.share * sides.matching, ID_NEEDS.times * tenth));
}

function holdsTimes({ field, values }: Column): boolean {
  const named = SPELLINGS.time.includes(field);
  // Many an account number could be read as an epoch, so a bare number is a time only under the name of one.
  const isTime = (text: string) =>
    (named && /^\d\d:\d\d:\d\d(?![\d:])/.test(text)) ||
    ((named || !/^[\d.]+$/.test(text)) && timeOf(text, Zone.utc) !== undefined);
  return field !== 'message' && values.length > 1 && values.slice(1, 4).every((json) => isTime(textOf(json)!));
}

/** Whether the numbers are a counter or a clock. Of a range of time, so is whatever rises steadily through the log. */
function runsWithTheLog(byRow: Float64Array, { inOrder, aboutTime }: Sides): boolean {
  const numbers = inOrder.map((row) => byRow[row]!).filter((number) => !Number.isNaN(number));
  const stride = Math.max(1, Math.floor(numbers.length / LOOKS));
  let [rises, falls] = [0, 0];
  for (let at = stride; at < numbers.length; at += stride) {
    const step = numbers[at]! - numbers[at - (aboutTime ? stride : 1)]!;
    if (step > 0) rises++;
    else if (step < 0) falls++;
  }
  return rises + falls >= 20 && Math.min(rises, falls) <= (rises + falls) / 10;
}
