// How an event ended, which its first line does not show: what was thrown, and the status of a request.
import type { Event } from '../../reading/event.ts';

export const OUTCOME_FIELDS = ['status', 'exception', 'root_cause'];
const LONGEST = 200;

/** The values of those fields as one text, which is empty if the event has none of them. */
export function outcomeOf(event: Event): string {
  const shown = (name: string) => event.text(name)?.slice(0, LONGEST).split('\n')[0] ?? '';
  const [status, exception] = [shown('status'), shown('exception')];
  return status || exception ? [status, exception, exception && shown('root_cause')].join('\n') : '';
}

export function fieldsOfOutcome(outcome: string): Record<string, string | number> {
  const values = outcome.split('\n').map((text) => (/^(?:0|[1-9]\d{0,8})$/.test(text) ? Number(text) : text));
  return Object.fromEntries(values.flatMap((value, at) => (value === '' ? [] : [[OUTCOME_FIELDS[at]!, value]])));
}
