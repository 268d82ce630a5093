import { createHash } from 'node:crypto';
import { detached } from '../../base/text.ts';

const LONGEST_KEY = 40;

/** Numbers by key, of which at most `most` are kept. When it is full, it forgets the half that changed longest ago. */
export class RecentMap {
  private newer = new Map<string, number>();
  private older = new Map<string, number>();

  /** `forgetting` is given the values that are about to go. */
  constructor(
    private readonly most: number,
    private readonly forgetting: (values: Iterable<number>) => void,
  ) {}

  /** Replaces a key's number, which is undefined at first, by what `change` makes of it. */
  update(text: string, change: (value: number | undefined) => number): void {
    const key = text.length <= LONGEST_KEY ? text : createHash('sha256').update(text).digest('base64');
    const known = this.newer.get(key);
    if (known !== undefined) return void this.newer.set(key, change(known));
    const old = this.older.get(key);
    const value = change(old);
    if (value === old) return;
    this.older.delete(key);
    if (this.newer.size >= this.most / 2) {
      if (this.older.size > 0) this.forgetting(this.older.values());
      [this.older, this.newer] = [this.newer, new Map()];
    }
    this.newer.set(key === text ? detached(key) : key, value);
  }
}
