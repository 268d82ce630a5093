import { stringify } from 'csv-stringify/sync';
import { Trouble } from '../../base/errors.ts';
import { toNumber } from '../../base/number.ts';
import { Event } from '../../reading/event.ts';
import { eventsOf, type Found } from '../../store/search/found.ts';
import { withStoredTimes } from '../../store/search/stored-times.ts';
import type { Search } from '../shapes.ts';
import type { Job, OfSource } from '../workers/job.ts';
import { fieldsOf } from './events.ts';
import { matches } from './matches.ts';
import { readScope } from './question.ts';

const MAX_COLUMNS = 100;
const OTHERS = 'other_fields';

/** A spreadsheet runs a cell that starts like a formula, so all but numbers are escaped. */
const inert = (value: string) => ({ value, escape_formulas: toNumber(value) === undefined });

/**
 * Without chosen columns they are the fields of the first events, and any that come later share a last one. Called with
 * nothing, it gives the header if that is still to come.
 */
function csvWriter(cursor: Event, chosen: string[] | undefined): (found?: Found) => string {
  let columns: string[] | undefined;
  return (found) => {
    const events: Map<string, string>[] = [];
    if (found)
      for (cursor.open(eventsOf(found)); cursor.next(); )
        events.push(new Map([...fieldsOf(cursor), ['time', new Date(cursor.time()!).toISOString()]]));
    const rows: (string | undefined)[][] = [];
    if (!columns) {
      const names = chosen || !found ? [...(chosen ?? []), 'message'] : events.flatMap((event) => [...event.keys()]);
      columns = [...new Set(['time', ...names])].slice(0, MAX_COLUMNS);
      rows.push(chosen ? columns : [...columns, OTHERS]);
    }
    for (const event of events) {
      const row = columns.map((name) => event.get(name));
      for (const name of columns) event.delete(name);
      rows.push(chosen ? row : [...row, event.size > 0 ? JSON.stringify(Object.fromEntries(event)) : undefined]);
    }
    return stringify(rows, { cast: { string: inert } });
  };
}

export async function download(
  input: OfSource & Search & { format: string; columns?: string },
  job: Job,
): Promise<void> {
  const { zone } = readScope(input);
  const recordsIn = withStoredTimes(zone);
  const write =
    input.format === 'csv'
      ? csvWriter(new Event({ zone }, job.report), input.columns ? input.columns.split(',') : undefined)
      : (found?: Found) => (found ? recordsIn(found).bytes.toString() : '');
  for await (const found of matches(input, job)) await job.emit(write(found));
  const header = write();
  if (header) await job.emit(header);
  // A file has no place for a warning, such as that part of the store is damaged.
  if (job.report.status !== 0) throw new Trouble(`the export is not exact: ${job.warnings.join('; ')}`);
}
