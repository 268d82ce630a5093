import { severity } from '../reading/levels.ts';
import { LEAST_SIGN, type Sign, SignSearch } from '../records/kernels/sign-search.ts';
import type { Expression } from './filter/syntax.ts';
import { isRewritten, literalOf, needsOf } from './literals.ts';

const DIGIT = '0123456789';
const BEFORE_VALUE = ' \t\n"\'=';
const AFTER_VALUE = ' \t\r\n"\'\\,;)]}';

/** A text in UTF-8, with its ASCII letters in either case. */
function spelled(text: string): Sign {
  return [...Buffer.from(text).toString('latin1')].map((byte) =>
    /[a-z]/i.test(byte) ? byte.toLowerCase() + byte.toUpperCase() : byte,
  );
}

/**
 * For each severity from WARN up, every way in which a format can give it: words, the letters of glog and Android, and
 * pino's numbers. Milder levels are too common to be worth a search.
 */
const LEVELS: [level: string, words: string[], letter?: string, number?: string][] = [
  ['WARN', ['warn', 'wrn'], 'W', '40'],
  ['ERROR', ['err', 'severe'], 'E', '50'],
  ['CRITICAL', ['crit']],
  ['FATAL', ['fatal', 'ftl', 'alert', 'emerg', 'panic'], 'F', '60'],
];
/** Syslog and the journal give a level as a priority. */
const PRIORITIES: Sign[] = [['<', DIGIT, `${DIGIT}>`], [...'PRIORITY']];
/** JSON can spell any letter as an escape. */
const ESCAPE: Sign = ['\\', 'u', `${DIGIT}abcdefABCDEF`];

function levelSigns(operator: string, value: string): Sign[] | undefined {
  const wanted = (severity(value) ?? -1) + (operator === '>' ? 1 : 0);
  if (operator.startsWith('<') || wanted < severity('WARN')!) return undefined;
  const levels = LEVELS.filter(([level]) =>
    operator === '=' ? severity(level) === wanted : severity(level)! >= wanted,
  );
  const short = levels.flatMap(([, , letter, number]) =>
    letter && number
      ? [
          [`${BEFORE_VALUE}n`, letter, AFTER_VALUE + DIGIT],
          [`${BEFORE_VALUE}:`, ...number, AFTER_VALUE],
        ]
      : [],
  );
  return [...levels.flatMap(([, words]) => words.map(spelled)), ...short, ...PRIORITIES];
}

/** Signs of which a record that passes this test has at least one. */
function signsOf(node: Expression): Sign[] | undefined {
  const literal = literalOf(node);
  if (literal !== undefined) return Buffer.byteLength(literal) >= LEAST_SIGN ? [spelled(literal)] : undefined;
  if (node.kind !== 'compare') return undefined;
  const { field, operator, value } = node;
  if (field === 'level') return levelSigns(operator, value);
  if (operator !== '=' || isRewritten(field) || !/^[1-9]\d{2,14}$/.test(value)) return undefined;
  // With an exponent, 404 is also 4.04e2, and 500 is 5e2.
  return [[...value], [`${value.replace(/0+$/, '').at(-1)}0.`, 'eE', `${DIGIT}+-`]];
}

/**
 * A search that finds something in the bytes of every event that matches a filter. Undefined if the filter needs
 * nothing that is worth a search.
 */
export function prefilterFor(expression: Expression): SignSearch | undefined {
  const choices = needsOf(expression, signsOf).map((signs) => signs.flat());
  const [fewest] = choices.sort((a, b) => a.length - b.length);
  return fewest && fewest.length <= 64 ? new SignSearch([...fewest, ESCAPE]) : undefined;
}
