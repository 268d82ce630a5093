/** Lets one task sleep until another has something for it. */
export class Alarm {
  private sleepers = new Set<() => void>();

  /** Resolves at the next `ring()`, or after `ms`. */
  wait(ms = Number.POSITIVE_INFINITY): Promise<void> {
    return new Promise((resolve) => {
      const wake = () => {
        clearTimeout(timer);
        this.sleepers.delete(wake);
        resolve();
      };
      const timer = Number.isFinite(ms) ? setTimeout(wake, ms) : undefined;
      this.sleepers.add(wake);
    });
  }

  readonly ring = (): void => {
    for (const wake of this.sleepers) wake();
  };

  /** Waits until `done()` holds, looking at each ring. False if `ms` ran out first. */
  async until(done: () => boolean, ms = Number.POSITIVE_INFINITY): Promise<boolean> {
    const deadline = performance.now() + ms;
    while (!done()) {
      if (performance.now() >= deadline) return false;
      await this.wait(deadline - performance.now());
    }
    return true;
  }
}
