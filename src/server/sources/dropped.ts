// A right is on a source's name, so it has to end with the source, wherever that is deleted.
import { reason } from '../../base/errors.ts';
import type { Report } from '../../base/report.ts';
import { endGrants } from '../accounts/users.ts';
import type { DataFile } from '../data.ts';

/** For `store drop`. A source that the server reads is only emptied by that, and keeps its rights. */
export async function endRightsOfDropped(file: DataFile, source: string, report: Report): Promise<void> {
  try {
    const { users, sources } = file.now;
    if (sources.some(({ name, removed }) => name === source && !removed)) return;
    const holders = users.filter(({ grants }) =>
      grants.some(({ kind, target }) => kind === 'source' && target === source),
    );
    if (holders.length === 0) return;
    await file.change((data) => endGrants(data, 'source', source));
    report.warn(`the rights of ${holders.map(({ name }) => name).join(', ')} on ${source} end with it`);
  } catch (error) {
    report.alert(`the rights on ${source} could not be ended: ${reason(error)}. End them with logkit users.`);
  }
}
