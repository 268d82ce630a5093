/** The text of each event follows from its number, so an audit can tell a whole one from a split or cut one. */
export function eventText(seq) {
  const head = `2026-01-01 00:00:00,000 INFO [worker-${seq % 32}] com.example.bank.LedgerWriter - seq=${seq} note=${'ok '.repeat(seq % 9)}`;
  if (seq % 50 !== 7) return head;
  return `${head}\njava.lang.IllegalStateException\n${'\tat com.example.bank.Ledger.post(Ledger.java:1)\n'.repeat(1 + (seq % 13))}\t... end of ${seq}`;
}

/** Counts the copies of each event that a sink received. */
export class Audit {
  copies = new Uint16Array(1 << 27);
  broken = [];
  received = 0;

  /** Returns whether the event was a repeat. */
  add(message) {
    const seq = Number(/seq=(\d+)/.exec(message)?.[1]);
    this.received++;
    if (message === eventText(seq)) return this.copies[seq]++ > 0;
    this.broken.push(message);
    return false;
  }

  lost(written) {
    return this.copies.subarray(0, written).reduce((count, copies) => count + Number(copies === 0), 0);
  }
}
