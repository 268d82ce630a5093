// Rewrites a JavaScript regular expression for Python's `re`, or refuses it.
// The job matches with re.ASCII on UTF-16 code units, so only what is spelled out here differs between the two.
import { Trouble } from '../../base/errors.ts';
import { compileRegex } from '../../base/regex.ts';

const BREAKS = String.raw`\n\r\u2028\u2029`;
const SPACES = String.raw`\t-\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff`;
const OTHERS = String.raw`\x00-\x08\x0e-\x1f!-\x9f\xa1-\u167f\u1681-\u1fff\u200b-\u2027\u202a-\u202e\u2030-\u205e\u2060-\u2fff\u3001-\ufefe\uff00-\uffff`;
const SETS: Record<string, string> = {
  '\\s': SPACES,
  '\\S': OTHERS,
  '\\d': '\\d',
  '\\D': '\\D',
  '\\w': '\\w',
  '\\W': '\\W',
};
const CONTROLS: Record<string, string> = { t: '\t', n: '\n', v: '\v', f: '\f', r: '\r', b: '\b' };
const MAX_REPEAT = 100_000;

const ESCAPE = String.raw`\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|.)`;
const TOKEN = new RegExp(String.raw`${ESCAPE}|\[(?:\\.|[^\\\]])*\]|\(\?(?:<[=!]|<[^>]*>|.)|\{\d+(?:,\d*)?\}|.`, 'gs');
const MEMBER = new RegExp(`(${ESCAPE}|.)(?:-(${ESCAPE}|.))?`, 'gs');

export function pythonRegex(pattern: string): string {
  const { source, unicode, ignoreCase, multiline, dotAll } = compileRegex(pattern);
  const refuse = (what: string): never => {
    throw new Trouble(
      `Spark cannot evaluate '${pattern}' as logkit does: it has ${what}. Rewrite it, or put logkit filter before to-kafka.`,
    );
  };
  if (unicode) refuse('a Unicode property or code point');

  const character = (token: string): string => {
    let text = token;
    if (token.length > 2) text = String.fromCharCode(Number.parseInt(token.slice(2), 16));
    else if (/^\\[\dkc]/.test(token)) refuse(`the back reference or escape ${token}`);
    else if (token.length === 2) text = CONTROLS[token[1]!] ?? token[1]!;
    if (ignoreCase && text > '\x7f' && text.toLowerCase() !== text.toUpperCase())
      refuse(`(?i) with the letter ${text}`);
    return /\w/.test(text) ? text : `\\u${text.charCodeAt(0).toString(16).padStart(4, '0')}`;
  };

  const member = (_: string, first: string, last: string | undefined): string => {
    const [from, to] = [first, last].map((token) => token && (SETS[token] ?? character(token)));
    if (last === undefined) return from!;
    if (SETS[first] || SETS[last]) return `${from}\\-${to}`;
    if (ignoreCase && /^\\u(?!00[0-7])/.test(to!)) refuse('(?i) with a range beyond ASCII');
    return `${from}-${to}`;
  };

  const translate = (token: string): string => {
    if (SETS[token]) return `[${SETS[token]}]`;
    if (token === '[^]' || (token === '.' && dotAll)) return '(?s:.)';
    if (token === '[]') return String.raw`[^\s\S]`;
    if (token.startsWith('[')) {
      const opening = token.startsWith('[^') ? '[^' : '[';
      return `${opening}${token.slice(opening.length, -1).replace(MEMBER, member)}]`;
    }
    if (token === '(?<=' || token === '(?<!') refuse('a lookbehind');
    if (token.startsWith('(?<')) return '(?:';
    if (/^\(\?[^:=!]/.test(token)) refuse('flags on a group');
    if (/^\{\d/.test(token) && token.match(/\d+/g)!.some((count) => Number(count) > MAX_REPEAT))
      refuse(`the repeat ${token}`);
    if (/^(?:[()|*+?]|\{\d|\\b$)/.test(token)) return token;
    if (token === '\\B') return String.raw`(?!\b)`;
    if (token === '.') return `[^${BREAKS}]`;
    if (token === '^') return multiline ? `(?<![^${BREAKS}])` : '^';
    if (token === '$') return multiline ? `(?![^${BREAKS}])` : '\\Z';
    return character(token);
  };
  return (ignoreCase ? '(?i)' : '') + source.replace(TOKEN, translate);
}
