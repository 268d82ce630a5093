import { describe } from 'vitest';
import { Report } from '../../../src/base/report.ts';
import { Distinct } from '../../../src/questions/stats/distinct.ts';
import { Distribution } from '../../../src/questions/stats/distribution.ts';
import { silenceNotice } from '../../../src/questions/summary.ts';
import { Batch } from '../../../src/records/batch.ts';
import { seeded } from '../../support/random.js';
import { test } from '../../support/sandbox.js';

const RECORDS = ['{"s":"a","v":0.5}', '{"s":"b","v":-2}', '{"s":"a","v":"1.5"}', '{"s":"a","v":"slow"}', '{"v":7}'];

describe.concurrent('stats', () => {
  test('sums up by group, and reports what is not a number', async ({ box, expect }) => {
    const { records, stderr } = await box.sh('logkit stats --by s --of v --percentiles 50,99.9', RECORDS);
    expect(records[0]).toEqual({
      s: 'a',
      count: 3,
      v_sum: 2,
      v_min: 0.5,
      v_max: 1.5,
      v_mean: 1,
      v_p50: 0.5,
      'v_p99.9': 1.5,
    });
    expect([records.map(({ s }) => s), stderr]).toEqual([['a', 'b', null], expect.stringContaining('1 value of v')]);
  });

  test('filters, sorts and cuts', async ({ box, expect }) => {
    expect(
      (await box.sh('logkit stats --where s=* --by s --of v --sort v_min --top 1', RECORDS)).records,
    ).toMatchObject([{ s: 'a' }]);
    expect((await box.sh('logkit stats')).records).toEqual([{ count: 0 }]);
  });

  test('counts groups past its cap together', async ({ box, expect }) => {
    expect(await box.sh('logkit stats --by s --max-groups 1', RECORDS)).toMatchObject({
      status: 1,
      records: [
        { s: 'a', count: 3 },
        { s: '(other)', count: 2 },
      ],
    });
  });

  test('takes durations as milliseconds and sizes as bytes, and reads fields from text', async ({ box, expect }) => {
    const lines = ['took=13ms size=1KiB', 'took=1.1s size=2kB', 'took=1m30s size=5ms', 'took=500µs'];
    const { records, stderr } = await box.sh('logkit stats --of took,size --distinct took', lines);
    expect(records).toMatchObject([{ took_sum: 91_113.5, took_min: 0.5, size_sum: 3024, took_distinct: 4 }]);
    expect(stderr).toContain('1 value of size that is not a number of bytes, such as "5ms"');
  });

  test('has one group for each text, however it is spelled, and repeats no key', async ({ box, expect }) => {
    expect((await box.sh('logkit stats --by count', ['{"count":"é/"}', '{"count":"\\u00e9\\/"}'])).stdout).toBe(
      '{"_count":"é/","count":2}\n',
    );
  });

  test('keeps within --max-memory', async ({ box, expect }) => {
    const many = "seq 30000 | sed 's/^/n=/' | logkit stats --max-memory 1MiB";
    expect(await box.sh(`${many} --by n --top 1`)).toMatchObject({ status: 1, records: [{ n: '(other)' }] });
    expect(await box.sh(`${many} --distinct n`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--max-memory'),
    });
  });

  test('keeps log text inert in CSV and in a table', async ({ box, expect }) => {
    const records = ['{"s":"=cmd(),1"}', '{"s":-1}', '{"s":"\\u001b[2J"}'];
    expect((await box.sh('logkit stats --by s --output csv', records)).stdout).toContain('s,count\n"\'=cmd(),1",1\n');
    expect((await box.sh('logkit stats --by s --output table', records)).stdout).toContain('\\x1b[2J');
  });
});

test('percentiles are within 0.1% of exact, at any sign and size', ({ expect }) => {
  const dice = seeded(1);
  const KINDS = [
    () => dice.random(),
    () => dice.below(9) - 4,
    () => (dice.random() - 0.5) * 10 ** (dice.below(40) - 20),
    () => 1.7e18 * dice.random(),
  ];
  for (let run = 0; run < 30; run++) {
    const values = Array.from({ length: 1 + dice.below(30_000) }, dice.pick(KINDS));
    const distribution = new Distribution();
    for (const value of values) distribution.add(value);
    values.sort((a, b) => a - b);
    for (const percent of [0, 1, 25, 50, 75, 99, 100]) {
      const exact = values[Math.max(0, Math.ceil((percent * values.length) / 100) - 1)];
      expect(Math.abs(distribution.percentile(percent) - exact)).toBeLessThanOrEqual(Math.abs(exact) * 0.001);
    }
  }
});

describe.concurrent('top', () => {
  const TIMES = ['{"t":"900ms","n":1e0}', '{"t":"1.2s"}', '{"t":"slow"}', '{"t":"0.9 s"}', '{"t":"3ms"}', '{}'];

  test('gives whole records by what their values mean, the earlier of equals first', async ({ box, expect }) => {
    expect(await box.sh('logkit top 2 t', TIMES)).toMatchObject({
      stdout: `${TIMES[1]}\n${TIMES[0]}\n`,
      stderr: expect.stringContaining('left out 1 value of t'),
    });
    expect((await box.sh('logkit top 1 t --smallest', TIMES)).records).toEqual([{ t: '3ms' }]);
  });

  test('finds the slowest statements of PostgreSQL', async ({ box, expect }) => {
    const line = (ms) => `2026-01-01 10:00:00.000 UTC [7] app@bank LOG:  duration: ${ms} ms  statement: SELECT 1`;
    box.write('postgresql.log', [line(9.5), line(120.25), '\tFROM accounts', line(30)]);
    const { records } = await box.sh('logkit top 2 duration postgresql.log');
    expect(records.map(({ message }) => message)).toEqual([`${line(120.25)}\n\tFROM accounts`, line(30)]);
  });

  test('says what it expects', async ({ box, expect }) => {
    box.write('a.log', ['a']);
    for (const words of ['latency a.log', '5 a.log'])
      expect(await box.sh(`logkit top ${words}`)).toMatchObject({
        status: 2,
        stderr: expect.stringContaining('top 5 duration'),
      });
  });
});

test('distinct values are counted exactly at first, and then closely in fixed memory', ({ expect }) => {
  const budget = { bytes: 0 };
  const distinct = new Distinct(budget);
  let added = 0;
  for (const [size, error] of [
    [100_000, 0],
    [150_000, 0.01],
    [1_000_000, 0.01],
  ]) {
    while (added < size) distinct.add(`u${added++}`);
    distinct.add('u0');
    expect(Math.abs(distinct.count - size)).toBeLessThanOrEqual(size * error);
  }
  expect(budget.bytes).toBeLessThan(100_000);
});

test('a summary of an input that does not end explains its silence, once', ({ expect }) => {
  const said = [];
  const notice = silenceNotice('Add --window.', new Report('stats', false, (line) => said.push(line)));
  const batch = Batch.of(['{}']);
  expect(notice.push(batch)).toBe(batch);
  const counts = [0, 9000, 11_000, 60_000].map((now) => notice.tick({ now }) && said.length);
  expect([counts, said[0]]).toEqual([[0, 0, 1, 1], expect.stringContaining('Add --window.')]);
});
