// The formats that are known by their shape, in the order in which they are tried. Each pattern is anchored and
// bounds any repeats that could overlap, so that it fails in linear time.
import { LEVEL_WORDS, syslogLevel } from '../levels.ts';
import type { FormatSpec } from './pattern-format.ts';

const r = String.raw;
export const ISO = r`\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z|[+-]\d\d:?\d\d)?`;
const LEVEL = `(?<level>${LEVEL_WORDS})`;
/** The inside of a quoted value. */
export const QUOTED = r`[^"\\\n]*(?:\\.[^"\\\n]*)*`;
/** The inside of square brackets, which may hold one more pair. */
const BRACKETED = r`[^[\]\n]{0,200}(?:\[[^[\]\n]{0,100}\][^[\]\n]{0,200})?`;
const CLASS = r`[A-Za-z_][\w$]{0,99}(?:\.[\w$]{1,99}){1,20}`;

/** The parts of an HTTP request line in the group `$request`. */
export const REQUEST_FIELDS: NonNullable<FormatSpec['derived']> = {
  method: (group) => /^[A-Z-]{3,20}(?= )/.exec(group('$request') ?? '')?.[0],
  path: (group) => /^[A-Z-]{3,20} ([^ ?]+)/.exec(group('$request') ?? '')?.[1],
  query: (group) => /^[A-Z-]{3,20} [^ ?]*\?([^ ]*)/.exec(group('$request') ?? '')?.[1],
  protocol: (group) => / (HTTP\/[\d.]{1,3})$/.exec(group('$request') ?? '')?.[1],
  request: (group) => (/^[A-Z-]{3,20} /.test(group('$request') ?? '') ? undefined : group('$request') || undefined),
};

const LEADING_TIME = new RegExp(`^${ISO} `);

