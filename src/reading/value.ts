import { toNumber } from '../base/number.ts';
import type { Report } from '../base/report.ts';
import { detached, excerpt, plural } from '../base/text.ts';
import { DURATION_UNITS, parseSize } from '../base/units.ts';

/** What values with a unit are turned into. */
type Base = 'milliseconds' | 'bytes' | 'percent';

const { s, m, h, d } = DURATION_UNITS;
const MILLISECONDS = new Map(
  Object.entries({
    'ns nsec nanos nanoseconds': 1e-6,
    'us µs μs usec micros microseconds': 1e-3,
    'ms msec msecs millis millisecond milliseconds': 1,
    's sec secs second seconds': s,
    'm min mins minute minutes': m,
    'h hr hrs hour hours': h,
    'd day days': d,
  }).flatMap(([names, size]) => names.split(' ').map((name) => [name, size] as const)),
);
const WITH_UNIT = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+)) ?([a-zA-Zµμ%]+)$/;
/** As Go prints a duration: `1h2m3.5s`. */
const COMPOUND = /^(?:(\d+)d ?)?(?:(\d+)h ?)?(?:(\d+)m ?)?(?:(\d+(?:\.\d+)?)s)?$/;
const CLOCK = /^()(\d+):(\d\d):(\d\d(?:\.\d+)?)$/;
const LONGEST = 400;

/** A number with a unit, such as `13ms`, `1.2 s`, `1m30s` or `4KiB`. A lone `m` is minutes, and `M` mebibytes. */
export function parseQuantity(text: string): [value: number, base: Base] | undefined {
  const simple = WITH_UNIT.exec(text);
  if (!simple) {
    const parts = text === '' ? null : (COMPOUND.exec(text) ?? CLOCK.exec(text));
    if (!parts) return undefined;
    return [[d, h, m, s].reduce((sum, size, at) => sum + scaled(Number(parts[at + 1] ?? 0), size), 0), 'milliseconds'];
  }
  const amount = Number(simple[1]);
  const unit = simple[2]!;
  const size = MILLISECONDS.get(unit.length > 1 ? unit.toLowerCase() : unit);
  if (size !== undefined) return [scaled(amount, size), 'milliseconds'];
  if (unit === '%') return [amount, 'percent'];
  if (/^bytes?$/i.test(unit)) return [amount, 'bytes'];
  return /^(?:[kmgt](?:ib|b)?|b)$/i.test(unit) ? [scaled(amount, parseSize(`1${unit}`)), 'bytes'] : undefined;
}

/** 1.1 s is 1100 ms, not 1100.0000000000002. */
const scaled = (amount: number, size: number) => (size === 1 ? amount : Number((amount * size).toPrecision(15)));

/** A short decimal, which most values are, without a regular expression. NaN for anything else. */
export function shortDecimal(text: string): number {
  if (text.length > 15) return Number.NaN;
  let digits = 0;
  let divisor = 0;
  for (let at = 0; at < text.length; at++) {
    const digit = text.charCodeAt(at) - 0x30;
    if (digit >= 0 && digit <= 9) {
      digits = digits * 10 + digit;
      divisor *= 10;
    } else if (digit === -2 && divisor === 0 && at > 0) divisor = 1;
    else return Number.NaN;
  }
  return text.length === 0 ? Number.NaN : digits / (divisor || 1);
}

/** Reads the values of one field as numbers, and keeps count of what it had to leave out or assume. */
export class Gauge {
  private base: Base | undefined;
  private bare = 0;
  private skipped = 0;
  private firstSkipped = '';

  constructor(
    readonly field: string,
    private readonly report: Report,
  ) {}

  /** NaN if the value is absent or cannot be used. */
  read(text: string | undefined): number {
    if (text === undefined) return Number.NaN;
    const short = shortDecimal(text);
    const number = Number.isNaN(short) ? toNumber(text.trim()) : short;
    if (number !== undefined) {
      this.bare++;
      return number;
    }
    const quantity = text.length > LONGEST ? undefined : parseQuantity(text.trim());
    if (quantity && Number.isFinite(quantity[0])) {
      this.base ??= quantity[1];
      if (this.base === quantity[1]) return quantity[0];
    }
    if (this.skipped++ === 0) this.firstSkipped = detached(excerpt(text));
    return Number.NaN;
  }

  finish(): void {
    const { field, base, bare, skipped, report } = this;
    if (skipped > 0) {
      const what = `${skipped === 1 ? 'is' : 'are'} not a number${base ? ` of ${base}` : ''}`;
      report.warn(`left out ${plural(skipped, 'value')} of ${field} that ${what}, such as ${this.firstSkipped}`);
    }
    if (base && bare > 0) report.warn(`took ${plural(bare, 'value')} of ${field} with no unit as ${base}`);
    else if (base) report.note(`${field} is in ${base}`);
  }
}
