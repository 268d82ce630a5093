// How each source is now, found as `logkit status` finds it: by looking at the files or asking the brokers.
import { existsSync } from 'node:fs';
import { reason } from '../../base/errors.ts';
import { tailStatus } from '../../connectors/files/follow/status.ts';
import { sourceNames } from '../../store/search/search.ts';
import type { SourceInfo } from '../../store/store.ts';
import type { SavedIntake } from '../data.ts';
import type { Source } from '../shapes.ts';
import type { Job } from '../workers/job.ts';
import { checkIntake, groupOf, stateOf } from './settings.ts';

export type Health = Partial<Pick<Source, 'lag' | 'state' | 'problem'>>;

async function ofFiles(saved: SavedIntake, { settings, report }: Job): Promise<Health> {
  const state = stateOf(saved, settings.data);
  checkIntake(saved, settings);
  const { files = [] } = existsSync(state) ? await tailStatus(state, report) : {};
  if (files.length === 0) return { state: 'waiting', problem: `no file matches ${saved.from}` };
  const unread = files.find((file) => /^(?:unreadable|not sent)/.test(file.state));
  const lag = files.reduce((sum, file) => sum + file.lag, 0);
  return unread ? { lag, state: 'failing', problem: `${unread.path} is ${unread.state}` } : { lag };
}

async function healthOf(saved: SavedIntake, job: Job): Promise<Health> {
  try {
    if (saved.kind === 'files') return await ofFiles(saved, job);
    if (saved.kind !== 'kafka') return {};
    return { lag: await (await import('./topics.ts')).topicLag(job.settings.kafka, saved.from, groupOf(saved)) };
  } catch (error) {
    return { state: 'failing', problem: `cannot read ${saved.from}: ${reason(error)}` };
  }
}

/** The sources of the store. With `detail` they have their volumes, and each of `intakes` its health. */
export async function sources({ detail, intakes }: { detail: boolean; intakes: SavedIntake[] }, job: Job) {
  const { store } = job;
  const stored: SourceInfo[] = detail ? await store.sources() : (await sourceNames(store)).map((name) => ({ name }));
  const healths = await Promise.all(
    intakes.map((saved) => (detail && !saved.removed ? healthOf(saved, job) : undefined)),
  );
  return { stored, healths };
}
