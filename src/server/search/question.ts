// Reads what a request asks, and spells the shell pipeline that asks the same.
import { Trouble } from '../../base/errors.ts';
import { parsePeriod } from '../../base/units.ts';
import { Zone } from '../../base/zone.ts';
import { type Expression, parseFilter } from '../../language/filter/syntax.ts';
import { FORMATS_VARIABLE } from '../../reading/formats/files/format-folders.ts';
import type { TimeRange } from '../../reading/time/instants.ts';
import { parseTime } from '../../reading/time/typed-time.ts';
import { given } from '../refusal.ts';
import type { Question, Scope, Search } from '../shapes.ts';
import { equality, narrowed } from './terms.ts';

const FURTHEST = Date.UTC(10_000, 0);

export interface Asked {
  expression: Expression | undefined;
  range: TimeRange;
  zone: Zone;
}

export function readScope({ q, since, until, tz }: Scope): Asked {
  const zone = given('tz', tz, Zone.named) ?? Zone.local;
  const instant = (text: string) => {
    const time = parseTime(text, zone);
    if (Math.abs(time) < FURTHEST) return time;
    throw new Trouble(`'${text}' is too far away`);
  };
  const range = {
    since: given('since', since, instant) ?? Number.NEGATIVE_INFINITY,
    until: given('until', until, instant) ?? Number.POSITIVE_INFINITY,
  };
  if (!(range.since <= range.until)) throw new Trouble('the range must start before it ends');
  return { expression: q?.trim() ? parseFilter(q) : undefined, range, zone };
}

/** The scope in which a search's pattern was mined. */
export function amongOf({ among, q, since, until, tz }: Search): Scope {
  const given = new URLSearchParams(among);
  const part = (name: string) => given.get(name) ?? undefined;
  return among === undefined
    ? { q, since, until, tz }
    : { q: part('q'), since: part('since'), until: part('until'), tz };
}

/** The options of `stats` for a report, and the column of its rows that has the figure. */
export function readQuestion(question: Question) {
  const { measure = 'count', of, by, top } = question;
  if (measure !== 'count' && !of) throw new Trouble(`${measure} of what? Give a numeric field as 'of'.`);
  const window = given('window', question.window, parsePeriod);
  if (window && !(window.amount >= 1 && window.amount <= 1000 && Number.isInteger(window.amount)))
    throw new Trouble('window: expected 1 to 1000 of a unit, such as 1m or 1d');
  const column = measure === 'count' ? measure : `${of}_${measure}`;
  if (by === 'count' || (window && by === 'time')) throw new Trouble(`by: a report has a '${by}' of its own`);
  const stats = {
    by: by ? [by] : [],
    of: measure === 'count' ? [] : [of!],
    percentiles: measure.startsWith('p') ? [Number(measure.slice(1))] : [],
    sort: column,
    top,
    window,
  };
  return { search: readScope(question), stats, column };
}

type Flags = Record<string, string | number | boolean | undefined>;

const quoted = (word: string) => (/^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

export function commandLine(name: string, flags: Flags, argument = ''): string {
  const words = Object.entries(flags).flatMap(([flag, value]) =>
    value === true ? [`--${flag}`] : value ? [`--${flag}`, quoted(`${value}`)] : [],
  );
  const rest = argument.trim() ? [...(argument.startsWith('-') ? ['--'] : []), quoted(argument)] : [];
  return ['logkit', name, ...words, ...rest].join(' ');
}

/** The start of every pipeline. The zone matters only to times that are neither UTC nor a plain length of time ago. */
export function queryLine(store: string, source: string, { q, since, until, tz }: Scope, more: Flags = {}): string {
  const zoned = [since, until].some((text) => text && !/^\d+[smhdw]$|Z$/.test(text)) || /time\s*[<>=!]/.test(q ?? '');
  const formats = process.env[FORMATS_VARIABLE];
  const setUp = formats ? `export ${FORMATS_VARIABLE}=${quoted(formats)}; ` : '';
  return setUp + commandLine('query', { store, source, since, until, tz: zoned && tz, ...more }, q);
}

export function searchLine(store: string, source: string, search: Search): string {
  const { pattern, q, since, until, tz } = search;
  if (!pattern) return queryLine(store, source, search);
  const among = amongOf(search);
  const narrower = { since: since !== among.since && since, until: until !== among.until && until, tz };
  return [
    queryLine(store, source, among),
    commandLine('patterns', { tag: true }),
    commandLine('filter', narrower, narrowed(q === among.q ? '' : q, equality('pattern_id', pattern, true))),
  ].join(' | ');
}
