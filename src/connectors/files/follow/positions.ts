import { setTimeout as sleep } from 'node:timers/promises';
import { Latest } from '../../../base/latest.ts';
import type { Progress } from '../../../delivery/contracts.ts';
import type { StateFile } from '../../../delivery/state-file.ts';
import { heldOffsets } from '../../../records/id.ts';
import type { Track } from './generation.ts';
import type { Ledger, TailState } from './tail-state.ts';

export type Position = [track: Track, read: number][];

/** Turns confirmed marks into saved offsets. */
export class Positions implements Progress<Position> {
  readonly seeks = true;
  private readonly unconfirmed = new Set<Track>();
  private restUntil = 0;
  private readonly writes = new Latest<void>(async () => {
    if (this.restUntil > performance.now() + 5) await sleep(this.restUntil - performance.now());
    const started = performance.now();
    this.ledger.changed = false;
    const saving = this.file.save(this.ledger.toState());
    // Thousands of files make a large state; writing it gets a fifth of the time at most.
    this.restUntil = started + 5 * (performance.now() - started);
    await saving;
  });

  constructor(
    private readonly ledger: Ledger,
    private readonly file: StateFile<TailState>,
    private readonly isBehind: (track: Track) => boolean,
  ) {}

  /** Call when a track's `read` has moved. */
  advanced(track: Track): void {
    this.unconfirmed.add(track);
  }

  unsaved(): boolean {
    return this.unconfirmed.size > 0;
  }

  /** Only a track with unconfirmed records can have an open event, so only those need to be listed as behind. */
  checkpoint(): { position: Position; behind: string[] } {
    const tracks = [...this.unconfirmed];
    return {
      position: tracks.map((track) => [track, track.read]),
      behind: tracks.filter(this.isBehind).map(({ stream }) => stream),
    };
  }

  async save(position: Position, holds: readonly string[]): Promise<void> {
    const held = heldOffsets(holds);
    let moved = false;
    for (const [track, read] of position) {
      const offset = Math.min(read, track.read, held.get(track.stream) ?? read);
      if (offset > track.saved) {
        track.saved = offset;
        track.waitingSince = offset < track.size ? Date.now() : undefined;
        moved = true;
      }
      if (track.saved >= track.read) this.unconfirmed.delete(track);
    }
    if (moved || this.ledger.changed) await this.write();
  }

  write(): Promise<void> {
    return this.writes.offer();
  }

  idle(): Promise<void> {
    return this.writes.idle();
  }
}
