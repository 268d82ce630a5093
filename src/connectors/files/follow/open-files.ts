import { existsSync, readFileSync } from 'node:fs';
import { Content } from '../content.ts';
import type { Track } from './generation.ts';

/** Descriptors left for the state, sockets and, under `run`, the other stages. */
const SPARE = 96;

function descriptorLimit(): number {
  const limits = existsSync('/proc/self/limits') ? readFileSync('/proc/self/limits', 'latin1') : '';
  return Number(/Max open files +(\d+)/.exec(limits)?.[1] ?? 256);
}

/** Keeps as many files open as the system allows, since an open file can still be read once it is deleted. */
export class Pool {
  readonly capacity = Math.max(8, Math.min(4096, descriptorLimit() - SPARE));
  /** The least recently used comes first. */
  private readonly contents = new Map<Track, Content>();

  peek(track: Track): Content | undefined {
    return this.contents.get(track);
  }

  /** Undefined if the file is not open and is no longer at the track's path. */
  open(track: Track): Content | undefined {
    const content = this.contents.get(track) ?? Content.open(track);
    if (content) this.keep(track, content);
    return content;
  }

  keep(track: Track, content: Content): void {
    this.contents.delete(track);
    this.contents.set(track, content);
    for (const other of this.contents.keys()) {
      if (this.contents.size <= this.capacity) break;
      if (!other.deleted && other !== track) this.close(other);
    }
  }

  close(track: Track): void {
    this.contents.get(track)?.close();
    this.contents.delete(track);
  }

  closeAll(): void {
    for (const track of this.contents.keys()) this.close(track);
  }
}
