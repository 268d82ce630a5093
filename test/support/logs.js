// Seeded logs of every kind, and questions about them.
import { seeded } from './random.js';

export const KINDS = ['text', 'json', 'logfmt', 'csv', 'mixed', 'coloured'];
export const START = Date.UTC(2026, 2, 1, 10);

const LEVELS = [
  ['INFO', 'info', 30, 'I'],
  ['INFO', 'Information'],
  ['INFO', 'info'],
  ['WARN', 'warning', 40, 'W', 'WRN'],
  ['ERROR', 'error', 50, 'e', 'ERR'],
  ['FATAL', 'dpanic', 60, 'crit'],
];
const WORDS = ['paid', 'card refused', 'slow upstream', '转账 done', 'said "no"'];
const TRACE = '\njava.net.SocketTimeoutException: Read timed out\n\tat c.x.Pay.call(Pay.java:10)';

function eventAt(random, time) {
  const { pick, chance, below } = random;
  const levels = chance(0.9) ? LEVELS[0] : pick(LEVELS);
  const rare = chance(0.06);
  return {
    time: new Date(time).toISOString(),
    name: levels[0],
    level: pick(levels),
    words: rare ? pick(WORDS) : WORDS[0],
    fields: {
      status: rare ? pick([404, '404', 500]) : 200,
      took: pick([`${below(900)}ms`, `${below(30) / 10}s`]),
      user: rare ? pick(['ann', 'Bo']) : 'cy',
      client: `${pick([10, 192])}.0.2.${below(4)}`,
    },
    trace: chance(0.05) ? TRACE : '',
  };
}

const pairs = (fields) =>
  Object.entries(fields)
    .map(([name, value]) => `${name}=${value}`)
    .join(' ');
const quoted = (cell) => `"${String(cell).replaceAll('"', '""')}"`;

const WRITERS = {
  text: ({ time, name, words, fields, trace }) =>
    `${time.slice(0, -1).replace('T', ' ').replace('.', ',')} ${name} [main] c.x.Pay - ${words} ${pairs(fields)}${trace}`,
  coloured: ({ time, name, words, fields, trace }) =>
    `\x1b[2m${time}\x1b[0m \x1b[31m${name}\x1b[0m ${words.replace(' ', ' \x1b[1m')}\x1b[0m ${pairs(fields)}${trace}`,
  json: ({ time, level, words, fields, trace }, { chance }) =>
    JSON.stringify({
      ...(chance(0.5) ? { time } : { ts: Date.parse(time) / 1000 }),
      [chance(0.8) ? 'level' : 'severity']: level,
      ...(chance(0.05) ? {} : { [chance(0.5) ? 'msg' : 'message']: words + trace }),
      ...fields,
    }),
  logfmt: ({ time, level, words, fields }) => `ts=${time} level=${level} msg=${JSON.stringify(words)} ${pairs(fields)}`,
  csv: ({ time, level, words, fields, trace }) => [time, level, quoted(words + trace), ...Object.values(fields)].join(),
  syslog: (event, random) => `${event.time} web app[7]: ${WRITERS.json(event, random)}`,
};

/** The text of a log, with an event every 7 seconds or so. */
export function logOf(kind, seed, count) {
  const random = seeded(seed);
  const lines = Array.from({ length: count }, (_, at) => {
    const writer = kind === 'mixed' ? random.pick(['text', 'json', 'logfmt', 'coloured', 'syslog']) : kind;
    return WRITERS[writer](eventAt(random, START + 7000 * at + random.below(1000)), random);
  });
  return `${kind === 'csv' ? 'time,level,message,status,took,user,client\n' : ''}${lines.join('\n')}\n`;
}

const TESTS = [
  'level>=WARN',
  'level=ERROR',
  'level>ERROR',
  'status=404',
  'status>=404',
  'took>500ms',
  'user=ann',
  'client in (10.0.0.0/8)',
  'SocketTimeout',
  '"card refused"',
  '转账',
  'message~^slow',
  'msg~refused',
  'not message=*',
  'time>2026-03-01T10:10:00Z',
];

export function filterOf({ pick, below }) {
  return [pick(TESTS), `${pick(TESTS)} or ${pick(TESTS)}`, `${pick(TESTS)} not ${pick(TESTS)}`][below(3)].replace(
    'not not ',
    '',
  );
}
