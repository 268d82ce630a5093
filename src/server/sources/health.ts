// How each source is now. The judgement is that of `logkit status`.
import { reason } from '../../base/errors.ts';
import type { HealthRecord } from '../../delivery/health/record.ts';
import { judge, tailAt } from '../../pipelines/health/health.ts';
import { sourceNames } from '../../store/search/search.ts';
import type { SourceInfo } from '../../store/store.ts';
import type { SavedSource } from '../data.ts';
import type { Source } from '../shapes.ts';
import type { Job } from '../workers/job.ts';
import { checkSource, groupOf, stateOf } from './settings.ts';

export type Health = Partial<Pick<Source, 'lag' | 'state' | 'problem'>>;

/** A source, and what its pipeline last said of itself. */
export interface Watched {
  saved: SavedSource;
  record: HealthRecord | undefined;
}

async function healthOf({ saved, record }: Watched, { settings, report }: Job): Promise<Health> {
  const { name, kind, from } = saved;
  const problems: string[] = [];
  let [lag, unmatched]: [number | undefined, number] = [undefined, 0];
  try {
    checkSource(saved, settings);
    const tail = kind === 'files' ? await tailAt(stateOf(saved, settings.data), report) : undefined;
    const health = judge({ name, running: true, record, tail });
    problems.push(...health.problems);
    [lag, unmatched] = [tail && health.lag, health.unmatched];
    if (kind === 'kafka') lag = await (await import('./topics.ts')).topicLag(settings.kafka, from, groupOf(saved));
  } catch (error) {
    if (problems.length === 0) problems.push(`cannot read ${from}: ${reason(error)}`);
  }
  if (problems.length === 0) return { lag };
  return { lag, state: problems.length === unmatched ? 'waiting' : 'failing', problem: problems.join('; ') };
}

/** The sources of the store. With `detail` they have their volumes, and each of `watched` its health. */
export async function sources({ detail, watched }: { detail: boolean; watched: Watched[] }, job: Job) {
  const { store } = job;
  const stored: SourceInfo[] = detail ? await store.sources() : (await sourceNames(store)).map((name) => ({ name }));
  const healths = await Promise.all(
    watched.map((each) => (detail && !each.saved.removed ? healthOf(each, job) : undefined)),
  );
  return { stored, healths };
}
