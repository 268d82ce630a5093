const NEXT = 0;
const LIMIT = 1;

/** Hands out the numbers of blocks to threads, through shared memory, and keeps them from running far ahead. */
export class BlockQueue {
  constructor(readonly cells = new Int32Array(new SharedArrayBuffer(8))) {}

  /** The next block, if it is below the limit. */
  claim(): number | undefined {
    for (;;) {
      const next = Atomics.load(this.cells, NEXT);
      if (next >= Atomics.load(this.cells, LIMIT)) return undefined;
      if (Atomics.compareExchange(this.cells, NEXT, next, next + 1) === next) return next;
    }
  }

  /** Like `claim`, but blocks the thread until there is one. */
  claimOrWait(): number {
    for (;;) {
      const limit = Atomics.load(this.cells, LIMIT);
      const next = this.claim();
      if (next !== undefined) return next;
      Atomics.wait(this.cells, LIMIT, limit);
    }
  }

  allow(limit: number): void {
    Atomics.store(this.cells, LIMIT, limit);
    Atomics.notify(this.cells, LIMIT);
  }
}
