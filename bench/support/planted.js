// Seeded logs with twenty fields of noise, and at most one cause of their failures. The noise is as in real traffic: some
// values are far commoner than others, some fields follow from others, and some are ids, counters or effects of a failure.
import { seeded } from '../../test/support/random.js';

export const CAUSES = ['value', 'pair', 'range', 'message'];
export const FORMS = ['json', 'text', 'access'];

const START = Date.UTC(2026, 0, 1);
const named = (prefix, count) => Array.from({ length: count }, (_, at) => `${prefix}${at}`);

/** A field with a `parent` takes its value from that one's, but for the share of events in `strays`. */
const LABELS = {
  upstream: { values: named('10.0.0.', 24) },
  zone: { values: named('zone-', 6), parent: 'upstream', strays: 0 },
  build: { values: ['4.1.0', '4.1.1', '4.2.0', '5.0.0'], parent: 'upstream', strays: 0.3 },
  path: { values: named('/api/page-', 60), skewed: true },
  method: { values: ['GET', 'POST', 'PUT'], parent: 'path', strays: 0.2 },
  country_code: { values: 'US DE IN BR JP FR GB CN MX NG'.split(' '), skewed: true },
  currency: { values: ['USD', 'EUR', 'INR', 'BRL', 'JPY'], parent: 'country_code', strays: 0.1 },
  agent: { values: named('App/', 12), skewed: true },
  plan: { values: ['free', 'team', 'gold'], skewed: true },
  cached: { values: [false, true], skewed: true },
  shard: { values: Array.from({ length: 16 }, (_, at) => at) },
  tenant: { values: named('t', 800), skewed: true },
  user: { values: named('u', 50_000), skewed: true },
};
const GAUGES = {
  queue_depth: ({ random }) => Math.floor(-40 * Math.log(1 - random())),
  amount: ({ random }) => Math.round(100 * Math.exp(8 * random())) / 100,
  heap_mb: ({ below }) => 500 + below(1000) + below(1000),
  body_kb: ({ random }, codes) => Math.round(10 * (5 + (codes.path % 7)) * Math.exp(2 * random())) / 10,
};
const MESSAGES = [
  'served the page in # ms',
  'cache lookup missed for key #',
  'cache lookup succeeded for key #',
  'cache lookup skipped for key #',
  'opened session # from 10.1.2.#',
  'wrote # rows to /data/part-#.db',
];
const NOVELTIES = ['lease # has expired', 'cache lookup corrupted for key #', 'the pool is empty after # tries'];

/** Draws a place in a list, by Zipf's law if it is skewed. */
function drawing({ values: { length }, skewed }, { random }) {
  return () => Math.floor(skewed ? (length + 1) ** random() - 1 : length * random());
}

/** Picks a cause that holds for a share of the events within `bounds`, by trying it on a trial run of them. */
function chooseCause(kind, dice, trial, [least, most]) {
  const { pick, random } = dice;
  const valueTest = () => {
    const field = pick(Object.keys(LABELS));
    return { field, value: pick(trial)[field] };
  };
  const candidate = () => {
    if (kind === 'range') {
      const field = pick(Object.keys(GAUGES));
      const [from, to] = [pick(trial)[field], pick(trial)[field]];
      const open = random();
      return [{ field, from: open < 0.2 ? -Infinity : from, to: open > 0.5 ? Infinity : to }];
    }
    return kind === 'pair' ? [valueTest(), valueTest()] : [valueTest()];
  };
  for (;;) {
    const tests = candidate();
    const passes = (event, { field, value, from, to }) =>
      value === undefined ? event[field] >= from && event[field] < to : event[field] === value;
    const holds = (event) => tests.every((test) => passes(event, test));
    const count = trial.filter(holds).length;
    // A pair is no pair if one of its values nearly implies the other.
    const needsAll = kind !== 'pair' || tests.every((test) => trial.filter((e) => passes(e, test)).length > 2 * count);
    if (needsAll && count >= least * trial.length && count <= most * trial.length) return { tests, holds, passes };
  }
}

const pairsOf = (fields) => Object.entries(fields).reduce((text, [name, value]) => `${text} ${name}=${value}`, '');

