// The one prefilter. From a filter it works out what the bytes of a matching event must hold, so that a file's reader
// or a store can pass over the rest unparsed. It may keep too much, and never too little.
import { isRewritten, levelTexts } from '../reading/formats/rewriting.ts';
import { LEVELS, severity } from '../reading/levels.ts';
import { isPlainText } from '../reading/value/compare.ts';
import { LEAST_SIGN, type Sign, SignSearch } from '../records/kernels/sign-search.ts';
import type { Expression } from './filter/syntax.ts';

/** Characters that JSON and quoted values write as themselves, and whose case is ASCII's or none. */
const PLAIN_RUN = /[\w .:,@#%*+\p{Lo}-]+/gu;

/** With more signs than this, a search raises so many false alarms that it saves nothing. */
const MOST_SIGNS = 96;

const DIGIT = '0123456789';
const NO_WORD = Array.from({ length: 256 }, (_, byte) => String.fromCharCode(byte))
  .join('')
  .replace(/[a-z\d]/gi, '');
/** Syslog and the journal give a level as a priority. */
const PRIORITIES: Sign[] = [['<', DIGIT, `${DIGIT}>`], [...'PRIORITY']];
/** JSON can spell any letter as an escape, and a colour code can stand in the middle of a phrase. */
const DISGUISES: Sign[] = [
  ['\\', 'u', `${DIGIT}abcdefABCDEF`],
  ['\x1b', '['],
];

/** For every list in the answer, a matching record has at least one of its items. Nothing is known under `not`. */
function needsOf<Need>(node: Expression, ofTest: (test: Expression) => Need | undefined): Need[][] {
  if (node.kind === 'and') return node.terms.flatMap((term) => needsOf(term, ofTest));
  if (node.kind === 'or') {
    const each = node.terms.map((term) => needsOf(term, ofTest)[0]);
    return each.every((needs) => needs !== undefined) ? [each.flat()] : [];
  }
  const need = node.kind === 'not' ? undefined : ofTest(node);
  return need === undefined ? [] : [[need]];
}

/** The longest part of a text that is sure to stand as it is wherever the text does. */
function plainPart(text: string): string | undefined {
  return text.match(PLAIN_RUN)?.reduce((longest, run) => (run.length > longest.length ? run : longest));
}

/** The text that one test needs in a record, if any. */
function literalOf(node: Expression): string | undefined {
  if (node.kind === 'word') return plainPart(node.text);
  if (!('field' in node) || isRewritten(node.field)) return undefined;
  if (node.kind === 'match')
    return /^(?:[^\\^$.*+?()[\]{}|]|\\\W)+$/.test(node.pattern)
      ? plainPart(node.pattern.replace(/\\(.)/gs, '$1'))
      : undefined;
  const plain = node.kind === 'compare' && node.operator === '=' && isPlainText({ ...node, equality: true });
  return plain ? plainPart(node.value) : undefined;
}

/** The whole number that one test needs. It may also be written with an exponent: 404 is 4.04e2, and 500 is 5e2. */
function numberOf(node: Expression): string | undefined {
  const equals = node.kind === 'compare' && node.operator === '=' && !isRewritten(node.field);
  return equals && /^[1-9]\d{2,14}$/.test(node.value) ? node.value : undefined;
}

/** A text in UTF-8, with its ASCII letters in either case. */
function spelled(text: string): Sign {
  return [...Buffer.from(text).toString('latin1')].map((byte) =>
    /[a-z]/i.test(byte) ? byte.toLowerCase() + byte.toUpperCase() : byte,
  );
}

/** Every spelling of the levels that pass a test. Those milder than WARN are too common to be worth a search. */
function levelSigns(operator: string, value: string, separator = ''): Sign[] | undefined {
  const wanted = (severity(value) ?? -1) + (operator === '>' ? 1 : 0);
  if (!['=', '>', '>='].includes(operator) || wanted < severity('WARN')!) return undefined;
  const passes = (level: { severity: number }) =>
    operator === '=' ? level.severity === wanted : level.severity >= wanted;
  const spellings = LEVELS.filter(passes).flatMap((level) => level.spellings);
  const texts = levelTexts()
    .filter(passes)
    .map(({ text }) => [...Buffer.from(text).toString('latin1')]);
  if (texts.some((sign) => sign.length < LEAST_SIGN)) return undefined;
  const afterValue = ` \t\r\n"'\\,;)]}${Buffer.from(separator).toString('latin1', 0, 1)}`;
  const signs = spellings.flatMap((text): Sign[] => {
    if (/^\d/.test(text)) return [[' \t"\'=:', ...text, afterValue]];
    if (text.length > 1)
      return spellings.some((part) => part.length > 2 && part !== text && text.includes(part)) ? [] : [spelled(text)];
    // A letter stands alone, or before glog's date; in a record, after the escape of a tab or a newline too.
    return [
      [NO_WORD, ...spelled(text), NO_WORD + afterValue],
      [NO_WORD, text, DIGIT],
      ['\\', 'nt', ...spelled(text), NO_WORD + DIGIT],
    ];
  });
  return [...signs, ...texts, ...PRIORITIES];
}

/**
 * A search that finds something in the bytes of every event that matches a filter, as a file or a record has them.
 * Undefined if the filter needs nothing that is worth a search.
 */
export function prefilterFor(expression: Expression, separator?: string): SignSearch | undefined {
  const signsOf = (node: Expression): Sign[] | undefined => {
    const literal = literalOf(node);
    if (literal !== undefined) return Buffer.byteLength(literal) >= LEAST_SIGN ? [spelled(literal)] : undefined;
    if (node.kind === 'compare' && node.field === 'level') return levelSigns(node.operator, node.value, separator);
    const number = numberOf(node);
    return number ? [[...number], [`${number.replace(/0+$/, '').at(-1)}0.`, 'eE', `${DIGIT}+-`]] : undefined;
  };
  const choices = needsOf(expression, signsOf).map((signs) => signs.flat());
  const [fewest] = choices.sort((a, b) => a.length - b.length);
  return fewest && fewest.length <= MOST_SIGNS ? new SignSearch([...fewest, ...DISGUISES]) : undefined;
}

/**
 * Texts that the JSON of a matching record must hold: at least one from every list, in any case of the ASCII letters.
 * A record with `\u` in it may spell them otherwise, and must be let through regardless.
 */
export function requiredLiterals(expression: Expression): string[][] {
  return needsOf(expression, literalOf);
}

/** Whole numbers that a matching record must hold, one from every list, perhaps spelled with an exponent. */
export function requiredNumbers(expression: Expression): string[][] {
  return needsOf(expression, numberOf);
}

/** A regular expression for the numbers that a matching record must hold, on the same terms. */
export function requiredPattern(expression: Expression): string | undefined {
  const spellings = (number: string) => `${number}|${[...number.replace(/0+$/, '')].join('\\.?')}[0.]*e[0-9+-]`;
  return needsOf(expression, numberOf)[0]?.map(spellings).join('|');
}
