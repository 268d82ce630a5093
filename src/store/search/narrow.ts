// Ways to pass over records before they are parsed. Each keeps all that the evaluator would.

import type { Expression } from '../../language/filter/syntax.ts';
import { isRewritten, needsOf, requiredLiterals } from '../../language/literals.ts';
import type { SignSearch } from '../../records/kernels/sign-search.ts';
import type { Scan } from '../store.ts';
import { type Found, only } from './found.ts';

/** With an exponent, 404 is also 4.04e2, and 500 is 5e2. */
function spellingsOf(test: Expression): string | undefined {
  if (test.kind !== 'compare' || test.operator !== '=' || isRewritten(test.field)) return undefined;
  if (!/^[1-9]\d{2,14}$/.test(test.value)) return undefined;
  return `${test.value}|${[...test.value.replace(/0+$/, '')].join('\\.?')}[0.]*e[0-9+-]`;
}

/** What a store can be told about the records that a filter wants. */
export function hintsFor(expression: Expression): Pick<Scan, 'literals' | 'pattern'> {
  return { literals: requiredLiterals(expression), pattern: needsOf(expression, spellingsOf)[0]?.join('|') };
}

/** The signs are made for a file's text, where a tab beside a one-letter level is not an escape as it is here. */
const ESCAPED_TAB = '\\t';

export function withSigns(found: Found, signs: SignSearch): Found {
  const { bytes, ends } = found.batch;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let [sign, tab] = [signs.find(bytes, view, 0, bytes.length), bytes.indexOf(ESCAPED_TAB)];
  return only(found, (number) => {
    const end = ends[number]!;
    const [hasSign, hasTab] = [sign >= 0 && sign < end, tab >= 0 && tab < end];
    if (hasSign) sign = signs.find(bytes, view, end, bytes.length);
    if (hasTab) tab = bytes.indexOf(ESCAPED_TAB, end);
    return hasSign || hasTab;
  });
}