const WRITERS = {
  json: (time, failed, words, fields) =>
    JSON.stringify({ ts: time, severity: failed ? 'error' : 'info', ok: !failed, msg: words, ...fields }),
  text: (time, failed, words, fields) =>
    `${new Date(time).toISOString()} ${failed ? 'ERROR' : 'INFO'} [main] shop.Api - ${words}${pairsOf(fields)}`,
  access(time, failed, _, { method, path, status, agent, ...fields }) {
    const [, day, month, year, clock] = new Date(time).toUTCString().split(' ');
    const [client, bytes] = [`198.18.${fields.seq % 199}.${fields.heap_mb % 251}`, failed ? 157 : 900 + (time % 9001)];
    const request = `"${method} ${path}?n=${fields.seq} HTTP/1.1" ${status} ${bytes}`;
    return `${client} - - [${day}/${month}/${year}:${clock} +0000] ${request} "-" "${agent}"${pairsOf(fields)}`;
  },
};

/**
 * `lines(count)` gives the next events, of which those with `status>=500` have failed. `finds(row)` says whether a row of
 * `explain` names the cause. A weak cause makes a failure two to four times as likely, and a strong one 10 to 40 times.
 */
export function plantedLog({ cause, seed, form = 'json', weak = false }) {
  const dice = seeded(seed);
  const { random, below, pick, chance } = dice;
  for (let warm = 0; warm < 10; warm++) random();
  const labels = Object.entries(LABELS).map(([field, label]) => ({ field, ...label, draw: drawing(label, dice) }));
  const gauges = Object.entries(GAUGES);
  const noise = () => {
    const [codes, fields] = [{}, {}];
    for (const { field, values, parent, strays, draw } of labels) {
      codes[field] = parent && !chance(strays) ? codes[parent] % values.length : draw();
      fields[field] = values[codes[field]];
    }
    for (const [field, gauge] of gauges) fields[field] = gauge(dice, codes);
    return fields;
  };

  const usual = 0.005 + 0.02 * random();
  const raised = usual * (weak ? 2 + 2 * random() : 10 + 30 * random());
  const bounds = weak ? [0.03, 0.2] : [0.002, 0.15];
  const trial = Array.from({ length: 3000 }, noise);
  const planted = cause && cause !== 'message' ? chooseCause(cause, dice, trial, bounds) : undefined;
  const [novelty, novelShare] = [pick(NOVELTIES), bounds[0] + 0.03 * random()];
  let seq = 0;

  function line() {
    const fields = noise();
    const novel = cause === 'message' && chance(novelShare);
    const failed = chance(novel || planted?.holds(fields) ? raised : usual);
    fields.status = failed ? pick([500, 502, 503]) : chance(0.05) ? 404 : 200;
    fields.seq = seq++;
    fields.request_id = `${below(2 ** 31).toString(16)}-${below(2 ** 31).toString(16)}`;
    fields.trace = `t${Math.imul(seq >> 3, 0x9e3779b1) >>> 0}`;
    const words = (novel ? novelty : pick(MESSAGES)).replaceAll('#', below(250));
    return `${WRITERS[form](START + 7 * seq, failed, words, fields)}\n`;
  }

  function finds({ field, value }) {
    if (cause === 'message') return field === 'message' && value.startsWith(novelty.replace('#', '<*>'));
    const { tests, holds, passes } = planted;
    if (cause !== 'range')
      return [tests, tests.toReversed()].some(
        (order) => field === order.map((test) => test.field).join() && `${value}` === order.map((t) => t.value).join(),
      );
    // A range is right if it and the planted one have most of their events in common.
    const [, below, from, to] = /^(?:<(.*)|(?:>=)?(.*?)(?:\.\.(.*))?)$/.exec(value);
    const end = below ?? to ?? (typeof value === 'number' ? value + 0.001 : Infinity);
    const shown = (event) => passes(event, { field, from: Number(from ?? -Infinity), to: Number(end) });
    const count = (test) => trial.filter(test).length;
    return count((event) => holds(event) && shown(event)) >= 0.6 * count((event) => holds(event) || shown(event));
  }
  const truth = `${JSON.stringify(planted?.tests ?? (cause ? novelty : 'none'))}, ${(raised / usual).toFixed(1)} times`;
  return { lines: (count) => Array.from({ length: count }, line).join(''), finds, truth };
}
