import { Alarm } from '../../base/alarm.ts';
import type { Emit, Progress } from '../../delivery/contracts.ts';
import type { Batch } from '../../records/batch.ts';

/** Lets many senders into one pipeline: a batch at a time, in the order in which they asked, and only when there is room. */
export class Entrance {
  private readonly changed = new Alarm();
  private emit: Emit | undefined;
  private shut = false;
  private closed = false;
  private room: Promise<unknown> = this.changed.until(() => this.shut || this.emit !== undefined);
  private emitted = 0;
  private saved = 0;

  /** For a source that answers its senders. Its position is a count of batches, and saving it lets the answers out. */
  readonly progress: Progress<number> = {
    seeks: false,
    awaited: true,
    unsaved: () => this.saved < this.emitted,
    checkpoint: () => ({ position: this.emitted, behind: [] }),
    save: async (position) => {
      this.saved = position;
      this.changed.ring();
    },
  };

  open(emit: Emit): void {
    this.emit = emit;
    this.changed.ring();
  }

  /**
   * Waits for its turn, then emits what `make` gives. Resolves with the batch's number, or with undefined if the
   * entrance is shut or `make` gave nothing.
   */
  pass(make: () => Batch | undefined): Promise<number | undefined> {
    let emitting: Promise<void> | undefined;
    const passed = this.room.then(() => {
      const batch = this.shut ? undefined : make();
      if (!batch) return undefined;
      this.emitted++;
      emitting = this.emit!(batch);
      return this.emitted;
    });
    // What `make` throws is for its caller, and a sink's failure reaches the runner by its own way.
    this.room = passed
      .catch(() => {})
      .then(() => emitting)
      .catch(() => this.stop());
    return passed;
  }

  /** Whether that batch was confirmed before the end. */
  async confirmed(number: number): Promise<boolean> {
    await this.changed.until(() => this.closed || this.saved >= number);
    return this.saved >= number;
  }

  /** Nothing more gets in. What is in may still be confirmed. */
  stop(): void {
    this.shut = true;
    this.changed.ring();
  }

  close(): void {
    this.closed = true;
    this.stop();
  }
}
