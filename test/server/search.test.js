import { afterAll, beforeAll, expect, test } from 'vitest';
import { must, Sandbox, test as sandboxed } from '../support/sandbox.js';
import { makeLogs, messagesIn, startServer } from './support.js';

const box = new Sandbox();
const TIED = Array.from({ length: 25 }, (_, n) => `2026-01-01 10:00:0${Math.floor(n / 10)} INFO event ${n}`);
const HOSTILE = [
  '{"time":"2026-01-01T10:00:00Z","message":"=cmd()","id":9007199254740993,"delta":-5,"=name":"@SUM(A1)"}',
  '{"time":"2026-01-01T10:00:01Z","message":"<script>alert(1)</script>","http":{"status":500},"note":"+1,\\"2\\"\\n"}',
];
let admin;

beforeAll(async () => {
  box.write('tied.log', TIED);
  const toStore = 'logkit to-store --store store --source';
  const days = Array.from({ length: 500 }, (_, n) => ({
    time: new Date(Date.UTC(2024, 10, 1, 23 * n)),
    n,
    odd: n % 2,
  }));
  box.write(
    'days.json',
    days.filter(({ n }) => n % 25 === 0).map((day) => JSON.stringify(day)),
  );
  box.write('hostile.json', HOSTILE);
  await must(box, makeLogs('access', 5000));
  await Promise.all(
    ['access made/*/access.log', 'tied tied.log', 'days days.json', 'hostile hostile.json'].map((what) =>
      must(box, `${toStore} ${what}`),
    ),
  );
  admin = await (await startServer(box)).setUp();
});
afterAll(() => box.close());

test.concurrent.each([
  ['access', { by: 'status' }],
  ['access', { measure: 'p99', of: 'bytes', by: 'method', q: "status>=400 or path~'^/api/pay'" }],
  ['access', { measure: 'mean', of: 'bytes', by: 'path', top: 5, window: '10s', since: '2026-01-01T00:00:10Z' }],
  ['days', { measure: 'max', of: 'n', window: '1mo', tz: 'Asia/Tokyo', until: '2026-01-01' }],
  ['days', { measure: 'min', of: 'n', by: 'odd', window: '1y' }],
])('a report on %s equals the pipeline that it shows: %j', async (source, question) => {
  const { rows, column, command } = await admin.get(`sources/${source}/stats`, question);
  const { records } = await must(box, command);
  expect(command).toMatch(/^logkit query .* \| logkit stats /);
  expect(rows.length).toBeGreaterThan(0);
  expect(rows).toEqual(
    records.map((row) => ({
      time: row.time && Date.parse(row.time),
      group: row[question.by]?.toString(),
      count: row.count,
      value: row[column],
    })),
  );
});

test('rows, histogram, patterns and export agree with the commands', async () => {
  const scope = { q: 'status>=400', since: '2026-01-01T00:00:05Z', until: '2026-01-01T00:00:25Z' };
  const ask = (route, more) => admin.get(`sources/access/${route}`, { ...scope, ...more });
  const { events, command } = await ask('events', { limit: 20 });
  const { stdout, records } = await must(box, command);
  expect(events.map(({ record }) => record)).toEqual(stdout.split('\n').slice(0, events.length));
  expect(await ask('export')).toBe(stdout);

  const { total, start, step, counts } = await ask('histogram');
  const windows = (await must(box, `${command} --count --window 1s`)).records;
  expect([total, step]).toEqual([records.length, 1000]);
  expect(
    counts.flatMap((count, at) => (count ? { time: new Date(start + at * step).toISOString(), count } : [])),
  ).toEqual(windows);
  expect((await admin.get('sources/access/histogram')).counts.reduce((sum, count) => sum + count)).toBe(5000);

  const mined = await ask('patterns');
  expect((await must(box, mined.command)).records).toMatchObject(mined.patterns);
  expect(mined.total).toBe(total);
});

test('pages and neighbours keep their order among events of one time', async () => {
  const events = [];
  for (let page = { next: '' }; page.next !== undefined; events.push(...page.events))
    page = await admin.get('sources/tied/events', { limit: 4, ...(page.next && { after: page.next }) });
  events.reverse();
  expect(messagesIn({ events })).toEqual(TIED);
  for (const at of [0, 9, 10, 15, 24]) {
    const around = await admin.get('sources/tied/neighbours', { time: events[at].time, key: events[at].key, count: 3 });
    expect(messagesIn(around)).toEqual(TIED.slice(Math.max(0, at - 3), at + 4));
  }
});

