// Says how a filter was read, for the user who got an empty answer.
import { plural } from '../../base/text.ts';
import { LOGGED } from '../../reading/event.ts';
import { type Expression, nodesOf } from './syntax.ts';

/** Signs that a bare word was typed as a pattern for grep or for the shell. */
const LIKE_A_PATTERN = /[|*\\[]|^\^|\$$/;

/** A filter with every `and` and every bracket written out. */
export function spelledOut(node: Expression, outermost = true): string {
  switch (node.kind) {
    case 'and':
    case 'or': {
      const terms = node.terms.map((term) => spelledOut(term, false)).join(` ${node.kind} `);
      return outermost || node.terms.length === 1 ? terms : `(${terms})`;
    }
    case 'not':
      return `not ${spelledOut(node.term, false)}`;
    case 'word':
      return `"${node.text}"`;
    case 'listed':
    case 'anywhere':
      return `${'field' in node ? node.field : 'any text'} in a list of ${plural(node.values.length, 'value')}`;
    case 'present':
      return `${node.field}=*`;
    case 'match':
      return `${node.field === LOGGED ? 'text' : node.field}~'${node.pattern}'`;
    case 'compare':
      return `${node.field}${node.operator}${node.quoted ? `"${node.value}"` : node.value}`;
  }
}

/** The words as they were typed, if the filter is nothing but words. */
function phraseOf(node: Expression): string | undefined {
  if (node.kind === 'word') return /\s/.test(node.text) ? undefined : node.text;
  const parts =
    node.kind === 'not' ? ['not', phraseOf(node.term)] : node.kind === 'and' ? node.terms.map(phraseOf) : [];
  return parts.length > 0 && parts.every(Boolean) ? parts.join(' ') : undefined;
}

/** What to try, if the filter looks as if it was meant otherwise than it reads. */
export function adviceFor(expression: Expression): string | undefined {
  const nodes = nodesOf(expression);
  const word = nodes.find((node) => node.kind === 'word' && LIKE_A_PATTERN.test(node.text));
  if (word?.kind === 'word') {
    if (/^[^*\\[^$]+$/.test(word.text))
      return `A word is plain text. For either, write: ${word.text.split(/\|+/).join(' or ')}`;
    return "A word is plain text. For a regular expression, write: message~'…'";
  }
  const test = nodes.find((node) => node.kind === 'compare' && node.operator === '=' && /[|*,]/.test(node.value));
  if (test?.kind === 'compare')
    return `= takes one whole value. Write ${test.field} in (a,b) for several, or ${test.field}~'…' for a pattern.`;
  const phrase = expression.kind === 'and' ? phraseOf(expression) : undefined;
  return phrase && `For the words as they stand, quote them inside the filter: '"${phrase}"'`;
}
