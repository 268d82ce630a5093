// The user's own formats: a regular expression, or the pattern that the logger itself was given.
import { Trouble } from '../../base/errors.ts';
import { compileRegex } from '../../base/regex.ts';
import { escapeRegex } from '../../base/text.ts';
import { compileTimeFormat, timePattern } from '../time/time-format.ts';
import { ISO, QUOTED, REQUEST_FIELDS } from './known-formats.ts';
import { ListedLayer } from './layer.ts';
import type { OwnFormat } from './line-parser.ts';
import { PatternFormat } from './pattern-format.ts';

export function regexFormat(pattern: string): OwnFormat {
  const regex = compileRegex(pattern, 's');
  if (!/\(\?<[^=!]/.test(regex.source))
    throw new Trouble(String.raw`it has no named group to become a field. Try 'took (?<ms>\d+)'.`);
  return {
    source: pattern,
    read(text) {
      const groups = regex.exec(text)?.groups;
      if (!groups) return undefined;
      const layer = new ListedLayer('regex');
      for (const [name, value] of Object.entries(groups)) if (value !== undefined) layer.add(name, value);
      layer.inner = groups.message;
      layer.wraps = groups.message !== undefined;
      return layer;
    },
  };
}

/** From `field: 'its names in layouts'` to the field for each name. */
const byName = (fields: Record<string, string>) =>
  new Map(Object.entries(fields).flatMap(([field, names]) => names.split(' ').map((name) => [name, field] as const)));

const LOG4J_FIELDS = byName({
  time: 'd date',
  level: 'p le level',
  thread: 't tn thread threadName',
  thread_id: 'T tid threadId',
  logger: 'c lo logger',
  class: 'C class',
  method: 'M method',
  source: 'F file',
  line: 'L line',
  location: 'l location',
  message: 'm msg message',
  uptime: 'r relative',
  pid: 'pid processId',
  context: 'x X NDC mdc MDC',
  marker: 'marker',
});
/** These add nothing to an event's first line. */
const LOG4J_SILENT = /^(?:n|[xr]?[eE]x(?:ception)?|[xr]?[tT]hrowable|wEx|nopex)$/;
const LOG4J_DATES = new Map(
  Object.entries({
    DATE: 'dd MMM yyyy HH:mm:ss,SSS',
    ABSOLUTE: 'HH:mm:ss,SSS',
    COMPACT: 'yyyyMMddHHmmssSSS',
    UNIX: '%s',
    UNIX_MILLIS: '%s',
  }),
);

const NGINX_FIELDS = byName({
  client: 'remote_addr',
  user: 'remote_user',
  time: 'time_local time_iso8601 msec',
  $request: 'request',
  method: 'request_method',
  path: 'uri',
  query: 'args query_string',
  bytes: 'body_bytes_sent',
  referrer: 'http_referer',
  agent: 'http_user_agent',
  forwarded: 'http_x_forwarded_for',
});

/** A piece of a layout: text as it stands, or a field. */
type Piece = string | { field: string; pattern?: string | undefined; padded?: boolean };

/** Takes a log4j or logback pattern, or nginx's `log_format`. */
export function layoutFormat(layout: string): OwnFormat {
  const nginx = /\$\{?[a-z]/.test(layout) && !/%-?[\d.]*[a-z]/.test(layout);
  const { pieces, timeFormat } = nginx ? { pieces: nginxPieces(layout), timeFormat: undefined } : log4jPieces(layout);
  if (pieces.every((piece) => typeof piece === 'string'))
    throw new Trouble(
      "it has no field. Give a log4j pattern such as '%d %p %m%n', or nginx's, such as '$remote_addr $status'.",
    );

  const used = new Set<string>();
  const pattern = pieces.map((piece, at) => {
    if (typeof piece === 'string') return escapeRegex(piece).replace(/ +/g, ' +');
    const next = pieces[at + 1];
    const toTheEnd = piece.field === 'message' ? '[^]*' : String.raw`[^\n]*`;
    const quoted = typeof next === 'string' && next.startsWith('"');
    const inside = piece.pattern ?? (next === undefined ? toTheEnd : quoted ? QUOTED : String.raw`[^\n]*?`);
    let name = piece.field.replace(/[^\w$.]/g, '_');
    while (used.has(name)) name = `_${name}`;
    used.add(name);
    // A message that ends the layout is the rest of the event, however long.
    if (name === 'message' && next === undefined) return '';
    return piece.padded ? ` *(?<${name}>${inside}) *` : `(?<${name}>${inside})`;
  });
  const format = new PatternFormat({
    name: 'layout',
    pattern: pattern.join(''),
    derived: used.has('$request')
      ? Object.fromEntries(Object.entries(REQUEST_FIELDS).filter(([name]) => !used.has(name)))
      : {},
    rest: used.has('message') ? 'message' : 'pairs',
    dashes: nginx,
  });
  return { source: layout, timeFormat, read: (text) => format.read(text) };
}

function nginxPieces(layout: string): Piece[] {
  // As it stands in nginx.conf, it is a name and some quoted parts.
  const pasted = /^\s*(?:log_format\s[^']*)?'/.test(layout);
  const joined = pasted ? [...layout.matchAll(/'([^']*)'/g)].map(([, part]) => part).join('') : layout;
  return [...joined.matchAll(/\$\{?(\w+)\}?|\$?[^$]+|\$/g)].map(([text, name]) =>
    name === undefined
      ? text
      : {
          field: NGINX_FIELDS.get(name) ?? name,
          pattern:
            name === 'status' ? String.raw`\d{3}` : name === 'time_local' ? String.raw`\S+ [+-]\d{4}` : undefined,
        },
  );
}

function log4jPieces(layout: string): { pieces: Piece[]; timeFormat: RegExp | undefined } {
  let timeFormat: RegExp | undefined;
  const tokens = layout.matchAll(/%%|%(-?\d*)(?:\.-?\d+)?([A-Za-z]*)((?:\{[^}]*\})*)|[^%]+/g);
  const pieces = [...tokens].flatMap(([text, width, word, braces]): Piece[] => {
    if (word === undefined) return [text === '%%' ? '%' : text];
    if (LOG4J_SILENT.test(word)) return [];
    const field = LOG4J_FIELDS.get(word);
    if (!field) throw new Trouble(`${text} is not a conversion that logkit knows. Leave out colours, or use --regex.`);
    const option = /^\{([^}]*)/.exec(braces!)?.[1] ?? '';
    const padded = width !== '';
    if (field === 'level') return [{ field, pattern: '[A-Za-z]+', padded }];
    if (field !== 'time') return [{ field: field === 'context' && option ? option.split(':-')[0]! : field, padded }];
    if (/^(?:ISO8601|DEFAULT|$)/.test(option)) return [{ field, pattern: ISO }];
    const format = LOG4J_DATES.get(option) ?? option.replace(/^"(.*)"$/, '$1');
    if (/M|%s/.test(format)) timeFormat = compileTimeFormat(format);
    // A time of day alone places no event in time, so it keeps a name of its own.
    return [{ field: timeFormat ? field : 'clock', pattern: timePattern(format).replace(/\(\?<\w+>/g, '(?:') }];
  });
  return { pieces, timeFormat };
}
