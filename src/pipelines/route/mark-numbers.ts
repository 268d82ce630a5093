import type { Ending } from '../../delivery/contracts.ts';
import type { Mark } from '../../delivery/marks/mark.ts';

const REMEMBERED = 8192;

/** Numbers the marks that go to the branches, and turns a number that they have all confirmed back into the source's. */
export class MarkNumbers {
  /** The number of the newest mark sent. */
  newest = 0;
  /** The source's newest mark, if it writes any. */
  upstream: Mark | undefined;
  private marks: { markNumber: number; mark: Mark }[] = [];
  private confirm: ((mark: Mark) => void) | undefined;
  private said = '';

  /** The mark to send to the branches for one of the source's. */
  forward(mark: Mark, confirm: (mark: Mark) => void): Mark {
    // This confirms nothing, and tells the source that it has a sink.
    if (!this.upstream) confirm({ ...mark, seq: 0, holds: [], last: undefined });
    this.upstream = mark;
    this.confirm = confirm;
    // To confirm an older mark than one could is always safe.
    if (this.marks.length >= REMEMBERED) this.marks = this.marks.filter((_, at) => at % 2 === 0);
    this.marks.push({ markNumber: ++this.newest, mark });
    return { ...mark, seq: this.newest };
  }

  /** A mark of our own, which asks the branches to confirm what they have. It stands for no new position. */
  extra(busy: boolean, last?: Ending): Mark {
    const { upstream } = this;
    const seq = ++this.newest;
    if (upstream) return { ...upstream, seq, behind: last ? upstream.behind : ['*'], last };
    // With no source to read them again, held records are the route's to keep, and a stop must flush them.
    const own = { socket: '', token: '', clock: Math.round(performance.now()), seeks: true, bounded: false, holds: [] };
    return { ...own, seq, behind: busy ? ['*'] : [], last: last && 'complete' };
  }

  /** Everything before the mark numbered `floor` is delivered, but for what is held. */
  settle(floor: number, held: readonly string[], last?: Ending): void {
    const at = this.marks.findLastIndex(({ markNumber }) => markNumber <= floor);
    if (at < 0) {
      if (last && this.upstream) this.confirm?.({ ...this.upstream, seq: 0, holds: [], last });
      return;
    }
    this.marks.splice(0, at);
    const { markNumber, mark } = this.marks[0]!;
    const holds = [...new Set([...mark.holds, ...held])];
    const news = JSON.stringify([markNumber, holds, last]);
    if (news !== this.said) this.confirm?.({ ...mark, holds, last });
    this.said = news;
  }
}
