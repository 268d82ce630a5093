import type { Expression } from './filter/syntax.ts';

/** Characters that JSON and quoted values write as themselves, and whose case is ASCII's or none. */
const PLAIN_RUN = /[\w .:,@#%*+\p{Lo}-]+/gu;
/** Fields whose values need not stand in the record as they are compared. */
const REWRITTEN = /^(?:[@_].*|time|level|file)$/;
const MAY_BE_NUMBER = /^[+-]?[\d.]/;

/** The longest part of a text that is sure to stand as it is wherever the text does. */
export function plainPart(text: string): string | undefined {
  return text.match(PLAIN_RUN)?.reduce((longest, run) => (run.length > longest.length ? run : longest));
}

/**
 * What a record must hold to match a filter, given what each of its tests needs: for every list in the answer, at
 * least one of its items. Nothing is known under `not`.
 */
export function needsOf<Need>(node: Expression, ofTest: (test: Expression) => Need | undefined): Need[][] {
  if (node.kind === 'and') return node.terms.flatMap((term) => needsOf(term, ofTest));
  if (node.kind === 'or') {
    const each = node.terms.map((term) => needsOf(term, ofTest)[0]);
    return each.every((needs) => needs !== undefined) ? [each.flat()] : [];
  }
  const need = node.kind === 'not' ? undefined : ofTest(node);
  return need === undefined ? [] : [[need]];
}

/** The text that one test needs in a record, if any. A number has other spellings, so it needs none. */
export function literalOf(node: Expression): string | undefined {
  if (node.kind === 'word') return plainPart(node.text);
  if (!('field' in node) || isRewritten(node.field)) return undefined;
  if (node.kind === 'match')
    return /^(?:[^\\^$.*+?()[\]{}|]|\\\W)+$/.test(node.pattern)
      ? plainPart(node.pattern.replace(/\\(.)/gs, '$1'))
      : undefined;
  if (node.kind !== 'compare' || node.operator !== '=') return undefined;
  return node.quoted || !MAY_BE_NUMBER.test(node.value) || /[^\d.e+-]|\..*\./i.test(node.value)
    ? plainPart(node.value)
    : undefined;
}

export function isRewritten(field: string): boolean {
  return REWRITTEN.test(field);
}

/**
 * Texts that the JSON of a matching record must hold: at least one from every list, in any case of the ASCII letters.
 * A record with `\u` in it may spell them otherwise, and must be let through regardless.
 */
export function requiredLiterals(expression: Expression): string[][] {
  return needsOf(expression, literalOf);
}
