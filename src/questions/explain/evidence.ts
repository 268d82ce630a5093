// How strongly some counts say that a trait is commoner among the matching records than among the rest.

/** Some records, counted on each side of the question. */
export interface Counts {
  matching: number;
  rest: number;
}

/** The chance that is accepted of reporting something in a log where nothing stands out. */
const FALSE_ALARMS = 0.02;

export const without = (all: Counts, part: Counts): Counts => ({
  matching: all.matching - part.matching,
  rest: all.rest - part.rest,
});

const term = (seen: number, expected: number) => (seen > 0 ? seen * Math.log(seen / expected) : 0);

/** The log-likelihood ratio of the two-by-two table, which is half the G statistic. Zero if the trait is no commoner. */
export function evidence({ matching, rest }: Counts, all: Counts): number {
  if (matching * all.rest <= rest * all.matching) return 0;
  const share = (matching + rest) / (all.matching + all.rest);
  return (
    term(matching, all.matching * share) +
    term(all.matching - matching, all.matching * (1 - share)) +
    term(rest, all.rest * share) +
    term(all.rest - rest, all.rest * (1 - share))
  );
}

/** The evidence that chance is unlikely to reach in any of so many tries. Chance reaches `e` once in `exp(e)`. */
export const beyondChance = (tries: number): number => Math.log(Math.max(1, tries) / FALSE_ALARMS);

/** How many times greater the odds of a match are with the trait than without. */
export function oddsRatio(trait: Counts, all: Counts): number {
  const odds = ({ matching, rest }: Counts) => (matching + 0.5) / (rest + 0.5);
  return odds(trait) / odds(without(all, trait));
}
