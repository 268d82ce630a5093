// How values add up.
import { toNumber } from '../../base/number.ts';
import type { Report } from '../../base/report.ts';
import { detached, excerpt, plural } from '../../base/text.ts';
import { Zone } from '../../base/zone.ts';
import { timeOf } from '../time/time-reader.ts';
import { type Base, parseQuantity, shortDecimal } from './quantity.ts';

/** Reads the values of one field as numbers, and keeps count of what it had to leave out or assume. */
export class Gauge {
  private base: Base | undefined;
  /** If the values are times: the first, from which the others are counted, so that percentiles keep their precision. */
  private epoch: number | undefined;
  private bare = 0;
  private skipped = 0;
  private firstSkipped = '';

  constructor(
    readonly field: string,
    private readonly report: Report,
    private readonly zone = Zone.local,
  ) {}

  /** NaN if the value is absent or cannot be used. */
  read(text: string | undefined): number {
    if (text === undefined) return Number.NaN;
    const number = this.epoch === undefined ? this.amountIn(text) : undefined;
    if (number !== undefined) return number;
    const time = this.bare === 0 && !this.base ? timeOf(text, this.zone) : undefined;
    if (time !== undefined) {
      this.epoch ??= time;
      return time - this.epoch;
    }
    if (this.skipped++ === 0) this.firstSkipped = detached(excerpt(text));
    return Number.NaN;
  }

  /** As `read`, for what `shortDecimal` has made of a text. */
  readDecimal(number: number): number {
    if (this.epoch !== undefined) return this.read(String(number));
    this.bare++;
    return number;
  }

  /** The JSON of a figure that was worked out from what `read` gave. Times have a least and a mean, but no sum. */
  json(figure: number, isSum = false): string {
    if (this.epoch !== undefined) return isSum ? 'null' : JSON.stringify(new Date(this.epoch + Math.round(figure)));
    return JSON.stringify(Number.isInteger(figure) ? figure : Number(figure.toPrecision(15)));
  }

  finish(): void {
    const { field, base, bare, skipped, report } = this;
    if (skipped > 0) {
      const kind = this.epoch === undefined ? `a number${base ? ` of ${base}` : ''}` : 'a time';
      const what = `${skipped === 1 ? 'is' : 'are'} not ${kind}`;
      report.warn(`left out ${plural(skipped, 'value')} of ${field} that ${what}, such as ${this.firstSkipped}`);
    }
    if (base && bare > 0) report.warn(`took ${plural(bare, 'value')} of ${field} with no unit as ${base}`);
    else if (base) report.note(`${field} is in ${base}`);
  }

  private amountIn(text: string): number | undefined {
    const short = shortDecimal(text);
    const number = Number.isNaN(short) ? toNumber(text.trim()) : short;
    if (number !== undefined) {
      this.bare++;
      return number;
    }
    const quantity = parseQuantity(text.trim());
    if (!quantity || !Number.isFinite(quantity[0])) return undefined;
    this.base ??= quantity[1];
    return this.base === quantity[1] ? quantity[0] : undefined;
  }
}
