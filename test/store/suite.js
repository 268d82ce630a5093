// What every store must do, tried through the commands.
import { randomBytes } from 'node:crypto';
import { awkwardText, seeded } from '../support/random.js';
import { asText, numbered, ROOT, test } from '../support/sandbox.js';

export const START = Date.UTC(2026, 0, 1);
export const MINUTE = 60_000;

export const event = (time, message, more = {}) =>
  JSON.stringify({ time: new Date(time).toISOString(), message, '@id': `test:${time}`, ...more });

export const linesOf = ({ stdout }) => stdout.split('\n').slice(0, -1);

const WORDS = ['timeout', 'TimeOut', 'Straße', '转账', 'a/b', 'say "hi"', "it's", '100%', 'x_y', 'c:\\tmp', 'KELVIN'];
const VALUES = [
  '500',
  '500.0',
  '5e2',
  '"500"',
  '404',
  '4.04e2',
  '"007"',
  'null',
  'true',
  '"nan"',
  '[500]',
  '{"code":500}',
];
const TESTS = [
  ...WORDS.map((word) => JSON.stringify(word.toLowerCase())),
  ...['level=ERROR', 'level>=WARN', 'level=info', 'status=500', 'status=404', 'status>404', 'status!=500', 'status=*'],
  ...['status.code=500', 'user=Ann', 'user in (Ann,bob)', "message~'^time'", "user!~'n$'", 'user="a/b"', '500'],
  ...["time>='2026-01-01 01:00'", 'message="x\') OR true --"'],
];

/** Records of many shapes, with the spellings that JSON allows and a filter must see through. */
export function randomRecords(random, count) {
  const { pick, below, chance } = random;
  const spell = (text) =>
    JSON.stringify(text)
      .replaceAll('/', () => pick(['/', '\\/']))
      .replace(/[oO转]/g, (letter) =>
        chance(0.1) ? `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}` : letter,
      );
  return Array.from({ length: count }, (_, number) => {
    const time = new Date(START + below(180) * MINUTE).toISOString();
    const [text, user] = [`${pick(WORDS)} ${awkwardText(random, 4)}`, pick(['Ann', 'ann', 'bob', 'a/b'])];
    const level = pick(['ERROR', 'INFO', 'WARN', 'warning', 'FATAL']);
    const id = pick([`,"@id":"0123456789abcdef:${number}"`, `,"@id":"other-${number}"`, '']);
    const pairs = `user=${user} status=${pick(['500', '404', '5e2'])}`;
    if (chance(0.2)) return `{"message":${spell(`${time}\t${pick(['E', 'W', 'I', level])}\t${text}`)}${id}}`;
    if (chance(0.4)) return `{"message":${spell(`${time} ${level} [main] a.B - ${pairs} ${text}`)}${id}}`;
    const fields = `"level":${chance(0.2) ? 50 : spell(level)},"status":${pick(VALUES)},"user":${spell(user)}`;
    return `{"time":"${time}",${fields},"message":${spell(text)}${id}}`;
  });
}

export function randomFilter(random, depth = 2) {
  const { pick, chance } = random;
  if (depth === 0 || chance(0.3)) return `${chance(0.15) ? 'not ' : ''}${pick(TESTS)}`;
  return `(${randomFilter(random, depth - 1)} ${pick(['and', 'or', 'or'])} ${randomFilter(random, depth - 1)})`;
}

