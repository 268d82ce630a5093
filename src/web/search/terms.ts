// Writing pieces of the filter language.

const quoted = (text: string) => `"${text.replaceAll('"', '\\"')}"`;

export const spelled = (value: string): string => (/^[\w./:@+-]+$/.test(value) ? value : quoted(value));

export const spelledField = (name: string): string => (/^[^\s()=<>~!"']+$/.test(name) ? name : quoted(name));

/** The filter, with one more condition that must hold. */
export function narrowed(filter: string | undefined, term: string): string {
  if (!filter?.trim()) return term;
  return /\bor\b|\|\|/i.test(filter) ? `(${filter.trim()}) ${term}` : `${filter.trim()} ${term}`;
}

export function equality(name: string, value: string, wanted: boolean): string {
  const field = spelledField(name) + (wanted ? '' : '!');
  if (!/\\(?:"|$)|[\r\n]/.test(value)) return `${field}=${spelled(value)}`;
  // Quotes cannot hold a backslash before a quote, nor the box a line break. A regular expression can spell both.
  const code = (character: string) => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`;
  return `${field}~'^${value.replace(/[\\^$.*+?()[\]{}|'\r\n]/g, code)}$'`;
}

/** The words of a mined pattern, as terms that its events all match. */
export function patternTerms(pattern: string): string {
  const pieces = pattern.split(/<[^<>\s]*>|\s+/).filter((piece) => /\p{L}{2}/u.test(piece) && !piece.includes('\\'));
  return [...new Set(pieces)].slice(0, 8).map(quoted).join(' ');
}
