// Grok's notation: a regular expression in which %{NAME} stands for a named part, and %{NAME:field} captures one.
import { readFileSync } from 'node:fs';
import { reason, Trouble } from '../../../base/errors.ts';
import { nearest } from '../../../base/nearest.ts';
import { packagePath } from '../../../base/paths.ts';

export type Parts = ReadonlyMap<string, string>;

export const TYPES = ['int', 'float', 'text'] as const;
export type FieldType = (typeof TYPES)[number];

/** A regular expression with numbered groups, which match faster than named ones and may share a name. */
export interface Expansion {
  source: string;
  /** The field of each group, in order. */
  groups: string[];
  types: Record<string, FieldType>;
}

const MAX_SOURCE = 200_000;
const TOKEN =
  /\\k<([^>]+)>|\\.|\[(?:\[:\w+:\]|\\.|[^\]\\])*\]|%\{(\w+)(?::([^:}]+))?(?::(\w+))?\}|\(\?P?<([^=!>][^>]*)>|\(\?>|\((?!\?)|(?:[*+?]|\{\d+,?\d*\})\+/gs;
/** Logstash's engine has these escapes, and JavaScript's does not. */
const ESCAPES: Record<string, string> = {
  '\\A': '(?<![^])',
  '\\z': '(?![^])',
  '\\Z': '(?![^])',
  '\\h': '[\\dA-Fa-f]',
};

let library: Parts | undefined;

/** The parts that come with logkit. */
export function builtInParts(): Parts {
  library ??= readParts(packagePath('formats', 'parts.grok'));
  return library;
}

/** Reads a file that has a name and a pattern on each line. */
export function readParts(path: string): Map<string, string> {
  let text: string;
  try {
    text = readFileSync(path, 'utf8');
  } catch (error) {
    throw new Trouble(`cannot read ${path}: ${reason(error)}`);
  }
  const parts = new Map<string, string>();
  for (const [at, line] of text.split(/\r?\n/).entries()) {
    if (/^\s*(?:#|$)/.test(line)) continue;
    const [, name, pattern] = /^\s*(\w+)\s+(\S.*)$/.exec(line) ?? [];
    if (!name) throw new Trouble(`${path}:${at + 1}: a line needs a name and a pattern, as in: TICKET [A-Z]+-\\d+`);
    parts.set(name, pattern!);
  }
  return parts;
}

export function expand(pattern: string, parts: Parts): Expansion {
  const groups: string[] = [];
  const types: Expansion['types'] = {};
  // Logstash writes a nested field as [client][ip].
  const opened = (field: string) => {
    groups.push(field.replace(/^\[|\]$/g, '').replaceAll('][', '.'));
    return '(';
  };
  const within = (text: string, outer: readonly string[]): string => {
    const source = text.replace(TOKEN, (token, earlier?: string, name?: string, field?: string, ...more) => {
      const [type, group] = more as (string | undefined)[];
      if (group !== undefined) return opened(group);
      if (earlier !== undefined && groups.includes(earlier)) return `(?:\\${groups.lastIndexOf(earlier) + 1})`;
      if (/^\\[1-9k]/.test(token))
        throw new Trouble(`${token} refers to no field. Name the group, as in (?<q>['"]), and write \\k<q>.`);
      if (name === undefined) return plainToken(token);
      if (outer.includes(name)) throw new Trouble(`%{${name}} is made of itself`);
      const opening = field === undefined ? '(?:' : opened(field);
      if (type !== undefined) types[groups.at(-1)!] = typeNamed(type);
      return `${opening}${within(partNamed(name, parts), [...outer, name])})`;
    });
    if (source.length > MAX_SOURCE) throw new Trouble(`the pattern grows to over ${MAX_SOURCE} characters`);
    return source;
  };
  return { source: within(pattern, []), groups, types };
}

/** Atomic groups and possessive repeats become ordinary ones, which match at least as much. */
function plainToken(token: string): string {
  if (token.startsWith('(')) return '(?:';
  return /^[\\[]/.test(token) ? (ESCAPES[token] ?? token) : token.slice(0, -1);
}

function partNamed(name: string, parts: Parts): string {
  const part = parts.get(name);
  if (part !== undefined) return part;
  const near = nearest(name, parts.keys());
  throw new Trouble(`there is no part %{${name}}.${near.length > 0 ? ` Did you mean ${near.join(' or ')}?` : ''}`);
}

function typeNamed(type: string): FieldType {
  const known = { long: 'int', integer: 'int', double: 'float', string: 'text' }[type] ?? type;
  const found = TYPES.find((each) => each === known);
  if (!found) throw new Trouble(`'${type}' is not a type. Choose ${TYPES.join(', ')}.`);
  return found;
}
