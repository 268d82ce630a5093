import { compileRegex } from '../../base/regex.ts';
import { escapeRegex } from '../../base/text.ts';
import type { Expression } from './syntax.ts';

const MOST_LISTED = 1000;

/** Global patterns for the text that made a record match. What a filter asks to be absent has none. */
export function highlightsOf(node: Expression, ignoreCase: boolean): RegExp[] {
  const flags = ignoreCase ? 'gi' : 'g';
  if ('terms' in node) return node.terms.flatMap((term) => highlightsOf(term, ignoreCase));
  if (node.kind === 'word') return [new RegExp(escapeRegex(node.text), 'gi')];
  if ('values' in node)
    return node.values.length > 0 && node.values.length <= MOST_LISTED
      ? [new RegExp(node.values.map(escapeRegex).join('|'), flags)]
      : [];
  if (node.kind === 'match') return [compileRegex(node.pattern, flags)];
  if (node.kind !== 'compare' || node.operator !== '=' || node.field === 'level') return [];
  return [new RegExp(String.raw`(?<![\w.])${escapeRegex(node.value)}(?!\w)`, flags)];
}
