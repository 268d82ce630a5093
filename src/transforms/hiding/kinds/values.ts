// Where the value ends that follows a name in running text.

const CLOSERS: Record<string, string> = { '[': ']', '{': '}', '(': ')' };
/** A comma, a semicolon or an ampersand is part of a password unless a space or the next pair follows it. */
const BARE_END =
  /\s|\\{1,15}["']|["'](?![\w!@#$%^*])|[&,;|](?=\s|$|["']?[\w.[\]-]{1,64}["']?[=:])|[)\]}]{1,8}(?=[\s,;"']|$)|<\//g;

/** Where a quote's partner is, or the end of the line if it has none. */
function quotedEnd(text: string, start: number): number {
  let at = start + 1;
  for (; at < text.length && text[at] !== '\n'; at++) {
    // SQL doubles a quote inside a text.
    const isDoubled = text[at] === "'" && text[at + 1] === "'" && at > start + 1;
    if (text[at] === '\\' || (isDoubled && text[start] === "'")) at++;
    else if (text[at] === text[start]) break;
  }
  return Math.min(at, text.length);
}

function bracketedEnd(text: string, start: number): number {
  const [opener, closer] = [text[start]!, CLOSERS[text[start]!]];
  let at = start + 1;
  for (let depth = 1; at < text.length && text[at] !== '\n'; at++) {
    if (text[at] === '"') at = quotedEnd(text, at);
    else if (text[at] === opener) depth++;
    else if (text[at] === closer && --depth === 0) break;
  }
  return Math.min(at, text.length);
}

/** The value that starts at `at`, without its quotes or brackets, and the place just past all of it. */
export function valueAt(text: string, at: number): { start: number; end: number; after: number } {
  const opener = text[at] ?? '';
  const closer = opener === '"' || opener === "'" ? opener : CLOSERS[opener];
  BARE_END.lastIndex = at;
  if (closer) {
    const end = closer === opener ? quotedEnd(text, at) : bracketedEnd(text, at);
    const after = text[end] === closer ? end + 1 : end;
    // In `{noop}secret` the brackets are only the start of the value.
    if (closer === opener || !/\w/.test(text[after] ?? '')) return { start: at + 1, end, after };
    BARE_END.lastIndex = after;
  }
  const end = BARE_END.exec(text)?.index ?? text.length;
  return { start: at, end, after: end };
}
