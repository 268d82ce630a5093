// Runs a question whose answer may be larger than memory. A stage must give its answer as one batch, so such a question
// is a sink for its input and a source of its answer.
import { Alarm } from '../base/alarm.ts';
import { Trouble } from '../base/errors.ts';
import type { Ending, Sink, Source, Stage } from '../delivery/contracts.ts';
import { Batch } from '../records/batch.ts';
import { wholeInputHold } from './summary.ts';

export interface Gatherer {
  push(batch: Batch): void;
  /** What is known of the answer already. It is called a few times a second while the input may go on for ever. */
  due?(): Iterable<Batch>;
  /** The rest of the answer, once the input is over. */
  rest(): Iterable<Batch>;
  /** Once the answer is given: why a next run must not start from the end of this one's input, if it must not. */
  whyUnfinished?(): string | undefined;
  close(): void;
}

const TICK_MS = 200;
/** A source with marks sends its first at once. */
const FIRST_MARK_MS = 5000;

/** Behind a source with marks, the next command is one that confirms. Elsewhere it may be any, and writing must do. */
export function confirmsUnlessMarked(): { confirms: Promise<boolean>; sawMark(): void; sawNone(): void } {
  let decide!: (confirms: boolean) => void;
  const confirms = new Promise<boolean>((resolve) => {
    decide = resolve;
    setTimeout(resolve, FIRST_MARK_MS, true).unref();
  });
  return { confirms, sawMark: () => decide(false), sawNone: () => decide(true) };
}

/** The input is confirmed only once the whole answer is. `endless` is called if that input has marks and no end. */
export function gathering(gatherer: Gatherer, endless?: () => void) {
  const { confirms, sawMark, sawNone } = confirmsUnlessMarked();
  const { take, drop, holds } = wholeInputHold();
  const changed = new Alarm();
  let [bounded, sent, confirmed, closed] = [false, false, false, false];
  let ending: Ending | 'abandoned' | undefined;

  const hold: Stage = {
    push(batch) {
      take();
      return batch;
    },
    holds,
    end() {
      drop();
      return Batch.empty;
    },
  };

  const sink: Sink = {
    write(batch) {
      sawNone();
      gatherer.push(batch);
    },
    async flush(confirming) {
      if (!confirming) return;
      sawMark();
      if (!bounded) endless?.();
      if (!ending) return;
      await changed.until(() => confirmed || closed);
      if (!confirmed) throw new Trouble('the answer was not delivered, so no position is saved');
      const why = gatherer.whyUnfinished?.();
      if (why) throw new Trouble(why);
    },
    bound() {
      bounded = true;
    },
    end(how) {
      ending = how;
      changed.ring();
    },
    close() {
      ending ??= 'abandoned';
      changed.ring();
    },
  };

  const relay: Source<boolean> = {
    get bounded() {
      return bounded;
    },
    // A signal stops the input, and the answer so far is still given.
    async run(emit) {
      for (; !ending; await changed.until(() => ending !== undefined, TICK_MS))
        if (!bounded) for (const batch of gatherer.due?.() ?? []) await emit(batch);
      sawNone();
      if (ending === 'abandoned') return;
      for (const batch of gatherer.rest()) await emit(batch);
      sent = true;
      await emit(Batch.empty);
    },
    progress: {
      seeks: false,
      unsaved: () => sent && !confirmed,
      checkpoint: () => ({ position: sent, behind: [] }),
      async save(position) {
        confirmed ||= position;
        changed.ring();
      },
    },
    close() {
      closed = true;
      changed.ring();
      gatherer.close();
    },
  };
  return { hold, sink, relay, confirms };
}