test('log text stays text in an export, and values keep their digits', async () => {
  const { text, headers } = await admin('GET', 'sources/hostile/export?format=csv');
  expect(headers.get('content-disposition')).toBe('attachment; filename="hostile.csv"');
  expect(text).toBe(
    `time,message,http.status,note,id,delta,'=name,other_fields
2026-01-01T10:00:01.000Z,<script>alert(1)</script>,500,"'+1,""2""\n",,,,
2026-01-01T10:00:00.000Z,'=cmd(),,,9007199254740993,-5,'@SUM(A1),
`,
  );
  expect(await admin.get('sources/hostile/export')).toBe(`${HOSTILE[1]}\n${HOSTILE[0]}\n`);
  expect(await admin.get('sources/hostile/export', { format: 'csv', q: 'absent' })).toBe('time,message,other_fields\n');
  const { fields } = await admin.get('sources/hostile/fields');
  expect(fields).toContainEqual({
    name: 'id',
    count: 1,
    numeric: true,
    top: [{ value: '9007199254740993', count: 1, q: 'id=9007199254740993' }],
  });
});

test('a faulty question says what is wrong, and where', async () => {
  expect((await admin('GET', 'sources/access/events?q=a and (b')).body).toEqual({
    error: 'this ( is never closed',
    start: 6,
    end: 7,
  });
  for (const [path, message] of [
    ['events?since=soon', "since: 'soon' is not a time"],
    ['events?since=1h&until=2h', 'must start before'],
    ['histogram?tz=Nowhere', 'tz: expected a time zone'],
    ['histogram?since=99999999999y', 'since'],
    ['stats?measure=max', 'max of what?'],
    ['stats?window=0m', 'window: expected'],
    ['stats?by=count', 'count'],
    ['export?format=xls', 'format'],
  ])
    expect(await admin('GET', `sources/access/${path}`)).toMatchObject({
      status: 400,
      text: expect.stringContaining(message),
    });
  expect((await admin('GET', 'sources/..%2Faccess/events')).status).toBe(400);
  expect((await admin('GET', 'sources/access/stats?stored=true')).body.error).toContain('no Spark job');
  expect((await admin.get('sources/access/events', { q: 'stats=200' })).warnings[0]).toContain('status');
});

sandboxed('damage to the store is told each time, to those who meet it, and fails an export', async ({ box }) => {
  box.write('app.log', TIED);
  await must(
    box,
    'for s in sound damaged; do logkit to-store --store store --source $s app.log; done; logkit store compact --store store',
  );
  await must(box, 'printf xxxx | dd of="$(find store/damaged -name "*.parquet")" bs=1 seek=40 conv=notrunc');
  const admin = await (await startServer(box)).setUp();
  const warnings = async (source) => (await admin.get(`sources/${source}/events`)).warnings.length;
  expect(await Promise.all(['damaged', 'sound', 'damaged', 'sound'].map(warnings))).toEqual([1, 0, 1, 0]);
  expect((await admin('GET', 'sources/damaged/export')).body.error).toContain('not exact');
});

sandboxed(
  'a search that will not end is stopped at the deadline, and others still get answers',
  async ({ box }) => {
    const lines = (count, text) => Array(count).fill(`2026-01-01 10:00:00 INFO ${text}!`);
    box.write('slow.log', [...lines(1999, 'a'.repeat(21)), ...lines(1, 'b'.repeat(60))]);
    await must(box, 'logkit to-store --store store --source slow slow.log');
    const admin = await (await startServer(box, '--deadline 6s')).setUp();
    const count = async () => (await admin('GET', 'sources/slow/histogram')).body.total;
    await expect.poll(count, { timeout: 80_000 }).toBe(2000);
    const search = (letter) =>
      admin('GET', `sources/slow/histogram?${new URLSearchParams({ q: `message~'(${letter}+)+$'` })}`);
    await expect.poll(async () => (await search('b')).body.error, { timeout: 80_000 }).toContain('nested repeats');
    const stuck = search('a');
    expect(await admin.get('health')).toEqual({ status: 'ok' });
    expect(await stuck).toMatchObject({ status: 504, text: expect.stringContaining('--deadline') });
    await expect.poll(count, { timeout: 80_000 }).toBe(2000);
  },
  180_000,
);
