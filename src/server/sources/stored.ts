// What deleting would cost, and deleting.
import { count } from '../../store/search/search.ts';
import { ALL_TIME } from '../../store/store.ts';
import type { Job, OfSource } from '../workers/job.ts';

/** How many of a source's events are older than `retain` milliseconds; without it, all of them. */
export async function expiring({ source, retain }: OfSource & { retain: number | undefined }, job: Job) {
  const range = retain === undefined ? ALL_TIME : { ...ALL_TIME, until: Date.now() - retain };
  return { events: await count(job.store, { sources: [source], range }, job.report, job.signal) };
}

export const drop = ({ source }: OfSource, { store }: Job): Promise<boolean> => store.drop(source);
