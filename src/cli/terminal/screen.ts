import type { Sink } from '../../delivery/contracts.ts';
import { Stdout } from '../../delivery/standard-output.ts';
import { Batch } from '../../records/batch.ts';

export interface Picture {
  /** A table that fits this width. */
  draw(rows: Batch, width: number): string;
  /** Present if the input may go on for ever: at most this many rows of the answer so far. */
  preview?: ((most: number) => Batch) | undefined;
  /** Whether new rows come at the bottom, so that the top is what to leave out. */
  scrolls?: boolean | undefined;
}

const REDRAW_MS = 500;
/** Redrawing may take this share of the time, however many groups there are. */
const REDRAW_SHARE = 0.1;
const HEADING_LINES = 2;
/** This line, then all below it. Erasing in one go from the top of the screen would fill tmux's history. */
const ERASE_DOWN = '\r\x1b[K\x1b[B\x1b[J\x1b[A';

/** Shows rows on a terminal, and meanwhile redraws the answer so far below what has been printed for good. */
export function screenSink({ draw, preview, scrolls }: Picture): Sink {
  const stdout = new Stdout();
  let rows: Batch[] = [];
  let shown = '';
  let timer: NodeJS.Timeout | undefined;
  let failure: unknown;

  const table = (batches: Batch[]) => {
    const all = Batch.concat(batches);
    return all.isEmpty ? '' : draw(all, process.stdout.columns || 80);
  };
  const erased = () => (shown === '' ? '' : ERASE_DOWN);

  const redraw = async () => {
    const began = performance.now();
    const height = Math.max(HEADING_LINES + 2, (process.stdout.rows || 24) - 2);
    let text = '';
    if (rows.reduce((count, batch) => count + batch.count, 0) > height - 2 * HEADING_LINES) {
      text = table(rows);
      rows = [];
    }
    const lines = table([...rows, preview!(height)])
      .split('\n')
      .slice(0, -1);
    const over = lines.length - height + 1;
    if (over > 1) lines.splice(scrolls ? HEADING_LINES : height - 1, over, '⋮');
    // The cursor waits on a blank line above the table, so that a warning or ^C does not land in it or shift it.
    const frame = lines.length > 0 ? `\n${lines.join('\n')}\r\x1b[${lines.length}A` : '';
    const spent = performance.now() - began;
    timer = setTimeout(schedule, Math.max(REDRAW_MS, spent / REDRAW_SHARE)).unref();
    if (text === '' && frame === shown) return;
    text = erased() + text + frame;
    shown = frame;
    await stdout.write(text);
  };
  const schedule = () =>
    redraw().catch((error) => {
      failure = error;
    });
  if (preview) timer = setTimeout(schedule, REDRAW_MS).unref();

  return {
    write(batch) {
      if (failure) throw failure;
      rows.push(batch);
    },
    end() {
      clearTimeout(timer);
      const text = erased() + table(rows);
      shown = '';
      return stdout.write(text);
    },
    flush: (confirming) => stdout.flush(confirming),
    close: () => clearTimeout(timer),
  };
}