/** Declares the tests. `locate(box)` gives the store's location. Each test has sources of its own, so a store can be shared. */
export function storeSuite(locate) {
  const check = (name, body) =>
    test.concurrent(name, { timeout: 300_000 }, async ({ box, expect }) => {
      const source = `s${randomBytes(4).toString('hex')}`;
      Object.assign(box.env, { LOGKIT_STORE: await locate(box), S: source });
      const sh = async (script, input) => {
        const job = await box.sh(script, input);
        expect(job.status, `${script}\n${job.stderr}`).toBe(0);
        return job;
      };
      const store = (lines, flags = '') => sh(`logkit to-store --source $S ${flags}`, lines);
      const query = (words = '') => sh(`logkit query --source $S ${words}`);
      await body({ box, expect, source, sh, store, query });
    });

  check('records come back byte for byte, newest first', async ({ expect, sh, store, query }) => {
    const lines = [
      '{"time":"2026-01-01T00:00:00Z","id":1234567890123456789,"tiny":1e-5,"z":1,"a":"\\u00e9\\ud800\\u0000"}',
      '{ "time" :\t"2026-01-01T00:00:01Z",\r"message":"转账 😀 \\"quoted\\"\\n\\tat x","nested":{"a":[1, 2]} }',
      `{"time":"2026-01-01T05:00:00Z","message":"${'long '.repeat(600_000)}"}`,
      '{"message":"2026-03-01 00:00:00,001 INFO from the text"}',
    ];
    await store(lines);
    expect(linesOf(await query())).toEqual(lines.toReversed());
    await sh('logkit store compact $S');
    expect(linesOf(await query('--oldest-first'))).toEqual(lines);
  });

  check('ranges, limits and counts', async ({ expect, store, query }) => {
    await store(numbered(0, 179, 'minute').map((text, at) => event(START + at * MINUTE, text)));
    const range = "--since '2026-01-01 00:58:00' --until 2026-01-01T01:02Z";
    expect((await query(range)).messages).toEqual(numbered(58, 61, 'minute').reverse());
    expect((await query(`${range} --oldest-first --limit 3`)).messages).toEqual(numbered(58, 60, 'minute'));
    expect((await query(`${range} --count`)).stdout).toBe('4\n');
    expect((await query(`--count '"minute 17"' "message~'7$'"`)).stdout).toBe('2\n');
    expect((await query('--count --window 1h --tz +05:30')).records).toEqual([
      { time: '2025-12-31T23:30:00.000Z', count: 30 },
      { time: '2026-01-01T00:30:00.000Z', count: 60 },
      { time: '2026-01-01T01:30:00.000Z', count: 60 },
      { time: '2026-01-01T02:30:00.000Z', count: 30 },
    ]);
    const piped = await query('--since 2026-01-01 | logkit stats --window 1h');
    expect(piped.records.map(({ count }) => count)).toEqual([60, 60, 60]);
  });

  check('relative times, and records with no time', async ({ expect, store, query }) => {
    const stored = await store([
      ...[10, 100, 3000].map((ago) => event(Date.now() - ago * MINUTE, `${ago}`)),
      'plain text',
    ]);
    expect(stored.stderr).toMatch(/no time of their own .* "plain text"/);
    expect((await query('--since 30m')).messages).toEqual(['plain text', '10']);
    expect((await query('--since 1mo --until 1h')).messages).toEqual(['100', '3000']);
  });

  check('storing the same files twice leaves one copy', async ({ expect, sh, query }) => {
    await sh(`for kind in app json; do node ${ROOT}/bench/make-logs.mjs $kind logs --events 1500 --files 2; done`);
    await sh('logkit to-store --source $S logs/*/app.log logs/*/json.log');
    await sh("logkit tail --once 'logs/*/app.log' | logkit merge-lines | logkit to-store --source $S");
    await sh('logkit to-store --source $S logs/*/json.log');
    expect((await query('--count')).stdout).toBe('3000\n');
    expect(new Set(linesOf(await query())).size).toBe(3000);
  });

  check('only the same time, @id and message make a copy', async ({ expect, store, query }) => {
    const ours = { '@id': '0123456789abcdef:7' };
    const bare = `{"time":"${new Date(START).toISOString()}","message":"no id"}`;
    await store([
      ...[event(START, 'a'), event(START, 'a', { host: 'again' }), event(START, 'b')],
      ...[
        event(START, 'c', ours),
        event(START, 'c', ours),
        event(START, 'c\nwhole', ours),
        event(START + 1, 'c', ours),
      ],
      ...[event(START, 'c', { '@id': '0123456789abcdef:7.1' }), bare, bare],
    ]);
    expect((await query()).messages.sort()).toEqual(['a', 'b', 'c', 'c', 'c', 'c\nwhole', 'no id', 'no id']);
  });

  check('query and filter give the same records', async ({ box, expect, sh, query }) => {
    const random = seeded(6);
    const lines = randomRecords(random, 600);
    box.write('all.ndjson', lines);
    await sh('logkit to-store --source $S && logkit store compact $S', lines.slice(0, 400));
    await sh('logkit to-store --source $S', lines.slice(400));
    let found = 0;
    for (let run = 0; run < 6; run++) {
      box.env.EXPR = randomFilter(random);
      const [asked, filtered] = await Promise.all([query('"$EXPR"'), sh('logkit filter "$EXPR" all.ndjson')]);
      expect(linesOf(asked).sort(), box.env.EXPR).toEqual(linesOf(filtered).sort());
      found += linesOf(asked).length;
    }
    expect(found).toBeGreaterThan(300);
  });

  check('sources are listed, searched together and dropped', async ({ box, expect, source, sh, store, query }) => {
    await store([event(START, 'a'), event(START + 2, 'c')]);
    await sh('logkit to-store --source $S-2', [event(START + 1, 'b')]);
    expect((await query('--source $S-2')).messages).toEqual(['c', 'b', 'a']);
    expect((await sh('logkit store list $S')).records).toMatchObject([{ source, last: '2026-01-01T00:00:00.002Z' }]);
    await sh('logkit store drop $S');
    expect(await box.sh('logkit query --source $S')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(`has no source '${source}'`),
    });
    expect((await sh('logkit query --source $S-2')).messages).toEqual(['b']);
  });

  check('--retain deletes old events, and says so', async ({ expect, store, query }) => {
    const lines = [event(Date.now() - 3 * 1440 * MINUTE, 'old'), event(Date.now() - 60 * MINUTE, 'new')];
    expect((await store(lines, '--retain 1d')).stderr).toContain('older than --retain');
    expect((await query()).messages).toEqual(['new']);
  });

  check('--follow gives the past, then what an open writer stores', async ({ box, expect, store }) => {
    const now = Date.now();
    await store(['a', 'b', 'c'].map((text, at) => event(now - 3000 + at, `keep ${text}`)));
    const follower = box.start('logkit query --source $S --follow --limit 2 keep');
    await expect.poll(() => follower.messages).toEqual(['keep b', 'keep c']);
    const writer = box.start('logkit to-store --source $S');
    writer.stdin.write(asText([event(now, 'keep d'), event(now + 1, 'other')]));
    await expect.poll(() => follower.messages).toEqual(['keep b', 'keep c', 'keep d']);
    writer.stdin.write(asText([event(now, 'keep d'), event(now + 2, 'keep e')]));
    await expect.poll(() => follower.messages).toEqual(['keep b', 'keep c', 'keep d', 'keep e']);
  });
}
