import { DURATION_UNITS, MiB } from '../../base/units.ts';
import { Event } from '../../reading/event.ts';
import { sameness } from '../../reading/value/group.ts';
import { LogRecord } from '../../records/record.ts';
import { eventsOf } from '../../store/search/found.ts';
import { type Query, sourceNames } from '../../store/search/search.ts';
import { Refusal } from '../refusal.ts';
import type { Events, FieldSummary, LogEvent, Preview, Search } from '../shapes.ts';
import type { Job, OfSource } from '../workers/job.ts';
import { groupTerm } from './groups.ts';
import { explainEmpty, matches } from './matches.ts';
import { readScope, searchLine } from './question.ts';

const PAGE_BYTES = 4 * MiB;
/** How long a search goes on after its first find: for a page that is in a hurry, and for a sample of fields. */
const ENOUGH_MS = { page: 300, sample: 3000 };
const GIST_LENGTH = 400;
const QUANTITY = /^[+-]?\d{1,20}(?:\.\d+)? ?[a-zµ%]{0,3}$/i;
const MAX_DEPTH = 3;
const SAMPLE = { events: 1000, fields: 200, values: 5, valueLength: 200 };

/** An event's names and values, with those in its message, and nested ones as `a.b`. */
export function fieldsOf(event: Event | LogRecord, prefix = '', depth = 1): [name: string, value: string][] {
  return event.keys().flatMap((key): [string, string][] => {
    const text = event.text(key);
    if (text === undefined) return [];
    const nested = depth < MAX_DEPTH && text.startsWith('{') && text !== '{}' && event.json(key) === text;
    return nested ? fieldsOf(LogRecord.of(text), `${prefix}${key}.`, depth + 1) : [[prefix + key, text]];
  });
}

export function describe(cursor: Event, time: number, key: string): LogEvent {
  const text = cursor.message()?.slice(0, GIST_LENGTH);
  return { time, key, text, record: cursor.record.toString(), fields: fieldsOf(cursor) };
}

/** The matches one by one. Each is good only until the next is taken. */
async function* eachMatch(input: OfSource & Search, more: Query, job: Job) {
  const cursor = new Event(readScope(input), job.report);
  for await (const found of matches(input, job, more))
    for (cursor.open(eventsOf(found)); cursor.next(); )
      yield { cursor, time: found.times[cursor.number]!, key: found.keys[cursor.number]! };
}

/** Gives matches to `take` until it says stop, or for `ms` after the first. True if there were no more. */
async function skim(
  input: OfSource & Search,
  more: Query,
  job: Job,
  ms: number | undefined,
  take: (...event: Parameters<typeof describe>) => 'taken' | 'skipped' | 'full',
) {
  const enough = new AbortController();
  const signal = AbortSignal.any([job.signal, enough.signal]);
  let timer: NodeJS.Timeout | undefined;
  try {
    for await (const { cursor, time, key } of eachMatch(input, more, { ...job, signal })) {
      const verdict = take(cursor, time, key);
      if (verdict === 'full') return false;
      if (verdict === 'taken' && ms) timer ??= setTimeout(() => enough.abort(), ms);
    }
    return true;
  } catch (error) {
    if (error !== enough.signal.reason) throw error;
    return false;
  } finally {
    clearTimeout(timer);
  }
}

/** A page is known by the time of the last event before it, and how many of that time have been given. */
export async function events(
  input: OfSource & Search & { limit: number; after?: string; hurry: boolean },
  job: Job,
): Promise<Events> {
  const { source, limit, after } = input;
  const { range } = readScope(input);
  const [from, given = 0] = after?.split(':').map(Number) ?? [];
  if (from !== undefined) range.until = Math.min(range.until, from + 1);
  const events: LogEvent[] = [];
  let [skipped, bytes] = [0, 0];
  const over = await skim(
    input,
    { range, limit: given + limit + 1 },
    job,
    input.hurry ? ENOUGH_MS.page : undefined,
    (cursor, time, key) => {
      if (time === from && skipped++ < given) return 'skipped';
      if (events.length === limit || bytes > PAGE_BYTES) return 'full';
      events.push(describe(cursor, time, key));
      bytes += cursor.record.end - cursor.record.start;
      return 'taken';
    },
  );
  if (events.length === 0 && !after) await explainEmpty(input, job);
  const last = events.at(-1)?.time;
  const alike = events.filter(({ time }) => time === last).length + (last === from ? given : 0);
  const command = searchLine(job.settings.store, source, input);
  return { events, next: over ? undefined : `${last}:${alike}`, command, warnings: job.warnings };
}

export async function fields(input: OfSource & Search, job: Job): Promise<FieldSummary> {
  const seen = new Map<
    string,
    { count: number; numeric: boolean; values: Map<string, { value: string; count: number }> }
  >();
  let sampled = 0;
  await skim(input, { limit: SAMPLE.events }, job, ENOUGH_MS.sample, (cursor) => {
    sampled++;
    for (const [name, value] of fieldsOf(cursor)) {
      if (/^(?:@|time$)/.test(name) || (!seen.has(name) && seen.size >= SAMPLE.fields)) continue;
      const field = seen.get(name) ?? { count: 0, numeric: false, values: new Map() };
      seen.set(name, field);
      field.count++;
      field.numeric ||= QUANTITY.test(value);
      if (value.length > SAMPLE.valueLength) continue;
      const same = sameness(JSON.stringify(value));
      field.values.set(same, { value, count: (field.values.get(same)?.count ?? 0) + 1 });
    }
    return sampled < SAMPLE.events ? 'taken' : 'full';
  });
  const summaries = [...seen].map(([name, { values, ...field }]) => {
    const top = [...values].sort(([, a], [, b]) => b.count - a.count).slice(0, SAMPLE.values);
    return { name, ...field, top: top.map(([json, each]) => ({ ...each, q: groupTerm(name, json) })) };
  });
  return { sampled, fields: summaries.sort((a, b) => a.name.localeCompare(b.name)) };
}

/** An event among the matches within a day of it, oldest first. */
export async function neighbours(
  { source, time, key, count, q }: OfSource & { time: number; key: string; count: number; q?: string },
  job: Job,
): Promise<Preview> {
  const input = { source, q };
  const events: LogEvent[] = [];
  let at = -1;
  for await (const each of eachMatch(input, { range: { since: time - DURATION_UNITS.d, until: time + 1 } }, job)) {
    if (each.time === time && each.key === key) at = events.length;
    events.push(describe(each.cursor, each.time, each.key));
    if (at < 0 && events.length > count) events.shift();
    if (at < 0 ? each.time < time : events.length > at + count) break;
  }
  if (at < 0) throw new Refusal(404, 'this event is no longer stored');
  events.reverse();
  const range = { since: time + 1, until: time + DURATION_UNITS.d };
  for await (const each of eachMatch(input, { range, order: 'oldest', limit: count - at }, job))
    events.push(describe(each.cursor, each.time, each.key));
  return { events, warnings: job.warnings };
}

/** Loads what a search needs, by making a small one. */
export async function warmUp(_: undefined, job: Job): Promise<void> {
  for (const source of (await sourceNames(job.store)).slice(0, 1))
    await events({ source, limit: 100, hurry: true }, job);
}
