import type { Progress } from '../../../../delivery/contracts.ts';
import { withEarlierPieces } from '../../../../reading/events/containers.ts';
import { heldOffsets } from '../../../../records/id.ts';
import type { Generation } from '../generation.ts';
import type { SavedState } from './saved-state.ts';

/** With more unconfirmed generations than this, a checkpoint is too much work to follow every batch. */
const FEW = 32;

export type Position = [generation: Generation, read: number][];

/** Turns confirmed marks into saved offsets. */
export class Positions implements Progress<Position> {
  readonly seeks = true;
  private readonly unconfirmed = new Set<Generation>();
  private readonly startedAt = Date.now();

  constructor(
    private readonly state: SavedState,
    private readonly isBehind: (generation: Generation) => boolean,
  ) {}

  /** Call when a generation's `read` has moved. */
  advanced(generation: Generation): void {
    this.unconfirmed.add(generation);
  }

  unsaved(): boolean {
    return this.unconfirmed.size > 0;
  }

  isCheap(): boolean {
    return this.unconfirmed.size <= FEW;
  }

  /** A time of writing that lies ahead of our clock counts as the start of this run. */
  silences(): Record<string, number> {
    const live = [...this.unconfirmed].filter(({ path, home, goneAt }) => path === home && !goneAt);
    const silence = ({ mtime }: Generation) => Math.floor(Date.now() - Math.min(mtime, this.startedAt));
    return Object.fromEntries(live.map((generation) => [generation.stream, silence(generation)]));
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
    const held = heldOffsets(withEarlierPieces(holds));
    const moved = [];
    for (const [generation, read] of position) {
      const offset = Math.min(read, generation.read, held.get(generation.stream) ?? read);
      if (offset > generation.saved) {
        generation.saved = offset;
        generation.waitingSince = offset < generation.size ? Date.now() : undefined;
        moved.push(generation);
      }
      if (generation.saved >= generation.read) this.unconfirmed.delete(generation);
    }
    this.state.save(moved);
  }
}
