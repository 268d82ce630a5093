import { describe } from 'vitest';
import { Distribution } from '../../src/stats/distribution.ts';
import { seeded } from '../support/random.js';
import { test } from '../support/sandbox.js';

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
  for (let run = 0; run < 100; run++) {
    const values = Array.from({ length: 1 + dice.below(3000) }, dice.pick(KINDS));
    const distribution = new Distribution();
    for (const value of values) distribution.add(value);
    values.sort((a, b) => a - b);
    for (const percent of [0, 1, 25, 50, 75, 99, 100]) {
      const exact = values[Math.max(0, Math.ceil((percent * values.length) / 100) - 1)];
      expect(Math.abs(distribution.percentile(percent) - exact)).toBeLessThanOrEqual(Math.abs(exact) * 0.001);
    }
  }
});
