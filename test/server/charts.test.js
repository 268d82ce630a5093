import { afterAll, beforeAll, expect, test } from 'vitest';
import { must, Sandbox } from '../support/sandbox.js';
import { awkwardLog } from './figures.js';
import { startServer } from './support.js';

const HOUR = 3_600_000;
const box = new Sandbox();
const { start, lines } = awkwardLog(Date.now());
const iso = (time) => new Date(time).toISOString();
const ODD = [
  ...['Abc', 'abc', 'a*', 'ab', '*', '', ' ', 'a b', 'a"b', "a'b", 'a\\', 'a\nb', 'and', 'null', '(other)', 'é', '-x'],
  ...['200', 200, '200.0', '0200', 1.5, '1.50', -1, 1e21, '1e3', true, null, undefined, [1], { a: 1 }],
  ...['5s', '5000ms', 'WARN', 'warning', '10.0.0.1', '10.0.0.0/8', '2026-01-01T00:00:00Z', '2026-01-01T01:00:00+01:00'],
];
let admin;
const ask = (route, params, source = 'app') => admin.get(`sources/${source}/${route}`, params);
const count = async (params, source) => (await ask('histogram', params, source)).total;

beforeAll(async () => {
  box.write('app.json', lines);
  box.write(
    'odd.json',
    ODD.map((v, n) => JSON.stringify({ time: iso(start + n), v, message: 'odd' })),
  );
  await must(box, 'logkit to-store --store store --source odd odd.json');
  box.write('plain.log', ['2026-03-07 12:00:00 INFO a', '2026-03-08 12:00:00 INFO b', '2026-05-09 06:59:00 INFO c']);
  await must(
    box,
    'logkit to-store --store store --source app app.json; logkit to-store --store store --source plain plain.log',
  );
  admin = await (await startServer(box)).setUp();
});
afterAll(() => box.close());

test('the top is of the whole range, the rest is one group, and silence runs to the end', async () => {
  const { groups, cells, edges } = await ask('chart', { by: 'path', top: 3, window: '1h', since: '12h', tz: 'UTC' });
  expect(groups.map(({ label, count }) => [label, count])).toEqual([
    ['/burst', 200],
    ['/steady', 180],
    ['/a5', 40],
    ['(other)', lines.length - 420],
  ]);
  expect(cells.filter(({ group }) => group === 1).map(({ value }) => value)).toEqual(Array(6).fill(30));
  expect(edges).toHaveLength(14);
  expect(edges.at(-1)).toBeGreaterThanOrEqual(start + 10 * HOUR);
  for (const { q, count: counted } of groups) expect(await count({ q }), q).toBe(counted);
});

test('a percentile ranks by itself, and that of the other groups is of their events', async () => {
  const { groups } = await ask('chart', { measure: 'p50', of: 'ms', by: 'path', top: 2 });
  const stats = async (flags) =>
    (await must(box, `logkit stats --of ms ${flags} app.json`)).records.map((row) => [row.count, row.ms_p50]);
  const wanted = [...(await stats('--by path --sort ms_p50 --top 2')), ...(await stats(`--where '${groups[2].q}'`))];
  expect(groups.map(({ count, value }) => [count, value])).toEqual(wanted);
});

test('each group, value and pattern leads to just its events', async () => {
  const { groups } = await ask('chart', { by: 'version' });
  const { top } = (await ask('fields', {})).fields.find(({ name }) => name === 'version');
  expect(groups.map(({ label }) => label).sort()).toEqual(['(none)', '1.1', '1.10', '2']);
  for (const { q, count: counted } of [...groups, ...top]) expect(await count({ q }), q).toBe(counted);

  const { patterns, among } = await ask('patterns', {});
  expect(patterns.length).toBeGreaterThan(3);
  for (const { pattern_id: pattern, count: counted } of patterns) expect(await count({ pattern, among })).toBe(counted);
  const { events, command } = await ask('events', { pattern: patterns[1].pattern_id, among, q: 'ms>250', limit: 1000 });
  expect(events.length).toBeGreaterThan(0);
  expect((await must(box, command)).records).toMatchObject(events.map(({ record }) => JSON.parse(record)));
});

test('the filter of a group finds its events whatever its value, and so does that of the other groups', async () => {
  const found = [];
  const { groups } = await ask('chart', { by: 'v', top: 100 }, 'odd');
  for (const top of [5, groups.length - 1]) groups.push((await ask('chart', { by: 'v', top }, 'odd')).groups.at(-1));
  for (const { q } of groups) found.push([q, await count({ q }, 'odd')]);
  expect(found).toEqual(groups.map(({ q, count }) => [q, count]));
});

test('a stored time is the same from any zone, and bars follow its calendar through a change of clocks', async () => {
  for (const tz of ['Europe/Berlin', 'America/New_York']) {
    expect(await count({ q: 'time>=2026-03-08T11:00:00Z', tz }, 'plain')).toBe(2);
    expect(await ask('export', { format: 'csv', tz, q: 'c' }, 'plain')).toContain('2026-05-09T06:59:00.000Z');
  }
  const range = { since: '2026-03-01', until: '2026-05-10', tz: 'America/Los_Angeles' };
  const { counts, edges } = await ask('histogram', range, 'plain');
  expect(iso(edges[counts.lastIndexOf(1)])).toBe('2026-05-08T07:00:00.000Z');
  const chart = await ask('chart', { ...range, window: '1mo' }, 'plain');
  expect(chart.edges.map(iso)).toEqual(
    ['03-01T08', '04-01T07', '05-01T07', '06-01T07'].map((part) => `2026-${part}:00:00.000Z`),
  );
});

test('a spike is explained as the command explains it', async () => {
  const spike = { since: iso(start + 4 * HOUR), until: iso(start + 5 * HOUR) };
  const { findings, command, matching } = await ask('explain', {
    ...spike,
    around: `${iso(start)}/${iso(start + 9 * HOUR)}`,
  });
  expect([matching, findings.map(({ value }) => value)]).toEqual([273, expect.arrayContaining(['/burst'])]);
  expect((await must(box, command)).records).toMatchObject(
    findings.map(({ field, share, filter }) => ({ field, share, filter })),
  );
  for (const { filter: q, count: counted } of findings) expect(await count({ ...spike, q }), q).toBe(counted);
});

test('an empty answer says why, and what is no number has no figure', async () => {
  expect((await ask('chart', { q: 'regoin=somewhere' })).warnings.join()).toContain('Did you mean region?');
  const { groups, warnings } = await ask('chart', { measure: 'sum', of: 'path' });
  expect([groups[0].value, warnings]).toEqual([undefined, [expect.stringContaining('not a number')]]);
});
