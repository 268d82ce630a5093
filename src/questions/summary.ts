import type { Report } from '../base/report.ts';
import type { Hold, Stage } from '../delivery/contracts.ts';
import { Batch } from '../records/batch.ts';

/** A stage that sums up its input, and can show its answer so far. */
export interface Summary extends Stage {
  /** At most this many of the rows that it has not passed on yet. */
  preview(most: number): Batch;
}

const PATIENCE_MS = 10_000;

/** Holds everything until the end, so that nothing is confirmed before the answer is written. */
export function wholeInputHold(): { take(): void; drop(): void; holds(): Hold[] } {
  const hold = [{ id: undefined }];
  let held = false;
  return {
    take() {
      held = true;
    },
    drop() {
      held = false;
    },
    holds: () => (held ? hold : []),
  };
}

/** Goes before a summary that answers only at the end, and says so if the input shows no sign of having one. */
export function silenceNotice(advice: string, report: Report): Stage {
  let since: number | undefined;
  return {
    push: (batch) => batch,
    tick({ now }) {
      since ??= now;
      if (now - since >= PATIENCE_MS)
        report.warnOnce(`still reading; the answer comes when the input ends, or at Ctrl-C. ${advice}`);
      return Batch.empty;
    },
  };
}
