import { unheard } from '../../base/report.ts';
import { Zone } from '../../base/zone.ts';
import { Batch } from '../../records/batch.ts';
import { Draft } from '../../records/draft.ts';
import { EventTimes } from '../event-times.ts';
import { ownTime } from '../row.ts';
import type { StoredRows } from '../store.ts';

/**
 * Makes a function that gives stored rows as records for another command. A time is settled for good when it is stored,
 * so a record whose text would now be read otherwise, in another zone or another year, gets its `@time`.
 */
export function withStoredTimes(zone = Zone.local): (rows: StoredRows) => Batch {
  const reader = new EventTimes({ zone }, unheard());
  return ({ batch, times }) => {
    const differs = Array.from(reader.of(batch), (time, number) => (ownTime(time) ?? times[number]) !== times[number]);
    if (!differs.includes(true)) return batch;
    return Batch.of(
      differs.map((stamps, number) => {
        const json = batch.line(number).toString();
        return stamps ? String(Draft.of(json).replace('@time', JSON.stringify(new Date(times[number]!)))) : json;
      }),
    );
  };
}
