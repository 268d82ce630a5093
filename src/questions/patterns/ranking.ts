import type { Pattern } from './miner.ts';
import { fieldsOfOutcome } from './outcome.ts';

/** A surge is at least this many times the expected count, and this many standard deviations above it. */
const SURGE = { ratio: 2, deviations: 3 };
const CHANGES = ['new', 'surged', 'steady', 'fell'] as const;

const iso = (time: number) => (Number.isFinite(time) ? new Date(time).toISOString() : null);
const byCount = (a: Pattern, b: Pattern) => b.count - a.count || a.order - b.order;

function rowOf({ text, count, example, first, last, id }: Pattern, more: object = {}): string {
  return JSON.stringify({ pattern: text, count, ...more, first: iso(first), last: iso(last), example, pattern_id: id });
}

/** The rows of the most frequent patterns. */
export function byFrequency(patterns: Pattern[], most: number): string[] {
  return patterns
    .sort(byCount)
    .slice(0, most)
    .map((pattern) => rowOf(pattern));
}

/** The rows of what is new since the baseline, then of what has surged, then of the rest. Each outcome has a row. */
export function byChange(patterns: Pattern[], most: number): string[] {
  const scale = scaleOf(patterns);
  const judged = patterns
    .flatMap((pattern) => [...pattern.outcomes!].map(([outcome, part]) => ({ ...pattern, ...part, outcome })))
    .filter(({ count }) => count > 0)
    .map((pattern) => {
      const { count, baseline } = pattern;
      const ratio = count / (baseline * scale);
      // Both counts are taken as Poisson samples of one rate.
      const deviations = (count - baseline * scale) / Math.sqrt((count + baseline) * scale);
      const marked = Math.abs(deviations) >= SURGE.deviations && Math.max(ratio, 1 / ratio) >= SURGE.ratio;
      const change = baseline === 0 ? 'new' : !marked ? 'steady' : ratio > 1 ? 'surged' : 'fell';
      return { pattern, ratio, change, surge: change === 'surged' ? deviations : 0 } as const;
    });
  return judged
    .sort(
      (a, b) =>
        CHANGES.indexOf(a.change) - CHANGES.indexOf(b.change) || b.surge - a.surge || byCount(a.pattern, b.pattern),
    )
    .slice(0, most)
    .map(({ pattern, ratio, change }) =>
      rowOf(pattern, {
        change,
        baseline: pattern.baseline,
        ratio: change === 'new' ? null : Number(ratio.toPrecision(3)),
        ...fieldsOfOutcome(pattern.outcome),
      }),
    );
}

/**
 * How much larger the log is than its baseline: the median growth of the baseline's messages. Unlike the ratio of
 * the totals, a flood of one message does not move it. No pattern gets to decide it alone if there are others.
 */
function scaleOf(patterns: Pattern[]): number {
  const shared = patterns
    .filter(({ count, baseline }) => count > 0 && baseline > 0)
    .map(({ count, baseline }) => ({ growth: count / baseline, weight: Math.log2(1 + baseline) }))
    .sort((a, b) => a.growth - b.growth);
  let left = shared.reduce((sum, { weight }) => sum + weight, 0) / 2;
  for (const { growth, weight } of shared) {
    left -= weight;
    if (left <= 0 || shared.length === 2) return growth;
  }
  return 1;
}
