import { Trouble } from '../../base/errors.ts';
import { DURATION_UNITS, type Period, parseDuration, parsePeriod, type TimeUnit } from '../../base/units.ts';
import type { Zone } from '../../base/zone.ts';

const ISO = /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?)? ?(Z|([+-])(\d\d):?(\d\d)?)?$/i;
const EPOCH = /^(\d{9,19})(\.\d+)?$/;

/** Epoch milliseconds of an ISO 8601 time or of an epoch in seconds, milliseconds, microseconds or nanoseconds. */
export function parseInstant(text: string, zone: Zone): number | undefined {
  const iso = ISO.exec(text);
  if (!iso) {
    const digits = EPOCH.exec(text)?.[1]?.length;
    return digits
      ? Math.floor(Number(text) / 1000 ** (Math.max(0, Math.ceil((digits - 10) / 3)) - 1) + 1e-4)
      : undefined;
  }
  const part = (index: number) => Number(iso[index] ?? 0);
  const day = Date.UTC(part(1), part(2) - 1, part(3));
  if (new Date(day).getUTCMonth() !== part(2) - 1 || part(4) > 24 || part(5) > 59 || part(6) > 60) return undefined;
  const wall =
    day + (part(4) * 3600 + part(5) * 60 + part(6)) * 1000 + Number((iso[7] ?? '').padEnd(3, '0').slice(0, 3));
  if (!iso[8]) return zone.fromWall(wall);
  return wall - (iso[9] === '-' ? -1 : 1) * (part(10) * 60 + part(11)) * 60_000;
}

/** The start of the period that holds an instant, by the zone's calendar. Weeks start on Monday. */
export function startOfPeriod(instant: number, { amount, unit }: Period, zone: Zone): number {
  const wall = zone.toWall(instant);
  if (unit === 'mo' || unit === 'y') {
    const months = amount * (unit === 'y' ? 12 : 1);
    const date = new Date(wall);
    const month = Math.floor((date.getUTCFullYear() * 12 + date.getUTCMonth()) / months) * months;
    return zone.fromWall(Date.UTC(Math.floor(month / 12), month % 12));
  }
  const length = amount * DURATION_UNITS[unit];
  const origin = unit === 'w' ? 4 * DURATION_UNITS.d : 0;
  return zone.fromWall(Math.floor((wall - origin) / length) * length + origin, instant - ((wall - origin) % length));
}

function ago(now: number, { amount, unit }: Period, zone: Zone): number {
  if ((unit !== 'mo' && unit !== 'y') || !Number.isInteger(amount)) return now - amount * DURATION_UNITS[unit];
  const date = new Date(zone.toWall(now));
  const day = date.getUTCDate();
  date.setUTCMonth(date.getUTCMonth() - amount * (unit === 'y' ? 12 : 1));
  // 31 March less a month is the last day of February.
  if (date.getUTCDate() !== day) date.setUTCDate(0);
  return zone.fromWall(date.getTime());
}

/** A time as a user types it: `15m` (ago), `1h@h` (then rounded down), `14:00` (today), a date, or ISO 8601. */
export function parseTime(text: string, zone: Zone, now = Date.now()): number {
  const spelled = { now: '0s', today: '0d@d', yesterday: '1d@d' }[text.toLowerCase()] ?? text;
  const relative = /^-?(\d+(?:\.\d+)?(?:ms|s|mo|m|h|d|w|y))(?:@(s|mo|m|h|d|w|y))?$/.exec(spelled);
  if (relative) {
    if (parseDuration(relative[1]!) > 1000 * DURATION_UNITS.y) throw new Trouble(`'${text}' is over 1000 years ago`);
    const instant = ago(now, parsePeriod(relative[1]!), zone);
    return relative[2] ? startOfPeriod(instant, { amount: 1, unit: relative[2] as TimeUnit }, zone) : instant;
  }
  const today = /^\d\d:\d\d/.test(text) ? new Date(zone.toWall(now)).toISOString().slice(0, 11) : '';
  const instant = parseInstant(today + text, zone);
  if (instant === undefined) {
    throw new Trouble(`'${text}' is not a time. Try 15m, 1h@h, 14:00, '2026-01-01 10:00:00' or ISO 8601.`);
  }
  return instant;
}

/** Epoch milliseconds; `since` is inside the range and `until` is not. An open end is infinite. */
export interface TimeRange {
  since: number;
  until: number;
}

/** The range that `--since` and `--until` name, or undefined if neither is given. */
export function parseTimeRange(
  since: string | undefined,
  until: string | undefined,
  zone: Zone,
): TimeRange | undefined {
  if (since === undefined && until === undefined) return undefined;
  const range = {
    since: since === undefined ? Number.NEGATIVE_INFINITY : parseTime(since, zone),
    until: until === undefined ? Number.POSITIVE_INFINITY : parseTime(until, zone),
  };
  if (range.since > range.until) throw new Trouble(`--since ${since} is later than --until ${until}. Swap them.`);
  return range;
}
