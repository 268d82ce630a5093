import { Trouble } from '../../base/errors.ts';
import type { Report } from '../../base/report.ts';
import type { Period } from '../../base/units.ts';
import type { Source } from '../../delivery/contracts.ts';
import { Batch } from '../../records/batch.ts';
import { ALL_TIME, type Store } from '../store.ts';
import { follow } from './follow.ts';
import { count, countByWindows, type Query, search } from './search.ts';
import { withStoredTimes } from './stored-times.ts';

export type Answer = (store: Store, query: Query, report: Report, stop: AbortSignal) => AsyncIterable<Batch>;

const ROWS_A_BATCH = 10_000;

const recordsOf = (find: typeof search): Answer =>
  async function* (store, query, report, stop) {
    const recordsIn = withStoredTimes(query.zone);
    for await (const rows of find(store, query, report, stop)) yield recordsIn(rows);
  };

export const records = recordsOf(search);
export const followed = recordsOf(follow);

export const total: Answer = async function* (...question) {
  yield Batch.of([JSON.stringify({ count: await count(...question) })]);
};

export const totalsBy = (window: Period): Answer =>
  async function* (store, query, report, stop) {
    const rows = (await countByWindows(store, query, window, report, stop)).map(([start, count]) =>
      JSON.stringify({ time: new Date(start).toISOString(), count }),
    );
    for (let at = 0; at < rows.length; at += ROWS_A_BATCH) yield Batch.of(rows.slice(at, at + ROWS_A_BATCH));
  };

/** The windows that the Spark job has summed up, oldest first. */
export const keptWindows: Answer = async function* (store, { sources, range = ALL_TIME }, _, stop) {
  const source = sources?.[0] ?? 'default';
  const results = await (await import('../hbase/windows.ts')).windowResults(store, source);
  if (!results) {
    throw new Trouble(
      `${store.location} has no window results for '${source}'. logkit spark submit --window keeps them in HBase; ` +
        'in any store, logkit query | logkit stats --window works them out.',
    );
  }
  for await (const rows of results.windows(range, stop)) if (rows.length > 0) yield Batch.of(rows);
};

/** The source of `query`. It closes the store when it is closed. */
export function querySource(
  store: Store,
  query: Query,
  answer: Answer,
  { exitStatus, report }: { exitStatus: boolean; report: Report },
): Source {
  return {
    bounded: answer !== followed,
    async run(emit, stop) {
      let matched = false;
      try {
        for await (const batch of answer(store, query, report, stop)) {
          matched ||= answer !== total || JSON.parse(batch.line(0).toString()).count > 0;
          await emit(batch);
          if (stop.aborted) return;
        }
      } catch (error) {
        if (!stop.aborted) throw error;
      }
      if (exitStatus && !matched) report.status = 1;
    },
    close: () => store.close(),
  };
}
