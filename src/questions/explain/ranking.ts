// Picks the traits that stand out, alone or in pairs, and puts them in order.
import type { Expression } from '../../language/filter/syntax.ts';
import type { Column } from './columns.ts';
import { beyondChance, type Counts, evidence, oddsRatio, without } from './evidence.ts';
import { countBoth, inBoth, inEither, type Members, membersOf } from './members.ts';
import { screened } from './restating.ts';
import { type Sides, type Trait, traitsOf } from './traits.ts';

/** In a large log the slightest difference is beyond chance, so a trait must also raise the odds of a match this much. */
const LEAST_ODDS = 4 / 3;
/** Pairs are looked for among this many traits, with at most a few from each field. */
const PAIRED = { traits: 180, ofAField: 8 };
/** In a pair, each half raises the odds at least this many times more with the other than without it. */
const LEAST_INTERACTION = 1.5;
/** Only this many of the strongest traits are compared with each other. */
const COMPARED = 100;
/** Of two traits on the same records, neither can be preferred while the weaker has this share of the evidence. */
const AS_TELLING = 0.8;

interface Found extends Trait {
  members: Members;
}

interface Pair extends Found {
  halves: Trait[];
}

const byEvidence = (a: Trait, b: Trait) => b.evidence - a.evidence;

/** First the likely causes, then what describes the matching records, and last what only follows from an earlier row. */
export function rankedTraits(columns: readonly Column[], sides: Sides, expression: Expression | undefined): Trait[] {
  const offers = columns.map((column) => traitsOf(column, sides));
  const threshold = beyondChance(offers.reduce((sum, { tries }) => sum + tries, 0));
  const byField = offers.map(({ traits }, at) => screened(traits, columns[at]!, sides, expression).sort(byEvidence));
  const standsOut = (trait: Counts, all: Counts) =>
    evidence(trait, all) >= threshold && oddsRatio(trait, all) >= LEAST_ODDS;

  const halves = byField
    .flatMap((traits) => traits.filter((trait) => !trait.describes).slice(0, PAIRED.ofAField))
    .sort(byEvidence)
    .slice(0, PAIRED.traits);
  const pairs: Pair[] = [];
  for (const pair of pairsOf(halves, sides, threshold).sort(byEvidence)) {
    // Two fields that go together would give the same pair many times, in other words.
    const standsOutBeside = (earlier: Pair) =>
      standsOut(without(pair, countBoth(pair.members, earlier.members)), without(sides, earlier));
    if (pairs.every(standsOutBeside)) pairs.push(pair);
  }
  // A value that stands out only through its pair says nothing more.
  const isCovered = (trait: Trait) =>
    pairs.some((pair) => pair.halves.includes(trait) && !standsOut(without(trait, pair), without(sides, pair)));
  const singles = byField.flat().filter((trait) => standsOut(trait, sides) && !isCovered(trait));
  const all: (Trait | Found)[] = [...singles, ...pairs].sort(byEvidence);

  const causes = all.filter((trait) => !trait.describes);
  const compared = causes
    .slice(0, COMPARED)
    .map((trait) => ('members' in trait ? trait : { ...trait, members: membersOf(trait.tests[0]!, sides) }));
  const { leading, following } = sortedOut(compared, sides, standsOut);
  return [...leading, ...all.filter((trait) => trait.describes), ...following, ...causes.slice(COMPARED)];
}

/** The pairs of traits that matter only, or far more, together. */
function pairsOf(halves: readonly Trait[], sides: Sides, threshold: number): Pair[] {
  const members = halves.map((half) => membersOf(half.tests[0]!, sides));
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
      pairs.push({
        ...counts,
        tests: [...a.tests, ...b.tests],
        evidence: found,
        describes: false,
        halves: [a, b],
        members: inBoth(members[first]!, members[second]!),
      });
    }
  }
  return pairs;
}

/** A trait follows from stronger ones if it stands out only on their records, as the zone of a failing host does. */
function sortedOut(traits: readonly Found[], sides: Counts, standsOut: (trait: Counts, all: Counts) => boolean) {
  const [leading, following]: [Found[], Found[]] = [[], []];
  let explained: Members | undefined;
  for (const trait of traits) {
    const { members } = trait;
    const isTwinOf = (earlier: Found) =>
      trait.evidence >= AS_TELLING * earlier.evidence &&
      countBoth(members, earlier.members).matching >= AS_TELLING * trait.matching;
    const leads =
      !explained ||
      standsOut(without(trait, countBoth(members, explained)), without(sides, countBoth(explained, explained))) ||
      leading.some(isTwinOf);
    (leads ? leading : following).push(trait);
    if (leads) explained = explained ? inEither(explained, members) : members;
  }
  return { leading, following };
}
