// Which values are one and the same in a group, and in what order values are listed.
import { toNumber } from '../../base/number.ts';
import type { Fields } from '../../records/fields.ts';
import { severity } from '../levels.ts';
import { addressNumber } from './address.ts';
import { parseQuantity } from './quantity.ts';

const WHOLE_NUMBER = /^"?(-?(?:0|[1-9]\d*))(?:\.0+)?"?$/;
const QUOTED_LITERAL = /^"(-?(?:0|[1-9]\d*)\.\d*[1-9]|true|false)"$/;

/**
 * One spelling for all the JSON of one value. `404`, `"404"` and `404.0` are one, and so are `1.5` and `"1.5"`, `true`
 * and `"true"`, and `"é"` and `"\u00e9"`. `007` and `1.10` stay as they are, since they may be an id and a version.
 */
export function sameness(json: string): string {
  const quoted = json.charCodeAt(0) === 0x22;
  const opening = json.charCodeAt(quoted ? 1 : 0);
  const numeric = opening <= 0x39 && opening >= 0x2d && (quoted || json.endsWith('0'));
  const mayBeLiteral = quoted && (numeric || json === '"true"' || json === '"false"');
  const bare = (numeric ? WHOLE_NUMBER.exec(json) : null) ?? (mayBeLiteral ? QUOTED_LITERAL.exec(json) : null);
  return bare?.[1] ?? (quoted && json.includes('\\') ? JSON.stringify(JSON.parse(json)) : json);
}

/** The group of a record: the one spelling of the JSON of each of these fields, a line each. */
export function groupOf(fields: Fields, by: readonly string[]): string {
  let key = '';
  for (let at = 0; at < by.length; at++) key += (at > 0 ? '\n' : '') + sameness(fields.json(by[at]!) ?? 'null');
  return key;
}

/** A value's place in a list: a number if it has a size, else its text, or null if it is absent. */
export type Rank = number | bigint | string | null;

const UTC_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d+Z$/;

/** Levels go by severity, and numbers, durations, sizes and IPv4 addresses by size. An event's time is in order as text. */
export function rankOf(field: string, text: string | undefined): Rank {
  if (text === undefined) return null;
  // Without its Z, a time in milliseconds comes before the finer ones within it.
  if (UTC_TIME.test(text)) return text.slice(0, -1);
  const number = (field === 'level' ? severity(text) : undefined) ?? toNumber(text);
  if (number !== undefined) return !Number.isSafeInteger(number) && /^-?\d+$/.test(text) ? BigInt(text) : number;
  const size = parseQuantity(text)?.[0] ?? addressNumber(text);
  return size !== undefined && Number.isFinite(size) ? size : text;
}

/** Rising for a direction of 1, with numbers before text. Null is last whatever the direction. */
export function compareRanks(a: Rank, b: Rank, direction: 1 | -1 = 1): number {
  if (a === b) return 0;
  if (a === null || b === null) return a === null ? 1 : -1;
  if ((typeof a === 'string') !== (typeof b === 'string')) return typeof a === 'string' ? direction : -direction;
  return a < b ? -direction : a > b ? direction : 0;
}
