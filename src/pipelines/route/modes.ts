import type { Report } from '../../base/report.ts';
import { detached } from '../../base/text.ts';
import { MISS, type Selector } from '../../language/filter/selector.ts';
import { Batch } from '../../records/batch.ts';
import { streamOf } from '../../records/id.ts';
import { LogRecord } from '../../records/record.ts';
import { pick } from './backlog.ts';

/** Gives each branch its share of a batch. `up` has the numbers of the branches that can take one, and is not empty. */
export type RouteMode = (batch: Batch, up: readonly number[]) => Batch[];

/** Which records a branch wants: all, those that match, or those that match no branch's filter. */
export type Wish = 'all' | Selector | 'else';

export function copying(wishes: readonly Wish[], report: Report): RouteMode {
  const catchesAll = wishes.some((wish) => typeof wish === 'string');
  return (batch) => {
    const verdicts = wishes.map((wish) => (typeof wish === 'string' ? undefined : wish.judge(batch)));
    const unwanted = ({ number }: LogRecord) => verdicts.every((each) => !each || each[number] === MISS);
    const dropped = catchesAll ? 0 : pick(batch, unwanted).count;
    if (dropped > 0)
      report.warnOnce('some records match no --when, and are dropped. An --else branch would take them.');
    report.count('dropped', dropped);
    return wishes.map((wish, at) =>
      wish === 'all' ? batch : pick(batch, wish === 'else' ? unwanted : ({ number }) => verdicts[at]![number] !== MISS),
    );
  };
}

const allTo = (chosen: number, batch: Batch): Batch[] =>
  Array.from({ length: chosen + 1 }, (_, at) => (at === chosen ? batch : Batch.empty));

export const firstUp: RouteMode = (batch, up) => allTo(up[0]!, batch);

const MAX_STREAMS = 100_000;

/** Gives each new stream the next branch, and keeps it there while that is up. Records with no `@id` go by turns. */
export function balancing(count: number): RouteMode {
  const homes = new Map<string, number>();
  let [streams, turns] = [0, 0];
  return (batch, up) => {
    const chosen = new Uint16Array(batch.count);
    let [stream, branch] = ['', -1];
    for (const record = new LogRecord(batch); record.next(); ) {
      const id = record.text('@id');
      if (id !== undefined && (branch < 0 || streamOf(id) !== stream)) {
        stream = streamOf(id);
        if (homes.size >= MAX_STREAMS && !homes.has(stream)) homes.delete(homes.keys().next().value!);
        if (!homes.has(stream)) homes.set(detached(stream), streams++);
        const home = homes.get(stream)!;
        branch = up.includes(home % count) ? home % count : up[Math.floor(home / count) % up.length]!;
      }
      chosen[record.number] = id === undefined ? up[turns++ % up.length]! : branch;
    }
    if (chosen.every((each) => each === chosen[0])) return allTo(chosen[0] ?? 0, batch);
    return Array.from({ length: count }, (_, at) => pick(batch, ({ number }) => chosen[number] === at));
  };
}
