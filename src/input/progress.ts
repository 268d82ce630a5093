import { fstatSync, statSync, writeSync } from 'node:fs';
import { isatty } from 'node:tty';
import { formatDuration, formatSize } from '../base/units.ts';

const QUIET_MS = 1000;
const REDRAW_MS = 200;
export const ERASE_LINE = '\x1b[K';

/** A short line on the terminal that says how far a long read has come. The cursor stays at its start. */
export class ReadProgress {
  private readonly total: number;
  private readonly positions = new Map<string, number>();
  private readonly began = performance.now();
  private due = this.began + QUIET_MS;
  private shown = false;

  private constructor(paths: readonly string[]) {
    this.total = paths.reduce((sum, path) => sum + sizeOf(path), 0);
  }

  /** Undefined with no terminal, or if a later command of a pipeline may be writing to it. */
  static of(paths: readonly string[]): ReadProgress | undefined {
    return isatty(2) && process.env.TERM !== 'dumb' && !fstatSync(1).isFIFO() ? new ReadProgress(paths) : undefined;
  }

  reached(path: string, position: number): void {
    this.positions.set(path, position);
    if (performance.now() < this.due || this.total === 0) return;
    this.due = performance.now() + REDRAW_MS;
    const done = [...this.positions.values()].reduce((sum, each) => sum + each, 0);
    const share = Math.min(1, done / this.total);
    const seconds = Math.ceil(((performance.now() - this.began) * (1 / share - 1)) / 1000);
    const left = share > 0 && share < 1 ? `, ${formatDuration(seconds * 1000)} left` : '';
    writeSync(2, `${Math.floor(100 * share)}% of ${formatSize(this.total)}${left}${ERASE_LINE}\r`);
    this.shown = true;
  }

  erase(): void {
    if (this.shown) writeSync(2, ERASE_LINE);
    this.shown = false;
  }
}

function sizeOf(path: string): number {
  try {
    return statSync(path).size;
  } catch {
    return 0;
  }
}
