// Times as a user types them, in `--since`, `--until` and filters.
import { Trouble } from '../../base/errors.ts';
import { RelayedReport } from '../../base/report.ts';
import { DURATION_UNITS, type Period, parseDuration, parsePeriod, type TimeUnit } from '../../base/units.ts';
import type { Zone } from '../../base/zone.ts';
import { parseInstant, startOfPeriod, type TimeRange } from './instants.ts';
import { TimeReader } from './time-reader.ts';

const RELATIVE = /^-?(\d+(?:\.\d+)?(?:ms|s|mo|m|h|d|w|y))(?:@(s|mo|m|h|d|w|y))?$/;
const IN_WORDS =
  /^(\d+(?:\.\d+)?|an?|last) ?(ms|s(?:ec(?:ond)?)?|mo(?:nth)?|m(?:in(?:ute)?)?|h(?:r|our)?|d(?:ay)?|w(?:eek)?|y(?:ear)?)s?(?: ago)?$/;
const ON_A_DAY = /^(?:(today|yesterday) (?:at )?)?(\d\d?)(:\d\d.*?)? ?([ap]m)?$/i;

function ago(now: number, { amount, unit }: Period, zone: Zone): number {
  if ((unit !== 'mo' && unit !== 'y') || !Number.isInteger(amount)) return now - amount * DURATION_UNITS[unit];
  const date = new Date(zone.toWall(now));
  const day = date.getUTCDate();
  date.setUTCMonth(date.getUTCMonth() - amount * (unit === 'y' ? 12 : 1));
  // 31 March less a month is the last day of February.
  if (date.getUTCDate() !== day) date.setUTCDate(0);
  return zone.fromWall(date.getTime());
}

/** Turns `10 minutes ago` into `10m`, and the like. */
function shortened(text: string): string {
  const words = text.toLowerCase();
  const [, amount = '', unit] = (/ /.test(words) && IN_WORDS.exec(words)) || [];
  if (unit) return `${/\d/.test(amount) ? amount : 1}${/^m[os]/.test(unit) ? unit.slice(0, 2) : unit[0]}`;
  return words === 'now' ? '0s' : words === 'today' ? '0d@d' : words === 'yesterday' ? '1d@d' : text;
}

/** Turns `14:00` and `yesterday 2pm` into a date with that time. */
function dated(text: string, zone: Zone, now: number): string {
  const [, day = '', hour, minutes, half] = ON_A_DAY.exec(text) ?? [];
  if (hour === undefined || !(minutes || half)) return text;
  const date = new Date(zone.toWall(now) - (/^y/i.test(day) ? DURATION_UNITS.d : 0)).toISOString().slice(0, 11);
  const hours = half ? (Number(hour) % 12) + (/^p/i.test(half) ? 12 : 0) : hour;
  return `${date}${String(hours).padStart(2, '0')}${minutes ?? ':00'}`;
}

/**
 * Takes `15m` or `15 minutes ago`, `1h@h` (then rounded down), `14:00`, `yesterday 14:00`, a date, ISO 8601, or a time
 * as any log writes it.
 */
export function parseTime(typed: string, zone: Zone, now = Date.now()): number {
  const text = typed.trim();
  const relative = RELATIVE.exec(shortened(text));
  if (relative) {
    if (parseDuration(relative[1]!) > 1000 * DURATION_UNITS.y) throw new Trouble(`'${text}' is over 1000 years ago`);
    const instant = ago(now, parsePeriod(relative[1]!), zone);
    return relative[2] ? startOfPeriod(instant, { amount: 1, unit: relative[2] as TimeUnit }, zone) : instant;
  }
  const doubts = new RelayedReport(() => {
    throw new Trouble(`'${text}' could be more than one day. Write it as year-month-day, such as 2026-01-31.`);
  });
  const instant =
    parseInstant(dated(text, zone, now), zone) ??
    new TimeReader({ zone }, doubts, { written: () => now }).read(text.replace(/^\[(.*)\]$/, '$1'));
  if (instant === undefined)
    throw new Trouble(`'${text}' is not a time. Try 15m, 1h@h, 'yesterday 14:00', '2026-01-01 10:00:00' or ISO 8601.`);
  return instant;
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
