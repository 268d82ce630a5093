// Writing pieces of the filter language. The page uses this too.

const quoted = (text: string) => `"${text.replaceAll('"', '\\"')}"`;

/** Bare, `1.10` would be a number and `5s` a duration, and either would equal other texts too. */
export const spelled = (value: string): string =>
  /^(?:[a-z_/][\w./@+-]*|0|-?[1-9]\d*)$/i.test(value) ? value : quoted(value);

export const spelledField = (name: string): string => (/^[^\s()=<>~!"']+$/.test(name) ? name : quoted(name));

/** The filter, with one more condition that must hold. */
export function narrowed(filter: string | undefined, term: string): string {
  if (!filter?.trim()) return term;
  if (!term) return filter.trim();
  return /\bor\b|\|\|/i.test(filter) ? `(${filter.trim()}) ${term}` : `${filter.trim()} ${term}`;
}

export function equality(name: string, value: string, wanted: boolean): string {
  const field = spelledField(name) + (wanted ? '' : '!');
  if (!/\\(?:"|$)|[\r\n]/.test(value)) return `${field}=${spelled(value)}`;
  // Quotes cannot hold a backslash before a quote, nor the box a line break. A regular expression can spell both.
  const code = (character: string) => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`;
  return `${field}~'^${value.replace(/[\\^$.*+?()[\]{}|'\r\n]/g, code)}$'`;
}

/** The opposite of one term. */
export const negated = (term: string): string =>
  term.startsWith('not ')
    ? term.slice(4)
    : term.replace(/^(?:([^\s"=~]+)(?=[=~]))?/, (name) => (name ? `${name}!` : 'not '));
