/** Runs a slow task one at a time, on the newest value offered; values that arrive meanwhile replace each other. */
export class Latest<Value> {
  private next: { value: Value } | undefined;
  private running: Promise<void> | undefined;

  constructor(private readonly task: (value: Value) => Promise<void>) {}

  /** Resolves once this value, or a newer one, has been through the task. */
  offer(value: Value): Promise<void> {
    this.next = { value };
    this.running ??= this.work();
    return this.running;
  }

  /** Resolves when nothing is running or waiting. */
  async idle(): Promise<void> {
    await this.running;
  }

  private async work(): Promise<void> {
    try {
      while (this.next) {
        const { value } = this.next;
        this.next = undefined;
        await this.task(value);
      }
    } finally {
      this.running = undefined;
    }
  }
}
