import { distance } from 'fastest-levenshtein';

/** Up to three names that a mistyped one may have meant, best first. */
export function nearest(typed: string, names: Iterable<string>): string[] {
  const wanted = typed.toLowerCase();
  return [...names]
    .map((name) => {
      const lower = name.toLowerCase();
      const part = Math.min(lower.length, wanted.length) > 2 && (lower.includes(wanted) || wanted.includes(lower));
      return { name, cost: Math.min(distance(wanted, lower), part ? 2 : 3) };
    })
    .filter(({ name, cost }) => cost <= 2 && cost < name.length)
    .sort((a, b) => a.cost - b.cost)
    .slice(0, 3)
    .map(({ name }) => name);
}
