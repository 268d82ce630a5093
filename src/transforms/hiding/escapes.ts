// A log spells one value in many ways: in a URL, in quoted JSON, in HTML, in colour. Searches run on the text as it is
// and on its decoded forms, and what they find is changed in the text as it is.

/** Puts `text` in the place of the characters from `start` up to `end`. */
export type Put = (start: number, end: number, text: string) => void;

export type Search = (text: string, put: Put, shapes: string | undefined) => void;

/** A text can be escaped again and again, as JSON in a URL in JSON is. So many rounds are undone. */
const MAX_ROUNDS = 4;
const BYTE = String.raw`(?:%|\\x)`;
const FOLLOWING = String.raw`${BYTE}[89ABab][\dA-Fa-f]`;
const ESCAPE = new RegExp(
  [
    // A character of three or two bytes in UTF-8, or any one byte.
    String.raw`${BYTE}(?:[Ee][\dA-Fa-f]${FOLLOWING}${FOLLOWING}|[CDcd][\dA-Fa-f]${FOLLOWING}|[\dA-Fa-f]{2})`,
    String.raw`\\(?:u[\dA-Fa-f]{4}|0[0-7]{2}|[nrt"'\\/])`,
    String.raw`&(?:#\d{1,5}|#[xX][\dA-Fa-f]{1,4}|quot|apos|amp|lt|gt|nbsp);`,
    // How rsyslog writes a tab or the end of a line, and a terminal's colour.
    String.raw`#01[125]|\x1b\[[\d;:]{0,60}[mK]`,
    String.raw`[\xa0\xad\u2002-\u200d\u2010-\u2015\u202f\u2212\u3000\uff01-\uff5e]`,
  ].join('|'),
  'g',
);
/** CSV doubles a quote. Elsewhere two quotes are an empty text, which no word follows. */
const DOUBLED_QUOTE = /""\w/;
const ESCAPE_IN_CSV = new RegExp(`${ESCAPE.source}|""`, 'g');
/** Nobody escapes a letter or a digit, so `%41` may well be a percent sign before a number. */
const DOUBTFUL = /^%[3-689]\d$/;
const NAMED: Record<string, string> = {
  '\\n': '\n',
  '\\r': '\r',
  '\\t': '\t',
  '&quot;': '"',
  '&apos;': "'",
  '&amp;': '&',
  '&lt;': '<',
  '&gt;': '>',
  '&nbsp;': ' ',
};

/** The ASCII character that a wide digit, a typographer's space or a dash stands for. */
function plain(code: number): string {
  if (code >= 0xff01 && code <= 0xff5e) return String.fromCharCode(code - 0xfee0);
  if (code === 0xad || (code >= 0x200b && code <= 0x200d)) return '';
  if ((code >= 0x2010 && code <= 0x2015) || code === 0x2212) return '-';
  const isSpace = code === 0xa0 || code === 0x202f || code === 0x3000 || (code >= 0x2002 && code <= 0x200a);
  return isSpace ? ' ' : String.fromCharCode(code);
}

function meaningOf(code: string): string {
  if (code.length === 1) return plain(code.charCodeAt(0));
  if (code[0] === '\x1b') return '';
  if (NAMED[code]) return NAMED[code];
  if (code.length === 2) return code[1]!;
  if (code[0] === '%' || code[1] === 'x')
    return plain(Buffer.from(code.replace(/%|\\x/g, ''), 'hex').toString().charCodeAt(0));
  const radix = /[xXu]/.test(code) ? 16 : code[0] === '&' ? 10 : 8;
  return plain(Number.parseInt(code.replace(/^[\\&#xXu]+/, ''), radix));
}

/** A text, with where each of its characters starts and ends in the original. The original itself needs neither. */
interface View {
  text: string;
  starts?: Int32Array;
  ends?: Int32Array;
}

/**
 * Undoes one round of escapes. If that may have spoilt a number, by taking a digit from it or joining it to another,
 * `blanked` is the text as it was, with a NUL for each character of an escape.
 */
function decoded({ text, starts, ends }: View): { view: View; blanked: string | undefined } | undefined {
  const escapes = DOUBLED_QUOTE.test(text) ? ESCAPE_IN_CSV : ESCAPE;
  escapes.lastIndex = 0;
  let match = escapes.exec(text);
  if (!match) return undefined;
  const view = { text: '', starts: new Int32Array(text.length), ends: new Int32Array(text.length) };
  let [length, copied, blanked, inDoubt] = [0, 0, '', false];
  const place = (from: number, to: number) => {
    view.starts[length] = starts?.[from] ?? from;
    view.ends[length++] = ends?.[to - 1] ?? to;
  };
  for (; ; match = escapes.exec(text)) {
    const start = match?.index ?? text.length;
    view.text += text.slice(copied, start);
    blanked += text.slice(copied, start);
    for (; copied < start; copied++) place(copied, copied + 1);
    if (!match) return { view, blanked: inDoubt ? blanked : undefined };
    const meaning = meaningOf(match[0]);
    copied = escapes.lastIndex;
    view.text += meaning;
    if (meaning) place(start, copied);
    const isDoubtful = DOUBTFUL.test(match[0]);
    inDoubt ||= isDoubtful || !/[^A-Za-z\d]/.test(meaning);
    blanked += isDoubtful ? match[0] : '\0'.repeat(match[0].length);
  }
}

/**
 * Calls `search` on a text and on each decoded form of it, and makes the changes that it asks for. A search by shape
 * should look only in `shapes`, where the digits of an escape cannot pass for part of a number. That is absent if the
 * next form has all that this one has. What is before `from` is only context, and is left out of the result.
 */
export function rewriteText(text: string, search: Search, from = 0): string {
  const changes: [start: number, end: number, text: string][] = [];
  let view: View | undefined = { text };
  for (let round = 0; view; round++) {
    const { starts, ends } = view;
    const next: ReturnType<typeof decoded> = round < MAX_ROUNDS ? decoded(view) : undefined;
    const change: Put = (start, end, put) => {
      if (end > start) changes.push([starts?.[start] ?? start, ends?.[end - 1] ?? end, put]);
    };
    search(view.text, change, next ? next.blanked : view.text);
    view = next?.view;
  }
  if (changes.length === 0) return text.slice(from);
  let [result, copied] = ['', from];
  for (const [start, end, put] of changes.sort((a, b) => a[0] - b[0] || b[1] - a[1])) {
    if (start >= copied) result += text.slice(copied, start) + put;
    else if (copied === from && start < from && end > from) result += '*'.repeat(end - from);
    copied = Math.max(copied, end);
  }
  return result + text.slice(copied);
}
