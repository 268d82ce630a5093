// From Java's regular expressions to JavaScript's. What would mean something else here is refused.
import { Trouble } from '../../base/errors.ts';
import { compileRegex } from '../../base/regex.ts';
import { escapeRegex, excerpt } from '../../base/text.ts';
import type { Component } from './config.ts';

const MAX_LENGTH = 10_000;
const TOKEN =
  /\\Q.*?(?:\\E|$)|\\[pP](?:\{[^}]*\}|\w)|\\x\{[\da-fA-F]{1,6}\}|\\0[0-3]?[0-7]{1,2}|\\k<\w+>|\\c.|\\.|\(\?(?:<[=!]|<\w+>|[:=!>]|[a-zA-Z-]+[:)])|\{\d+(?:,\d*)?\}|&&|./gsu;
const SPACE = '\\t \\xa0\\u1680\\u180e\\u2000-\\u200a\\u202f\\u205f\\u3000';
const SETS = new Map(
  Object.entries({
    '\\h': SPACE,
    '\\v': '\\n-\\r\\x85\\u2028\\u2029',
    Lower: 'a-z',
    Upper: 'A-Z',
    Alpha: 'a-zA-Z',
    Digit: '0-9',
    Alnum: 'a-zA-Z0-9',
    XDigit: '0-9a-fA-F',
    Punct: '!-/:-@\\[-`{-~',
    Graph: '!-~',
    Print: ' -~',
    Blank: ' \\t',
    Space: ' \\t-\\r',
    Cntrl: '\\x00-\\x1f\\x7f',
    ASCII: '\\x00-\\x7f',
  }),
);
const ESCAPES = new Map(
  Object.entries({
    '\\A': '(?<![^])',
    '\\z': '(?![^])',
    '\\Z': '(?=\\n?(?![^]))',
    '\\R': '(?:\\r\\n|[\\n-\\r\\x85\\u2028\\u2029])',
    '\\a': '\\x07',
    '\\e': '\\x1b',
  }),
);

export interface RegexUse {
  /** It must match a whole name, and will be part of a longer pattern. */
  whole?: boolean;
  /** Names for its groups, in order. It is then for `parse`, where a dot matches a newline. */
  groups?: readonly string[];
}

/** Throws `Trouble` if there is no equivalent. */
export function fromJavaRegex(java: string, { whole, groups }: RegexUse = {}): string {
  if (java.length > MAX_LENGTH) throw new Trouble(`it has over ${MAX_LENGTH} characters`);
  const flags = whole ? '' : (/^(?:\(\?[ims]+\))+/.exec(java)?.[0] ?? '');
  const names = [...(groups ?? [])];
  let result = flags && `(?${flags.replace(/\W/g, '')})`;
  let inClass = false;
  let [previous, quantified] = ['', false];
  for (const [token] of java.slice(flags.length).matchAll(TOKEN)) {
    const opensClass = previous === '[' || previous === '[^';
    if (token.startsWith('\\') && !(whole && /^\\[AzZ]$/.test(token))) result += escaped(token, inClass);
    else if (inClass) {
      if (token.includes('[') || token === '&&') throw new Trouble('it has a class inside a class');
      inClass = token !== ']' || opensClass;
      result += token === ']' && inClass ? '\\]' : visible(token);
    } else if (token === '+' && quantified) throw new Trouble('it has a possessive quantifier');
    else if (/^\(\?(>|[a-zA-Z-]+[:)])$/.test(token)) throw new Trouble(`it has ${token}`);
    else if (/^\((\?<\w+>)?$/.test(token) && groups) result += names.length > 0 ? `(?<${names.shift()}>` : '(';
    else if (token === '.' && groups && !flags.includes('s')) result += '[^\\n\\r]';
    else if (token === ']' || token === '}') result += `\\${token}`;
    else if (!(whole && /^(\^|\$|\\[AzZ])$/.test(token))) {
      inClass = token === '[';
      result += visible(token);
    }
    quantified = !inClass && /^([*+?]|\{\d.*)$/.test(token);
    previous = previous === '[' && token === '^' ? '[^' : token;
  }
  if (names.length > 0) throw new Trouble(`it has no group for ${names.join(', ')}`);
  compileRegex(result);
  return result;
}

const hex = (code: number) => `\\x${code.toString(16).padStart(2, '0')}`;

/** Control characters and quotes are spelled out, so that the pattern fits in a filter and on a line. */
const visible = (text: string) => text.replace(/[^ -~\x80-\uffff]|["']/g, (character) => hex(character.charCodeAt(0)));

export const literal = (text: string): string => visible(escapeRegex(text));

function escaped(token: string, inClass: boolean): string {
  const letter = token[1] ?? '';
  if (letter === 'Q') return literal(token.slice(2).replace(/\\E$/, '')).replaceAll('-', inClass ? '\\-' : '-');
  if (letter === '0') return hex(Number.parseInt(token.slice(1), 8));
  if (token.startsWith('\\x{')) return `\\u${token.slice(2)}`;
  const property = /^\\p\{?(?:Is)?(.*?)\}?$/is.exec(token)?.[1];
  const set = SETS.get(token.includes('{Is') ? '' : (property ?? token.toLowerCase()));
  const negated = letter !== letter.toLowerCase();
  if (set && !inClass) return `[${negated ? '^' : ''}${set}]`;
  if (set && !negated) return set;
  if (!set && property !== undefined)
    return `\\${letter}{${/^([A-Z][a-z]?|Alphabetic|Letter|.*=.*)$/.test(property) ? '' : 'Script='}${visible(property)}}`;
  if (ESCAPES.has(token)) return ESCAPES.get(token)!;
  if (/[bBcdDfknrsStuwWx1-9]/.test(letter)) return visible(token);
  if (/[a-zA-Z]/.test(letter) || letter === '') throw new Trouble(`it has ${token}`);
  return letter === '-' && inClass ? token : literal(token.slice(1));
}

/** For a pattern that cannot be translated, refuses the component and gives one that matches nothing. */
export function regexOf(component: Component, java: string, use?: RegexUse): string {
  try {
    return fromJavaRegex(java, use);
  } catch (error) {
    if (!(error instanceof Trouble)) throw error;
    component.refuse(`cannot translate the pattern ${excerpt(java)}: ${error.message}. Rewrite it, and import again.`);
    return '(?<untranslated>(?!))';
  }
}

/** From the replacement of Java's `replaceAll`. Two digits keep a group apart from a digit that follows it. */
export function fromJavaReplacement(java: string): string {
  return java.replace(/\\(.)|\$\{(\w+)\}|\$(\d)(?=(\\\d)?)/gs, (whole, plain, name, digit, next) => {
    if (plain !== undefined) return plain === '$' ? '$$' : plain;
    if (name !== undefined) return `$<${name}>`;
    return digit === '0' ? '$&' : next ? `$0${digit}` : whole;
  });
}
