import { Content } from '../content.ts';
import { spareDescriptors } from '../descriptors.ts';
import type { Generation } from './generation.ts';

/** Keeps as many files open as the system allows, since an open file can still be read once it is deleted. */
export class OpenFiles {
  readonly capacity = Math.min(4096, spareDescriptors());
  /** The least recently used comes first. */
  private readonly contents = new Map<Generation, Content>();

  peek(generation: Generation): Content | undefined {
    return this.contents.get(generation);
  }

  /** Undefined if the file is not open and is no longer at the generation's path. */
  open(generation: Generation): Content | undefined {
    const content = this.contents.get(generation) ?? Content.open(generation);
    if (content) this.keep(generation, content);
    return content;
  }

  keep(generation: Generation, content: Content): void {
    this.contents.delete(generation);
    this.contents.set(generation, content);
    for (const other of this.contents.keys()) {
      if (this.contents.size <= this.capacity) break;
      if (!other.deleted && other !== generation) this.close(other);
    }
  }

  close(generation: Generation): void {
    this.contents.get(generation)?.close();
    this.contents.delete(generation);
  }

  closeAll(): void {
    for (const generation of this.contents.keys()) this.close(generation);
  }
}
