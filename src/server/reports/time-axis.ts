import type { Period } from '../../base/units.ts';
import type { Zone } from '../../base/zone.ts';
import { nextPeriod } from '../../questions/stats/windows/windows.ts';
import { startOfPeriod } from '../../reading/time/instants.ts';

/** How many times as long as the events themselves a silence after them may be, and still be drawn for all time. */
const LONGEST_SILENCE = 4;

/** Where a picture of all time ends: now, unless its events are so long ago that they would be a sliver. */
export const endOfAllTime = (first: number, last: number, now: number): number =>
  now - last <= LONGEST_SILENCE * (last - first) ? Math.max(now, last) : last;

/** The start of each window from the one that holds `first` to the one that holds `last`, and the end of that. */
export function edgesOf(first: number, last: number, period: Period, zone: Zone): number[] {
  const edges = [startOfPeriod(first, period, zone)];
  while (edges.at(-1)! <= last) edges.push(nextPeriod(edges.at(-1)!, period, zone));
  return edges;
}
