// A trait as the `field` and `value` of a row, and as a filter that finds its records.
import { escapeRegex } from '../../base/text.ts';
import { textOf } from '../../records/fields.ts';
import type { Test } from './traits.ts';

const quoted = (text: string) => `"${text.replaceAll('"', '\\"')}"`;
const named = (field: string) => (/^[\w.@-]+$/.test(field) ? field : quoted(field));

/** As JSON. */
export function valueIn(test: Test): string {
  if ('code' in test) return test.column.values[test.code]!;
  const { range, unit } = test;
  const [from, below] = [range.from, range.below].map((end) => (Number.isFinite(end) ? `${end}${unit}` : ''));
  return JSON.stringify(from && below ? `${from}..${below}` : from ? `>=${from}` : `<${below}`);
}

export function filterFor(test: Test): string {
  const field = named(test.column.field);
  if ('range' in test) {
    const { range, unit } = test;
    const end = (operator: string, number: number) =>
      Number.isFinite(number) ? `${field}${operator}${number}${unit}` : [];
    return [end('>=', range.from), end('<', range.below)].flat().join(' and ');
  }
  const text = textOf(valueIn(test));
  if (text === undefined) return `not ${field}=*`;
  if (field === 'message') {
    const words = text.split('<*>').map((part) => part.trim().split(/\s+/).map(escapeRegex).join('\\s+'));
    return `message~${quoted(words.filter(Boolean).join('.*'))}`;
  }
  if (test.column.cutsQueries && text.startsWith('/')) return `${field}~${quoted(`^${escapeRegex(text)}(\\?|$)`)}`;
  // Between quotes, a backslash at the end would take the closing quote with it.
  if (text.includes('\\')) return `${field}~${quoted(`^${escapeRegex(text)}$`)}`;
  return `${field}=${/^[\w./:@+-]+$/.test(text) ? text : quoted(text)}`;
}
