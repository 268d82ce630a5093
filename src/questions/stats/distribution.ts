import { createRequire } from 'node:module';
import type * as Hdr from 'hdr-histogram-js';
import type { Budget } from './budget.ts';

/** Up to this many values are kept as they are, which is exact and smaller than a histogram. */
const EXACT = 8192;
/** A histogram takes whole numbers. Each covers a band of magnitudes 2^BAND wide, scaled to start at 2^PRECISION. */
const BAND = 16;
const PRECISION = 11;
const BAND_SIZE = 2 ** BAND;
const BAND_BYTES = 70_000;
const VALUE_BYTES = 12;

/** Loaded when a group first outgrows `EXACT`, since that takes longer than a small input does. */
const library = (): typeof Hdr => createRequire(import.meta.url)('hdr-histogram-js');

interface Band {
  sign: number;
  /** The least magnitude in it. */
  floor: number;
  scale: number;
  histogram: Hdr.Histogram;
}

const NO_BANDS: readonly Band[] = [];

/** Sums up finite numbers of any sign and size. Percentiles are by nearest rank, within 0.1%. */
export class Distribution {
  count = 0;
  min = Number.POSITIVE_INFINITY;
  max = Number.NEGATIVE_INFINITY;
  private total = 0;
  /** What rounding has taken from `total`. */
  private lost = 0;
  private values: number[] | undefined = [];
  private zeros = 0;
  private bands: readonly Band[] = NO_BANDS;
  private sorted = 0;

  constructor(private readonly budget: Pick<Budget, 'bytes'> = { bytes: 0 }) {}

  get sum(): number {
    return this.total + this.lost;
  }

  add(value: number): void {
    const total = this.total + value;
    this.lost += Math.abs(this.total) >= Math.abs(value) ? this.total - total + value : value - total + this.total;
    this.total = total;
    this.count++;
    if (value < this.min) this.min = value;
    if (value > this.max) this.max = value;
    if (!this.values) this.record(value);
    // A list that is pushed to takes room for 17, and many groups never get a second value.
    else if (this.count === 1) this.values = [value];
    else if (this.values.push(value) > EXACT) {
      for (const each of this.values) this.record(each);
      this.values = undefined;
      this.budget.bytes -= EXACT * VALUE_BYTES;
    } else this.budget.bytes += VALUE_BYTES;
  }

  /** The least value that `percent` of all are no larger than. */
  percentile(percent: number): number {
    let rank = Math.max(1, Math.ceil((percent / 100) * this.count - 1e-9));
    if (rank >= this.count) return this.max;
    if (rank === 1) return this.min;
    if (this.values) {
      if (this.sorted < this.count) this.values = Array.from(Float64Array.from(this.values).sort());
      this.sorted = this.count;
      return this.values[rank - 1]!;
    }
    let zeros = this.zeros;
    for (const { sign, scale, histogram } of this.bands.toSorted((a, b) => a.sign * a.floor - b.sign * b.floor)) {
      if (sign > 0) [rank, zeros] = [rank - zeros, 0];
      if (rank <= 0) break;
      const size = histogram.totalCount;
      if (rank <= size) {
        const highest = histogram.getValueAtPercentile((((sign > 0 ? rank : size + 1 - rank) - 0.5) / size) * 100);
        return Math.min(this.max, Math.max(this.min, sign * roundest(highest, scale)));
      }
      rank -= size;
    }
    return 0;
  }

  private record(value: number): void {
    const sign = Math.sign(value);
    const magnitude = Math.abs(value);
    if (magnitude < 1e-290) {
      this.zeros++;
      return;
    }
    let band: Band | undefined;
    for (const each of this.bands)
      if (each.sign === sign && magnitude >= each.floor && magnitude < each.floor * BAND_SIZE) band = each;
    if (!band) {
      let floor = 2 ** (Math.floor(Math.log2(magnitude) / BAND) * BAND);
      if (floor > magnitude) floor /= BAND_SIZE;
      const histogram = library().build({ bitBucketSize: 32, numberOfSignificantValueDigits: 3 });
      band = { sign, floor, scale: 2 ** PRECISION / floor, histogram };
      this.bands = [...this.bands, band];
      this.budget.bytes += BAND_BYTES;
    }
    band.histogram.recordValue(Math.floor(magnitude * band.scale));
  }
}

/** The number with the fewest digits in the histogram bucket that ends at `highest`, since logs hold round numbers. */
function roundest(highest: number, scale: number): number {
  const width = 2 ** (Math.floor(Math.log2(highest)) - 10);
  const [low, high] = [(highest + 1 - width) / scale, (highest + 1) / scale];
  for (let digits = 1; ; digits++) {
    const candidate = Number(((low + high) / 2).toPrecision(digits));
    if (candidate >= low && candidate < high) return candidate;
  }
}
