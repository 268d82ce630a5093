import { detached } from '../../../base/text.ts';
import type { Hold } from '../../../delivery/contracts.ts';
import { offsetOf, streamOf } from '../../../records/id.ts';

const MAX_STAND_INS = 16;

/** Where some records lie in each of their streams. Those without an `@id` are in the stream `undefined`. */
export class Extent {
  readonly streams = new Map<string | undefined, { id: string | undefined; first: number; last: number }>();

  add(id: string | undefined): void {
    const offset = id === undefined ? 0 : offsetOf(id) || 0;
    const part = this.streams.get(id && streamOf(id));
    if (part && offset >= part.first) part.last = Math.max(part.last, offset);
    else {
      const kept = id && detached(id);
      this.streams.set(kept && streamOf(kept), { id: kept, first: offset, last: part?.last ?? offset });
    }
  }

  absorb(other: Extent): void {
    for (const [stream, part] of other.streams) {
      const own = this.streams.get(stream) ?? part;
      this.streams.set(stream, { ...(own.first <= part.first ? own : part), last: Math.max(own.last, part.last) });
    }
  }

  /** Whether reading again from the start of `other` would meet any of these records. */
  reaches(other: Extent): boolean {
    for (const [stream, { last }] of this.streams) {
      if (stream !== undefined && last >= (other.streams.get(stream)?.first ?? Number.POSITIVE_INFINITY)) return true;
    }
    return false;
  }
}

/**
 * Says where a restart must begin so that it rebuilds every open window, and no window from a part of its records.
 * A closed window whose records are interleaved with those of an open one is therefore held too, and will be repeated.
 */
export class WindowHolds {
  /** How many closed windows a restart would repeat. */
  repeated = 0;
  private closed = new Extent();
  private readonly open = new Set<Extent>();
  private all = new Extent();
  private changed = false;
  /** For a source that cannot seek, whose marks wait on the identity of holds: each lasts until a window closes. */
  private standIns: { hold: { id: string | undefined }; until: number }[] = [];

  add(extent: Extent, id: string | undefined): void {
    extent.add(id);
    this.changed = true;
  }

  opened(extent: Extent, start: number): void {
    const last = this.standIns.at(-1);
    this.open.add(extent);
    if (last && last.until >= start) return;
    if (last && this.standIns.length >= MAX_STAND_INS) last.until = start;
    else this.standIns.push({ hold: { id: undefined }, until: start });
  }

  /** The windows of these extents have closed. The last of them started at `start`. */
  release(extents: readonly Extent[], start: number): void {
    for (const extent of extents) this.open.delete(extent);
    this.standIns = this.open.size > 0 ? this.standIns.filter(({ until }) => until > start) : [];
    const earlier = this.closed;
    const [needed, closed] = [this.union(new Extent()), new Extent()];
    let free = [earlier, ...extents];
    for (let count = -1; count !== free.length; ) {
      count = free.length;
      free = free.reverse().filter((extent) => {
        if (!extent.reaches(needed)) return true;
        needed.absorb(extent);
        closed.absorb(extent);
        return false;
      });
    }
    const stillHeld = extents.length - free.filter((extent) => extent !== earlier).length;
    this.repeated = stillHeld + (free.includes(earlier) ? 0 : this.repeated);
    this.closed = closed;
    this.changed = true;
  }

  holds(): Hold[] {
    if (this.changed) this.all = this.union(this.closed);
    this.changed = false;
    const holds = [...this.all.streams.values()].map(({ id }) => ({ id }));
    for (const { hold } of this.standIns) hold.id = holds[0]?.id;
    return [...holds, ...this.standIns.map(({ hold }) => hold)];
  }

  private union(more: Extent): Extent {
    const all = new Extent();
    for (const extent of [more, ...this.open]) all.absorb(extent);
    return all;
  }
}
