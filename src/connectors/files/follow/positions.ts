import { setTimeout as sleep } from 'node:timers/promises';
import { Latest } from '../../../base/latest.ts';
import type { Progress } from '../../../delivery/contracts.ts';
import type { StateFile } from '../../../delivery/state-file.ts';
import { heldOffsets } from '../../../records/id.ts';
import type { Generation } from './generation.ts';
import type { KnownFiles, TailState } from './tail-state.ts';

export type Position = [generation: Generation, read: number][];

/** Turns confirmed marks into saved offsets. */
export class Positions implements Progress<Position> {
  readonly seeks = true;
  private readonly unconfirmed = new Set<Generation>();
  private restUntil = 0;
  private readonly writes = new Latest<void>(async () => {
    if (this.restUntil > performance.now() + 5) await sleep(this.restUntil - performance.now());
    const started = performance.now();
    this.knownFiles.changed = false;
    const saving = this.file.save(this.knownFiles.toState());
    // Thousands of files make a large state; writing it gets a fifth of the time at most.
    this.restUntil = started + 5 * (performance.now() - started);
    await saving;
  });

  constructor(
    private readonly knownFiles: KnownFiles,
    private readonly file: StateFile<TailState>,
    private readonly isBehind: (generation: Generation) => boolean,
  ) {}

  /** Call when a generation's `read` has moved. */
  advanced(generation: Generation): void {
    this.unconfirmed.add(generation);
  }

  unsaved(): boolean {
    return this.unconfirmed.size > 0;
  }

  /** Only a generation with unconfirmed records can have an open event, so only those need to be listed as behind. */
  checkpoint(): { position: Position; behind: string[] } {
    const generations = [...this.unconfirmed];
    return {
      position: generations.map((generation) => [generation, generation.read]),
      behind: generations.filter(this.isBehind).map(({ stream }) => stream),
    };
  }

  async save(position: Position, holds: readonly string[]): Promise<void> {
    const held = heldOffsets(holds);
    let moved = false;
    for (const [generation, read] of position) {
      const offset = Math.min(read, generation.read, held.get(generation.stream) ?? read);
      if (offset > generation.saved) {
        generation.saved = offset;
        generation.waitingSince = offset < generation.size ? Date.now() : undefined;
        moved = true;
      }
      if (generation.saved >= generation.read) this.unconfirmed.delete(generation);
    }
    if (moved || this.knownFiles.changed) await this.write();
  }

  write(): Promise<void> {
    return this.writes.offer();
  }

  idle(): Promise<void> {
    return this.writes.idle();
  }
}
