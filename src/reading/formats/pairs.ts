import { escapeRegex } from '../../base/text.ts';
import { firstOf, ListedLayer, SPELLINGS } from './layer.ts';

/** Pairs past this many in one line stay in its message. */
export const MAX_PAIRS = 500;
const MAX_REPEATS = 8;
/** How far a bracket or quote may be from its partner. */
const MAX_SPAN = 65_536;
/** After this many brackets that never close, those in the rest of the line protect nothing. */
const MAX_UNCLOSED = 8;

const KEY = String.raw`[A-Za-z_@\u00c0-\ud7a3][\w.@\u00c0-\ud7a3-]{0,99}`;
const SEMICOLONS = new RegExp(`=[^=]{0,200}; ?${KEY}=`);
const CLOSERS: Record<string, string> = { '[': ']', '{': '}', '(': ')' };

/** Reads `key=value` pairs from the first line of a text. Quotes and brackets keep a separator inside a value. */
export class PairReader {
  private readonly key: RegExp;

  /** With no separator, pairs are parted by spaces, or by semicolons in a line that has them between pairs. */
  constructor(private readonly separator?: string) {
    const after = separator ? `|${escapeRegex(separator)}` : '';
    this.key = new RegExp(String.raw`(?<=^|[\s,;|([{]${after})(${KEY})=(?!=)`, 'g');
  }

  read(text: string): ListedLayer | undefined {
    const newline = text.indexOf('\n');
    const line = newline < 0 ? text : text.slice(0, newline);
    if (!line.includes('=')) return undefined;
    const separator = this.separator ?? (line.includes(';') && SEMICOLONS.test(line) ? ';' : ' ');
    const layer = new ListedLayer('kv');
    const { key } = this;
    key.lastIndex = 0;
    /** Where the pairs that open the line end. */
    let paired = 0;
    for (let tries = 0, unclosed = 0; tries < MAX_PAIRS; tries++) {
      const name = key.exec(line)?.[1];
      if (name === undefined) break;
      const start = key.lastIndex;
      const closing = line[start] === '"' || line[start] === "'" ? closingQuote(line, start) : -1;
      let end = closing >= 0 ? closing + 1 : valueEnd(line, start, separator, unclosed < MAX_UNCLOSED);
      if (end < 0) {
        unclosed++;
        end = valueEnd(line, start, separator, false);
      }
      key.lastIndex = end;
      const before = start - name.length - 1;
      const gap = before - paired;
      if (gap <= 1 || (gap <= separator.length + 3 && isSpacing(line.slice(paired, before), separator))) paired = end;
      if (layer.size >= MAX_REPEATS && layer.text('_'.repeat(MAX_REPEATS) + name) !== undefined) continue;
      if (closing >= 0) layer.add(name, unescaped(line.slice(start + 1, closing)), true);
      else layer.add(name, trimmed(line.slice(start, end), separator));
    }
    const message = firstOf(layer, SPELLINGS.message);
    layer.wraps = message !== undefined && isSpacing(line.slice(paired), separator);
    layer.inner = layer.wraps ? message + text.slice(line.length) : message;
    return layer.size > 0 ? layer : undefined;
  }
}

const isSpacing = (text: string, separator: string) => /^[\s,;|]*$/.test(text.replace(separator, ''));

/** In prose, a comma or a bracket after a value is not part of it. */
function trimmed(value: string, separator: string): string {
  if (separator !== ' ') return value.trim();
  return value.endsWith(',') || value.endsWith(';') ? value.slice(0, -1) : value;
}

function unescaped(text: string): string {
  if (!text.includes('\\')) return text;
  return text.replace(/\\(["'\\nt])/g, (_, letter: string) => (letter === 'n' ? '\n' : letter === 't' ? '\t' : letter));
}

function closingQuote(line: string, opening: number): number {
  const limit = Math.min(line.length, opening + MAX_SPAN);
  for (let at = opening + 1; at < limit; at++) {
    if (line[at] === '\\') at++;
    else if (line[at] === line[opening]) return at;
  }
  return -1;
}

const NEXT_PAIR = new RegExp(`,${KEY}=`, 'y');

/** Where a bare value stops, or -1 if it `nests` and a bracket in it never closes. */
function valueEnd(line: string, start: number, separator: string, nests: boolean): number {
  const spaced = separator === ' ';
  const open: string[] = [];
  let first = -1;
  for (let at = start; at < line.length && (first < 0 || at < first + MAX_SPAN); at++) {
    const character = line[at]!;
    if (spaced ? character === ' ' || character === '\t' : line.startsWith(separator, at)) {
      if (open.length === 0 || !nests) return at;
      if (first < 0) first = at;
    } else if (character === '[' || character === '{' || character === '(') {
      open.push(CLOSERS[character]!);
    } else if (open.length > 0) {
      if (character === open.at(-1)) open.pop();
      else if (character === '"' && nests) at = Math.max(at, closingQuote(line, at));
    } else if (spaced && (character === ']' || character === '}' || character === ')')) {
      if (at > start && !/\w/.test(line[at + 1] ?? '')) return at;
    } else if (spaced && character === ',') {
      NEXT_PAIR.lastIndex = at;
      if (NEXT_PAIR.test(line)) return at;
    }
  }
  return open.length > 0 && first >= 0 ? -1 : line.length;
}
