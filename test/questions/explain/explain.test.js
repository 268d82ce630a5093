import { describe } from 'vitest';
import { CAUSES, plantedLog } from '../../../bench/support/planted.js';
import { Sample } from '../../../src/questions/explain/sample.ts';
import { LogRecord } from '../../../src/records/record.ts';
import { seeded } from '../../support/random.js';
import { must, test } from '../../support/sandbox.js';

const iso = (second) => new Date(Date.UTC(2026, 0, 1, 10) + second * 1000).toISOString();
const events = (count, make) => Array.from({ length: count }, (_, at) => JSON.stringify(make(at)));

describe.concurrent('explain', () => {
  test.for(CAUSES)('ranks a planted %s first, and its filter finds its records', async (cause, { box, expect }) => {
    const log = plantedLog({ cause, seed: 3, form: { value: 'access', message: 'text' }[cause] });
    box.write('a.json', log.lines(8000));
    const [first] = (await must(box, "logkit explain 'status>=500' a.json")).records;
    expect(log.finds(first), JSON.stringify(first)).toBe(true);
    box.env.FOUND = first.filter;
    expect((await must(box, 'logkit filter -c "status>=500 and $FOUND" a.json')).stdout).toBe(`${first.count}\n`);
  });

  test('says so when nothing stands out, or nothing is left to compare with', async ({ box, expect }) => {
    box.write('a.json', plantedLog({ seed: 1, form: 'access' }).lines(5000));
    expect(await box.sh("logkit explain 'status>=500' a.json; logkit explain 'status>0' a.json")).toMatchObject({
      status: 0,
      stdout: '',
      stderr: expect.stringMatching(/nothing stands out.*\n.*every event matches/),
    });
  });

  test('puts the cause ahead of what describes a failure, by any route', async ({ box, expect }) => {
    const { below, chance } = seeded(2);
    box.write(
      'a.json',
      events(3000, (at) => {
        const upstream = `10.0.0.${below(8)}`;
        const failed = chance(upstream === '10.0.0.7' ? 0.4 : 0.01);
        const outcome = failed ? { status: 502, msg: 'call failed', error: 'reset' } : { status: 200, msg: 'served' };
        return { ts: iso(at), severity: failed ? 'error' : 'info', http: { upstream }, ...outcome };
      }),
    );
    const { records, stdout } = await must(box, "logkit explain 'status>=500' a.json");
    expect(records[0]).toMatchObject({ field: 'http.upstream', value: '10.0.0.7', filter: 'http.upstream=10.0.0.7' });
    expect(records.map(({ field }) => field).sort()).toEqual(['error', 'http.upstream']);
    expect((await must(box, "gzip < a.json | logkit explain 'status>=500'")).stdout).toBe(stdout);
    const shown = await must(
      box,
      `TERM=xterm script -qec "stty cols 100; logkit explain 'status>=500' a.json" /dev/null`,
    );
    expect(shown.stdout).toMatch(/http.upstream=10.0.0.7 +\d+(\.\d)?% +\d+(\.\d)?% +\d+ .*█/);
  });

  test('says what sets some minutes of a text log apart, and not their counter', async ({ box, expect }) => {
    const { pick, chance } = seeded(3);
    const line = (at) => {
      const words = at >= 300 && at < 600 && chance(0.3) ? `lease ${at} has expired` : `served page ${at}`;
      return `${iso(at)} INFO [main] a.B - ${words} n=${at} zone=${pick(['a', 'b'])}`;
    };
    box.write(
      'a.log',
      Array.from({ length: 2000 }, (_, at) => line(at)),
    );
    const { records } = await must(box, "logkit explain --since '2026-01-01 10:05' --until '2026-01-01 10:10' a.log");
    expect(records).toMatchObject([
      { field: 'message', value: expect.stringContaining('lease <*>'), baseline_share: 0 },
    ]);
  });

  /** The filters of the rows, for 4,000 events that `make` gives. */
  async function findings(box, question, make) {
    const dice = seeded(4);
    box.write(
      'a.json',
      events(4000, (at) => make(dice, at)),
    );
    return (await must(box, `logkit explain '${question}' a.json`)).records.map(({ filter }) => filter);
  }

  test('puts a second cause ahead of a timeout, and that ahead of the zone of the first', async ({ box, expect }) => {
    const rows = await findings(box, 'status>=500', ({ below, chance }) => {
      const [host, build] = [below(12), below(20)];
      const failed = chance(host === 7 ? 0.9 : build === 3 ? 0.2 : 0.01);
      const outcome = { status: failed ? 504 : 200, bytes: failed ? 160 : below(9000), is_error: failed };
      return {
        host: `h${host}`,
        zone: `z${host % 4}`,
        build: `b${build}`,
        took: (failed ? 30_000 : 0) + below(900),
        ...outcome,
      };
    });
    expect(rows).toEqual(['host=h7', 'build=b3', 'took>=30000', 'zone=z3']);
  });

  test('finds a value with a range, and not the question in other units', async ({ box, expect }) => {
    const rows = await findings(box, 'latency_ms>1000', ({ below, chance, pick }) => {
      const [region, rows] = [pick(['eu', 'us', 'ap']), 10 * below(100)];
      const ms = below(900) + (chance(region === 'eu' && rows >= 700 ? 0.9 : 0.01) ? 2000 : 0);
      return { region, rows, latency_ms: ms, latency_s: ms / 1000 };
    });
    expect(rows).toEqual(['rows>=700 and region=eu']);
  });

  test('finds pairs whose values say nothing alone', async ({ box, expect }) => {
    const rows = await findings(box, 'status>=500', (_, at) => {
      const [app, api] = [at % 2, (at >> 1) % 2];
      return { app: `v${app}`, api: `v${api}`, status: app !== api && at % 5 === 0 ? 500 : 200 };
    });
    expect(rows.sort()).toEqual(['app=v0 and api=v1', 'app=v1 and api=v0']);
  });

  test('takes the status of a cache for a cause, and a level for the question again', async ({ box, expect }) => {
    const rows = await findings(box, 'status=502', ({ chance }) => {
      const cache_status = chance(0.08) ? 'MISS' : 'HIT';
      const status = cache_status === 'MISS' && chance(0.5) ? 502 : chance(0.02) ? 500 : 200;
      return { level: status >= 500 ? 'ERROR' : 'INFO', status, cache_status };
    });
    expect(rows).toEqual(['cache_status=MISS']);
  });

  test('finds one word of a pattern, and one user among ids that fail together', async ({ box, expect }) => {
    const rows = await findings(box, 'status>=500', ({ below, chance, pick }, at) => {
      const [word, user] = [
        pick('red green blue black white grey'.split(' ')),
        at % 200 === 0 ? 'u0' : `u${below(9000)}`,
      ];
      const failed = word === 'grey' || user === 'u0' || at % 80 < 4 || chance(0.2);
      return { status: failed ? 500 : 200, msg: `asked the ${word} pool`, user, trace: `t${at >> 2}` };
    });
    expect(rows).toEqual([String.raw`message~"asked\s+the\s+grey\s+pool"`, 'user=u0']);
  });

  test('says when the log runs, if no event is in the minutes', async ({ box, expect }) => {
    box.write('a.log', [`${iso(0)} INFO a`, `${iso(60)} INFO b`]);
    expect((await must(box, 'logkit explain --since 10:05 --until 10:10 --tz UTC a.log')).stderr).toMatch(
      /no event is from .*10:05.* The log runs from 2026-01-01T10:00:00.* to 2026-01-01T10:01/,
    );
  });

  test('a sample is even, whatever the place in the input', ({ expect }) => {
    const [sample, record] = [new Sample(2000), LogRecord.of('{}')];
    for (let order = 0; order < 100_000; order++) sample.offer(record, order);
    const early = sample.records.filter(({ order }) => order < 25_000).length;
    expect([sample.records.length, Math.abs(early - 500) < 70]).toEqual([2000, true]);
  });
});
