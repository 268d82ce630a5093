// How a field's value compares with one that a user typed.
import { toNumber } from '../../base/number.ts';
import type { Report } from '../../base/report.ts';
import { Zone } from '../../base/zone.ts';
import { levelNumber, normalLevel, severity } from '../levels.ts';
import { parseInstant } from '../time/instants.ts';
import { timeOf } from '../time/time-reader.ts';
import { parseTime } from '../time/typed-time.ts';
import { addressNumber, networkTest } from './address.ts';
import { parseQuantity, scaled, unitOf } from './quantity.ts';

/** Below zero if a value is less than the typed one, zero if equal, and NaN if the two cannot be compared. */
export type Order = (text: string) => number;

export interface Typed {
  field: string;
  value: string;
  /** For `=`, a quoted value is text whatever it looks like. */
  quoted: boolean;
  /** Whether the test is `=`, and not one of size. */
  equality: boolean;
}

export interface CompareOptions {
  /** For text. */
  ignoreCase?: boolean | undefined;
  /** Of times that name none. */
  zone?: Zone | undefined;
  /** Hears of a unit that had to be assumed. */
  report?: Report | undefined;
}

const INTEGER = /^-?\d+$/;
const PADDED = /^0\d/;
const DATE = /^\d{4}-\d\d-\d\d/;

/** The typed value says what kind of comparison is meant. The first kind that it can be is taken. */
export function orderAgainst(typed: Typed, options: CompareOptions = {}): Order {
  return (
    asLevel(typed) ??
    asTime(typed, options) ??
    asNumber(typed, options) ??
    asQuantity(typed, options) ??
    asAddress(typed) ??
    asText(typed, options)
  );
}

/** Whether only this very text is equal to the typed value, letter case aside, so that a search can look for it. */
export function isPlainText(typed: Typed): boolean {
  return !(asLevel(typed) ?? asTime(typed, {}) ?? asNumber(typed, {}) ?? asQuantity(typed, {}) ?? asAddress(typed));
}

/** The time that a test of the field `time` names, if it names one. A short number is left to be a number. */
export function typedTime({ field, value }: Pick<Typed, 'field' | 'value'>, zone: Zone): number | undefined {
  try {
    return field === 'time' && value !== '0' ? parseTime(value, zone) : undefined;
  } catch {
    return undefined;
  }
}

function by(measure: (text: string) => number | undefined, value: string): Order | undefined {
  const wanted = measure(value);
  return wanted === undefined ? undefined : (text) => (measure(text) ?? Number.NaN) - wanted;
}

function asLevel({ field, value, equality }: Typed): Order | undefined {
  if (field !== 'level') return undefined;
  const level = normalLevel(value);
  if (equality) return (text) => (text === level || normalLevel(text) === level ? 0 : Number.NaN);
  return by(severity, value) ?? by((text) => toNumber(text) ?? levelNumber(text), value);
}

function asTime(typed: Typed, options: CompareOptions): Order | undefined {
  const { zone = Zone.local } = options;
  const isDate = !typed.equality && DATE.test(typed.value);
  const wanted = typedTime(typed, zone) ?? (isDate ? parseInstant(typed.value, zone) : undefined);
  if (wanted === undefined) return undefined;
  // A record with no time may have a field of that name for how long something took.
  const otherwise = asQuantity(typed, options);
  return (text) => {
    const time = timeOf(text, zone);
    return time === undefined ? (otherwise?.(text) ?? Number.NaN) : time - wanted;
  };
}

/** 007 and 7 are different ids, and so are two that differ only past a double's precision. */
function asNumber({ field, value, quoted, equality }: Typed, { report }: CompareOptions): Order | undefined {
  const wanted = equality && (quoted || PADDED.test(value)) ? undefined : toNumber(value);
  if (wanted === undefined) return undefined;
  const large = INTEGER.test(value) && !Number.isSafeInteger(wanted) ? BigInt(value) : undefined;
  const unit = unitOf(field);
  return (text) => {
    if (text === value) return 0;
    if (equality && PADDED.test(text)) return Number.NaN;
    if (large !== undefined && text.length < 400 && INTEGER.test(text)) return Number(BigInt(text) - large);
    const number = toNumber(text);
    if (number !== undefined) return number - wanted;
    const [amount = Number.NaN, base] = (!equality && parseQuantity(text)) || [];
    if (unit && base === unit[1]) return amount - scaled(wanted, unit[0]);
    if (base === 'milliseconds')
      report?.warnOnce(`${field} has durations, so ${value} is taken as ${value}ms. To say otherwise, give it a unit.`);
    return amount - wanted;
  };
}

function asQuantity({ field, value, quoted, equality }: Typed, { report }: CompareOptions): Order | undefined {
  const [wanted, base] = (!(equality && quoted) && parseQuantity(value)) || [];
  if (wanted === undefined) return undefined;
  const unit = unitOf(field);
  const size = unit && unit[1] === base ? unit[0] : undefined;
  return (text) => {
    const number = toNumber(text);
    if (number === undefined) {
      const quantity = parseQuantity(text);
      return quantity && quantity[1] === base ? quantity[0] - wanted : Number.NaN;
    }
    if (size === undefined && base === 'milliseconds')
      report?.warnOnce(
        `the numbers of ${field} have no unit, and are taken as milliseconds. If they are not, compare with a bare number.`,
      );
    return scaled(number, size ?? 1) - wanted;
  };
}

function asAddress({ value, quoted, equality }: Typed): Order | undefined {
  if (!equality) return by(addressNumber, value);
  const holds = quoted ? undefined : networkTest(value);
  return holds && ((text) => (text === value || holds(text) ? 0 : Number.NaN));
}

function asText({ value }: Typed, { ignoreCase }: CompareOptions): Order {
  const wanted = ignoreCase ? value.toLowerCase() : value;
  return (text) => {
    const folded = ignoreCase ? text.toLowerCase() : text;
    return folded === wanted ? 0 : folded < wanted ? -1 : 1;
  };
}
