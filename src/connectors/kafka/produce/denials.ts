// A login may see a topic and yet have no right to write to it, which only the answer to a batch shows.

const PATIENCE_MS = 20_000;

/**
 * Tells a topic that is denied for good from rights that have been taken away for a while. A denial is final if the
 * topic has never taken a record, or if it lasts while other topics take theirs.
 */
export class Denials {
  /** For each topic that has taken a record: since when it is denied, if it is. */
  private readonly deniedSince = new Map<string, number | undefined>();
  private takenAt = -1;

  taken(topic: string, now: number): void {
    this.deniedSince.set(topic, undefined);
    this.takenAt = now;
  }

  /** Notes a denial. True if it is final. */
  denied(topic: string, now: number): boolean {
    if (!this.deniedSince.has(topic)) return true;
    const since = this.deniedSince.get(topic) ?? now;
    this.deniedSince.set(topic, since);
    return now - since >= PATIENCE_MS && this.takenAt >= since;
  }
}
