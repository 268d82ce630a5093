import { Trouble } from './errors.ts';

const DAY = 86_400_000;
/** Offsets change only on a quarter of an hour. */
const QUARTER_HOUR = 900_000;

/** A time zone. A "wall" time is what its clocks show, written as if it were milliseconds in UTC. */
export class Zone {
  static readonly local = new Zone('local', (instant) => -new Date(instant).getTimezoneOffset() * 60_000);
  static readonly utc = new Zone('UTC', () => 0);

  private readonly offsets = new Map<number, number>();

  private constructor(
    /** As `named` takes it. */
    readonly name: string,
    private readonly lookUp: (instant: number) => number,
  ) {}

  /** Takes `local`, `UTC`, an offset such as `+08:00`, or a name such as `Europe/Berlin`. */
  static named(name: string): Zone {
    if (name === 'local') return Zone.local;
    if (/^(utc|gmt|z)$/i.test(name)) return Zone.utc;
    if (/^[+-]\d\d(:?\d\d)?$/.test(name)) return new Zone(name, () => offsetIn(name));
    try {
      const format = new Intl.DateTimeFormat('en-US', { timeZone: name, timeZoneName: 'longOffset' });
      return new Zone(name, (instant) => offsetIn(format.format(instant)));
    } catch {
      throw new Trouble('expected a time zone such as UTC, +08:00 or Europe/Berlin');
    }
  }

  /** Milliseconds ahead of UTC at an instant. */
  offsetAt(instant: number): number {
    const quarter = Math.floor(instant / QUARTER_HOUR);
    let offset = this.offsets.get(quarter);
    if (offset === undefined) {
      if (this.offsets.size > 50_000) this.offsets.clear();
      offset = this.lookUp(quarter * QUARTER_HOUR);
      this.offsets.set(quarter, offset);
    }
    return offset;
  }

  /** ISO 8601 on this zone's clock. */
  iso(instant: number): string {
    const minutes = this.offsetAt(instant) / 60_000;
    const two = (number: number) => String(Math.floor(Math.abs(number))).padStart(2, '0');
    const offset = minutes === 0 ? 'Z' : `${minutes < 0 ? '-' : '+'}${two(minutes / 60)}:${two(minutes % 60)}`;
    return new Date(this.toWall(instant)).toISOString().replace('Z', offset);
  }

  toWall(instant: number): number {
    return instant + this.offsetAt(instant);
  }

  /** A wall time that occurs twice gives the instant closer to `near`; one that is skipped uses the earlier offset. */
  fromWall(wall: number, near = Number.NEGATIVE_INFINITY): number {
    const first = wall - this.offsetAt(wall - DAY);
    const second = wall - this.offsetAt(wall + DAY);
    if (first === second || this.toWall(second) !== wall) return first;
    if (this.toWall(first) !== wall) return second;
    return Math.abs(second - near) < Math.abs(first - near) ? second : first;
  }
}

function offsetIn(text: string): number {
  const match = /([+-])(\d\d):?(\d\d)?(?::\d\d)?$/.exec(text);
  return match ? (match[1] === '-' ? -1 : 1) * (Number(match[2]) * 60 + Number(match[3] ?? 0)) * 60_000 : 0;
}
