// The traits that one field offers: its values, or a range of its numbers.
import { Zone } from '../../base/zone.ts';
import { SPELLINGS } from '../../reading/formats/layer.ts';
import { timeOf } from '../../reading/time/time-reader.ts';
import { textOf } from '../../records/fields.ts';
import type { Column } from './columns.ts';
import { type Counts, evidence } from './evidence.ts';
import { bestRange, numbersOf, RANGE_TRIES, type Range } from './ranges.ts';

/** Something that a record can have. */
export interface Trait extends Counts {
  /** One test, or two that must both hold. */
  tests: Test[];
  evidence: number;
  /** Whether it is more likely to describe the matching records than to be their cause. */
  describes: boolean;
}

export type Test = { column: Column; code: number } | { column: Column; range: Range; unit: string };

/** What is known of all the sampled records. The matching ones come first. */
export interface Sides extends Counts {
  /** The rows in the order of the input. */
  inOrder: readonly number[];
  /** Whether the question is about a range of time. */
  aboutTime: boolean;
}

/** Names of fields that say how something turned out. */
const OUTCOME =
  /(?:^|[_.-]|(?<=[a-z])(?=[A-Z]))(?:[Ll]evel|[Ss]everity|PRIORITY|[Pp]riority|[Ss]tatus|[Cc]ode|[Rr]esult|[Oo]utcome|[Ss]uccess|[Oo]k|[Ff]ailed)(?:[_.-]?(?:[Tt]ext|[Cc]lass|[Nn]ame|[Nn]umber|no))?$/;
/** Names of fields whose numbers are labels, and have no size. */
const LABEL = /(?:^|[_.-])(?:id|pid|tid|uid|port|seq|offset)$|[a-z]I[dD]$/;
/** An id is on a few records by its nature, so one of its values counts only from this many and this share. */
const ID_NEEDS = { count: 10, share: 0.02 };
/** A range must have this much more evidence than a simpler trait of its field. */
const MARGIN = 6;
const LOOKS = 200;

/** `tries` is how many traits had the chance to stand out, found or not. */
export function traitsOf(column: Column, sides: Sides): { traits: Trait[]; tries: number } {
  const { field, values, codes } = column;
  if (holdsTimes(column)) return { traits: [], tries: 0 };
  const [matching, rest] = [new Int32Array(values.length), new Int32Array(values.length)];
  for (let row = 0; row < codes.length; row++) (row < sides.matching ? matching : rest)[codes[row]!]!++;

  // A field decides the question if nearly every match has a value that nothing else has.
  let [decided, tries] = [0, 0];
  for (let code = 1; code < values.length; code++)
    if (matching[code]! > 1 && rest[code]! / sides.rest <= matching[code]! / sides.matching / 200)
      decided += matching[code]!;
  const decides = !sides.aboutTime && decided >= 0.9 * sides.matching;
  if (decides && OUTCOME.test(field)) return { traits: [], tries: 0 };
  const onlyInMatches = !sides.aboutTime && rest[0]! >= 0.995 * sides.rest;
  const describes = onlyInMatches || (decides && field === 'message');

  const present = codes.length - matching[0]! - rest[0]!;
  const isId = values.length > 20 && values.length > present / 10;
  const least = isId ? Math.max(ID_NEEDS.count, ID_NEEDS.share * sides.matching) : 2;
  const traits: Trait[] = [];
  for (let code = field === 'message' ? 1 : 0; code < values.length; code++) {
    if (matching[code]! + rest[code]! >= least && values.length > 1) tries++;
    if (matching[code]! < least) continue;
    const counts = { matching: matching[code]!, rest: rest[code]! };
    const found = evidence(counts, sides);
    if (found > 0)
      traits.push({ ...counts, tests: [{ column, code }], evidence: found, describes: describes || code === 0 });
  }

  const numbers = field === 'level' || LABEL.test(field) ? undefined : numbersOf(column);
  if (!numbers) return { traits, tries };
  if (values.length > 20 && runsWithTheLog(numbers.byRow, sides)) return { traits: [], tries: 0 };
  tries += Math.min(RANGE_TRIES, 2 * values.length);
  const range = bestRange(numbers.byRow, sides, MARGIN);
  const simplest = traits.reduce((most, trait) => (trait.describes ? most : Math.max(most, trait.evidence)), 0);
  if (!range || range.evidence < simplest + MARGIN) return { traits, tries };
  const tests = [{ column, range, unit: numbers.unit }];
  return {
    traits: [{ matching: range.matching, rest: range.rest, tests, evidence: range.evidence, describes }],
    tries,
  };
}

function holdsTimes({ field, values }: Column): boolean {
  const named = SPELLINGS.time.includes(field);
  // Many an account number could be read as an epoch, so a bare number is a time only under the name of one.
  const isTime = (text: string) =>
    /^\d\d:\d\d:\d\d(?![\d:])/.test(text) && named
      ? true
      : (named || !/^[\d.]+$/.test(text)) && timeOf(text, Zone.utc) !== undefined;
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
