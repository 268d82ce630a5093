/**
 * Milliseconds to wait after `failures` earlier failures in a row. The wait doubles from `least` up to `most`, and up
 * to a quarter of it is taken off at random, so that the hosts of one outage do not all come back at once.
 */
export function backOff(failures: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, least * 2 ** Math.min(failures, 30)) * (1 - Math.random() / 4));
}
