import { severity } from '../base/level.ts';
import { escapeRegex } from '../base/text.ts';
import { isRewritten, literalOf, needsOf } from './literals.ts';
import type { Expression } from './syntax.ts';

/**
 * For each severity from WARN up, a pattern that finds every way in which a format can give it: words, the letters of
 * glog and Android, and pino's numbers. Milder levels are too common to be worth a search.
 */
const LEVEL_SIGNS = [
  ['WARN', 'warn|wrn', 'w', '40'],
  ['ERROR', 'err|severe', 'e', '50'],
  ['CRITICAL', 'crit'],
  ['FATAL', 'fatal|ftl|alert|emerg|panic', 'f', '60'],
].map(([level, words, letter, number]) => ({
  rank: severity(level!)!,
  pattern: letter ? String.raw`${words}|[\s"'=]${letter}[\s"'\\,;)\]}\d]|[\s"':=]${number}[\s"'\\,;)\]}]` : words!,
}));
/** Syslog and the journal give a level as a priority. */
const PRIORITY = String.raw`<\d\d?\d?>|priority`;
/** JSON can spell any letter as an escape. */
const ESCAPE = String.raw`\\u[\da-f]{2}`;

function signOf(node: Expression): string | undefined {
  const literal = literalOf(node);
  if (literal !== undefined) return escapeRegex(Buffer.from(literal).toString('latin1'));
  if (node.kind !== 'compare') return undefined;
  const { field, operator, value } = node;
  if (field === 'level') {
    const wanted = (severity(value) ?? -1) + (operator === '>' ? 1 : 0);
    if (operator.startsWith('<') || wanted < LEVEL_SIGNS[0]!.rank) return undefined;
    const signs = LEVEL_SIGNS.filter(({ rank }) => (operator === '=' ? rank === wanted : rank >= wanted));
    return [...signs.map(({ pattern }) => pattern), PRIORITY].join('|');
  }
  if (operator !== '=' || isRewritten(field) || !/^[1-9]\d{2,14}$/.test(value)) return undefined;
  // With an exponent, 404 is also 4.04e2 and 500 is 5e2.
  const digits = [...value.replace(/0+$/, '')].join(String.raw`\.?`);
  return String.raw`${value}|${digits}\.?0*e[\d+-]`;
}

/**
 * A pattern that finds something in every event that matches a filter, in a file's bytes read as latin1. A match may
 * take in the newline before or after its line. Undefined if the filter needs nothing that is worth a search.
 */
export function sieveFor(expression: Expression): RegExp | undefined {
  const choices = needsOf(expression, signOf).filter((signs) => signs.every((sign) => sign.length >= 3));
  const best = choices.sort((a, b) => a.length - b.length)[0];
  return best && new RegExp([...best, ESCAPE].join('|'), 'gi');
}
