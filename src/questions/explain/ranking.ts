// Picks the traits that stand out, alone or in pairs, and puts them in order.
import type { Column } from './columns.ts';
import { beyondChance, type Counts, evidence, oddsRatio, without } from './evidence.ts';
import { type Sides, type Trait, traitsOf } from './traits.ts';

/** In a large log the slightest difference is beyond chance, so a trait must also raise the odds of a match this much. */
const LEAST_ODDS = 1.5;
/** Pairs are looked for among this many values, with at most a few from each field. */
const PAIRED = { values: 80, ofAField: 8 };
/** In a pair, each value raises the odds at least this many times more with the other than without it. */
const LEAST_INTERACTION = 2;

/** The most telling first. Those that only describe the matching records come behind the others. */
export function rankedTraits(columns: readonly Column[], sides: Sides, allowed: (trait: Trait) => boolean): Trait[] {
  const offers = columns.map((column) => traitsOf(column, sides));
  const threshold = beyondChance(offers.reduce((sum, { tries }) => sum + tries, 0));
  const byField = offers.map(({ traits }) => traits.filter(allowed).sort(mostTellingFirst));
  const standsOut = (trait: Counts, all: Counts) =>
    evidence(trait, all) >= threshold && oddsRatio(trait, all) >= LEAST_ODDS;

  const halves = byField
    .flatMap((traits) =>
      traits.filter((trait) => !trait.describes && 'code' in trait.tests[0]!).slice(0, PAIRED.ofAField),
    )
    .sort(mostTellingFirst)
    .slice(0, PAIRED.values);
  const kept: Pair[] = [];
  for (const pair of pairsOf(halves, sides, threshold).sort(mostTellingFirst)) {
    // Two fields that always go together would give the same pair twice, and a shadow of it many times.
    if (!kept.some((earlier) => isShadow(pair, earlier, sides, threshold))) kept.push(pair);
  }
  // A value that stands out only through its pair says nothing more.
  const isCovered = (trait: Trait) =>
    kept.some((pair) => pair.halves.includes(trait) && !standsOut(without(trait, pair), without(sides, pair)));
  const singles = byField.flat().filter((trait) => standsOut(trait, sides) && !isCovered(trait));
  return [...singles, ...kept].sort(mostTellingFirst);
}

const mostTellingFirst = (a: Trait, b: Trait) => Number(a.describes) - Number(b.describes) || b.evidence - a.evidence;

/** Which records of each side have a trait, a bit for each. */
interface Members {
  matching: Uint32Array;
  rest: Uint32Array;
}

interface Pair extends Trait {
  halves: Trait[];
  members: Members;
}

/** The pairs of values that matter only, or far more, together. */
function pairsOf(halves: readonly Trait[], sides: Sides, threshold: number): Pair[] {
  const members = halves.map((half) => membersOf(half, sides));
  const pairs: Pair[] = [];
  for (const [first, a] of halves.entries()) {
    for (const [second, b] of halves.entries()) {
      if (second <= first || a.tests[0]!.column === b.tests[0]!.column) continue;
      const counts = countBoth(members[first]!, members[second]!);
      const found = evidence(counts, sides);
      const needsBoth =
        found >= Math.max(a.evidence + threshold, b.evidence + threshold, 2 * threshold) &&
        oddsRatio(counts, a) >= LEAST_INTERACTION * Math.max(1, oddsRatio(without(b, counts), without(sides, a)));
      if (!needsBoth) continue;
      const both = (side: keyof Members) => members[first]![side].map((word, at) => word & members[second]![side][at]!);
      pairs.push({
        ...counts,
        tests: [...a.tests, ...b.tests],
        evidence: found,
        describes: false,
        halves: [a, b],
        members: { matching: both('matching'), rest: both('rest') },
      });
    }
  }
  return pairs;
}

function isShadow(pair: Pair, earlier: Pair, sides: Sides, threshold: number): boolean {
  const outside = without(pair, countBoth(pair.members, earlier.members));
  return evidence(outside, without(sides, earlier)) < threshold;
}

function membersOf({ tests: [test] }: Trait, sides: Sides): Members {
  const { column, code } = test as { column: Column; code: number };
  const bits = (codes: Int32Array) => {
    const words = new Uint32Array(Math.ceil(codes.length / 32));
    for (let row = 0; row < codes.length; row++) if (codes[row] === code) words[row >> 5]! |= 1 << (row & 31);
    return words;
  };
  return {
    matching: bits(column.codes.subarray(0, sides.matching)),
    rest: bits(column.codes.subarray(sides.matching)),
  };
}

function countBoth(a: Members, b: Members): Counts {
  return { matching: bitsInBoth(a.matching, b.matching), rest: bitsInBoth(a.rest, b.rest) };
}

function bitsInBoth(a: Uint32Array, b: Uint32Array): number {
  let count = 0;
  for (let at = 0; at < a.length; at++) for (let word = a[at]! & b[at]!; word !== 0; word &= word - 1) count++;
  return count;
}