/** What stands before an access log's time: a virtual host or none, addresses, the ident and the user. */
function whoAsked(lead = ''): { vhost?: string | undefined; client?: string | undefined; user?: string | undefined } {
  const words = lead
    .replace(LEADING_TIME, '')
    .split(/[\s",]+/)
    .filter(Boolean);
  const hosted = words.length > 3 && !lead.includes(',') && !/^[\d.]+$|^[\da-f]*:.*:/.test(words[0]!);
  return {
    vhost: hosted ? words[0] : undefined,
    client: words[hosted ? 1 : 0],
    user: words.at(words.length > 2 ? -1 : 3),
  };
}

/** A field that is found anywhere in the text. */
const anywhere = (pattern: RegExp) => (_: unknown, text: string) => pattern.exec(text)?.[1];
const slowLogFigure = (label: string) => anywhere(new RegExp(r` ${label}: ([\w.$-]+)`));

export const FORMATS: FormatSpec[] = [
  { name: 'cri', pattern: r`(?<time>${ISO}) (?<stream>stdout|stderr) [FP](?: |$)` },
  {
    name: 'log4j',
    pattern: r`\[?(?<time>${ISO}|\d\d[-/]\d\d(?:/\d\d)? \d\d:\d\d:\d\d(?:[.,]\d{3})?)\]? {0,3}(?:- )?(?:\[(?<$before>${BRACKETED})\] {1,2})?\[?${LEVEL}(?: {0,4}\]| |$) {0,4}(?:(?<pid>\d{1,10}) --- (?:\[[^\]\n]{1,100}\] (?=\[))?)?(?:\[(?<$after>${BRACKETED})\]:? {0,2})?(?:(?<$class>${CLASS})(?: {1,40}[-:] |: )|- )?`,
    derived: {
      thread: (group) => (group('$before') ?? (bracketsHoldLogger(group) ? undefined : group('$after')))?.trim(),
      logger: (group) => group('$class') ?? (bracketsHoldLogger(group) ? group('$after')?.trim() : undefined),
    },
  },
  {
    name: 'python',
    pattern: r`(?<time>${ISO}) - (?<logger>\S{1,200}) - ${LEVEL} - `,
  },
  { name: 'python', pattern: r`${LEVEL}:(?<logger>[\w.]{1,200}):` },
  {
    name: 'postgresql',
    pattern: r`(?<time>${ISO}(?: [A-Z]{3,5}| [+-]\d{2,4})?) \[(?<pid>\d{1,10})(?:-\d{1,10})?\]:? (?:\[\d{1,10}-\d{1,10}\] )?(?:(?<user>[^\s@]{0,100})@(?<database>\S{0,100}) |\S{1,200} )?(?<level>LOG|ERROR|FATAL|PANIC|WARNING|NOTICE|INFO|DEBUG|DETAIL|HINT|STATEMENT|CONTEXT|QUERY|LOCATION)\d?:  (?=(?:duration: (?<duration>[\d.]{1,20}) ms)?)`,
    derived: { statement: anywhere(/ {2}(?:statement|(?:execute|parse|bind) [^:\n]{1,100}): (.*)/s) },
  },
  {
    name: 'nginx-error',
    pattern: r`(?<time>\d{4}/\d\d/\d\d \d\d:\d\d:\d\d) \[(?<level>[a-z]{4,6})\] (?<pid>\d{1,10})#(?<thread>\d{1,20}): (?:\*(?<connection>\d{1,20}) )?`,
    derived: {
      client: anywhere(/, client: ([^\s,]+)/),
      server: anywhere(/, server: ([^\s,]+)/),
      method: anywhere(/, request: "([A-Z]+) /),
      path: anywhere(/, request: "[A-Z]+ ([^\s?"]+)/),
      upstream: anywhere(/, upstream: "([^"]*)/),
    },
  },
  {
    name: 'apache-error',
    pattern: r`\[(?<time>\w{3} \w{3} [ \d]\d [\d:.]{8,15} \d{4})\] \[(?:(?<module>[\w-]{0,50}):)?(?<level>[a-z]{4,6})\d?\] (?:\[pid (?<pid>\d{1,10})(?::tid (?<thread>\d{1,20}))?\] )?(?:\[client (?<$client>[^\]\n]{1,100})\] )?`,
    derived: { client: (group) => group('$client')?.replace(/^([^:]+):\d+$/, '$1') },
  },
  {
    name: 'syslog',
    pattern: r`<(?<$priority>\d{1,3})>1 (?<time>\S{1,40}) (?<host>\S{1,255}) (?<program>\S{1,48}) (?<pid>\S{1,128}) (?<msgid>\S{1,32}) (?<data>-|(?:\[[^\]\\\n]*(?:\\.[^\]\\\n]*)*\])+)(?: \ufeff?|$)`,
    derived: { level: (group) => syslogLevel(group('$priority')) },
    dashes: true,
  },
  {
    name: 'syslog',
    pattern: r`(?:<(?<$priority>\d{1,3})>)?(?<time>[^\s\d[<]{3,5} [ \d]?\d \d\d:\d\d:\d\d(?:\.\d{1,6})?|(?=\S{10}T)${ISO}) (?!(?:${LEVEL_WORDS})\b)(?:(?<host>[A-Za-z\d][\w.:-]{0,254})(?<!:) |(?=[^\s[]{1,100}\[\d{1,10}\]: ))(?:(?<program>[^\s[:]{1,100}(?: [^\s[:]{1,40}){0,3}?(?=\[\d)|[^\s[:]{1,100})(?:\[(?<pid>\d{1,10})\])?(?: \([^)\n]{1,200}\))?:(?: |$))`,
    derived: { level: (group) => syslogLevel(group('$priority')) },
  },
  {
    name: 'glog',
    pattern: r`(?<level>[IWEF])(?<time>(?:\d{4}){1,2} \d\d:\d\d:\d\d\.\d{1,9}) {1,8}(?<thread>\d{1,20}) (?<source>[^\s\]]{1,200})\] ?`,
  },
  {
    name: 'logcat',
    pattern: r`(?<time>\d\d-\d\d \d\d:\d\d:\d\d\.\d{3}) {1,6}(?<pid>\d{1,7}) {1,6}(?<thread>\d{1,7}) (?<level>[VDIWEF]) (?<logger>[^:\n]{0,99}[^:\s]) {0,20}: ?`,
  },
  {
    name: 'mysql-slow',
    pattern: r`(?=# (?:Time|User@Host): )(?:# Time: (?<$time>[^\n]{1,40})(?:\n|$))?(?:# User@Host: (?<user>[^[\n]{0,100})\[[^\]\n]{0,100}\] @ (?<host>[^\s[]{1,255})? ?\[(?<client>[^\]\n]{1,100})?\].*\n?)?(?:#.*\n){0,100}(?:use (?<$used>[^;\n]{1,100});\n)?(?:SET (?:\w{1,20}=\d{1,20},){0,2}timestamp=(?<$epoch>[\d.]{9,17});\n?)?`,
    derived: {
      time: (group) => group('$epoch') ?? group('$time'),
      database: (group, text) => group('$used') ?? slowLogFigure('Schema')(group, text),
      query_time: slowLogFigure('Query_time'),
      lock_time: slowLogFigure('Lock_time'),
      rows_sent: slowLogFigure('Rows_sent'),
      rows_examined: slowLogFigure('Rows_examined'),
    },
  },
  // Last, since almost anything may stand before its time, another format's header too.
  {
    name: 'access',
    pattern: r`(?<$lead>[^[\n]*)\[(?<time>\d\d?/[^\]\n]{10,40})\] (?<$between>[^"\n]{0,200})"(?<$request>${QUOTED})"(?: (?<status>\d{3}|-)(?= (?:\d|-)))?(?: (?<bytes>\d+|-))?(?: "(?<referrer>${QUOTED})"?(?: "(?<agent>${QUOTED})"?)?)?(?: "(?<forwarded>${QUOTED})")?(?: (?<duration>\d[\d.]{0,20})(?!\S))?`,
    derived: {
      client: (group) => whoAsked(group('$lead') || group('$between')).client,
      vhost: (group) => whoAsked(group('$lead')).vhost,
      user: (group) => whoAsked(group('$lead')).user,
      ...REQUEST_FIELDS,
    },
    rest: 'pairs',
    dashes: true,
  },
];

/** Brackets after the level hold the logger in some layouts, and the thread in others. */
function bracketsHoldLogger(group: (name: string) => string | undefined): boolean {
  return group('$class') === undefined && /^[A-Za-z]\w*\.[\w$.]+(?::\d+)? *$/.test(group('$after') ?? '');
}
