import { Trouble } from './errors.ts';

export const KiB = 1024;
export const MiB = 1024 * KiB;

const DAY = 86_400_000;
/** Milliseconds in each unit. As plain lengths of time, a month is 30 days and a year 365. */
export const DURATION_UNITS = {
  ms: 1,
  s: 1000,
  m: 60_000,
  h: 3_600_000,
  d: DAY,
  w: 7 * DAY,
  mo: 30 * DAY,
  y: 365 * DAY,
};
export type TimeUnit = keyof typeof DURATION_UNITS;

/** An amount of one unit, which calendar arithmetic needs where milliseconds will not do. */
export interface Period {
  amount: number;
  unit: TimeUnit;
}

export function parsePeriod(text: string): Period {
  const match = /^(\d+(?:\.\d+)?) ?(ms|s|mo|m|h|d|w|y)$/.exec(text === '0' ? '0s' : text);
  if (!match) throw new Trouble('expected a duration such as 500ms, 2s, 5m, 1h, 1d, 1w, 1mo or 1y');
  return { amount: Number(match[1]), unit: match[2] as TimeUnit };
}

/** Milliseconds. */
export function parseDuration(text: string): number {
  const { amount, unit } = parsePeriod(text);
  return amount * DURATION_UNITS[unit];
}

/** Bytes. `KB` is 1000; `KiB` and a bare `K` are 1024. */
export function parseSize(text: string): number {
  const match = /^(\d+(?:\.\d+)?) ?(?:([kmgt])(ib|b)?|b)?$/i.exec(text);
  if (!match) throw new Trouble('expected a size such as 4096, 512KiB or 1MB');
  const base = match[3]?.toLowerCase() === 'b' ? 1000 : 1024;
  return Math.floor(Number(match[1]) * base ** ' kmgt'.indexOf(match[2]?.toLowerCase() ?? ' '));
}

export function parseCount(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new Trouble('expected a whole number');
  return Number(text);
}

/** Wraps a parser so that it refuses numbers outside a range, whose ends are given as a user would type them. */
export function within(parse: (text: string) => number, least: string, most: string): (text: string) => number {
  return (text) => {
    const value = parse(text);
    if (value < parse(least) || value > parse(most)) throw new Trouble(`expected ${least} to ${most}`);
    return value;
  };
}

export function formatSize(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${['B', 'KiB', 'MiB', 'GiB', 'TiB'][power]}`;
}

export function formatDuration(ms: number): string {
  const unit = (['d', 'h', 'm', 's'] as const).find((name) => ms >= DURATION_UNITS[name]) ?? 'ms';
  return `${Number((ms / DURATION_UNITS[unit]).toFixed(unit === 'ms' ? 0 : 1))}${unit}`;
}
