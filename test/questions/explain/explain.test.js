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
    const log = plantedLog(cause, 3);
    box.write('a.json', log.lines(12_000));
    const [first] = (await must(box, "logkit explain 'status>=500' a.json")).records;
    expect(log.finds(first), JSON.stringify(first)).toBe(true);
    box.env.FOUND = first.filter;
    expect((await must(box, 'logkit filter -c "status>=500 and $FOUND" a.json')).stdout).toBe(`${first.count}\n`);
  });

  test('says so when nothing stands out, or nothing is left to compare with', async ({ box, expect }) => {
    box.write('a.json', plantedLog(undefined, 1).lines(5000));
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
    expect(records.map(({ field }) => field).sort()).toEqual(['error', 'http.upstream', 'message']);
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

  test('a sample is even, whatever the place in the input', ({ expect }) => {
    const [sample, record] = [new Sample(2000), LogRecord.of('{}')];
    for (let order = 0; order < 100_000; order++) sample.offer(record, order);
    const early = sample.records.filter(({ order }) => order < 25_000).length;
    expect([sample.records.length, Math.abs(early - 500) < 70]).toEqual([2000, true]);
  });
});
