// Holds sort, sessions and join to what DuckDB answers about the same seeded log.
import { DuckDBInstance } from '@duckdb/node-api';
import { describe } from 'vitest';
import { awkwardText, seeded } from '../support/random.js';
import { must, test } from '../support/sandbox.js';

const START = Date.UTC(2026, 0, 1);

/** Writes a log that is in no order of time, and gives a function that asks DuckDB about it, as `log`. */
async function seededLog(box, seed) {
  const random = seeded(seed);
  const { below, pick, chance } = random;
  const event = (seq) => {
    const ms = START + below(20_000) * 500;
    const fields = { job: chance(0.02) ? undefined : `j${below(150)}`, step: pick(['begin', 'work', 'work', 'done']) };
    const size = chance(0.1) ? undefined : (below(400) - 200) / 4;
    return JSON.stringify({ time: new Date(ms), ms, seq, ...fields, size, note: awkwardText(random, 5) });
  };
  box.write(
    'log.json',
    Array.from({ length: 6000 }, (_, seq) => event(seq)),
  );
  const database = await (await DuckDBInstance.create(':memory:', { threads: '1' })).connect();
  const columns = "{ms: 'DOUBLE', seq: 'INTEGER', job: 'VARCHAR', step: 'VARCHAR', size: 'DOUBLE', note: 'VARCHAR'}";
  await database.run(`CREATE TABLE log AS FROM read_json('${box.path('log.json')}', columns = ${columns})`);
  return async (sql) => (await database.runAndReadAll(sql)).getRows();
}

const brief = ({ records }) =>
  records.map((row) => [row.job, Date.parse(row.time), row.duration_ms, row.count, row.complete]);

describe.concurrent('as DuckDB answers', () => {
  test.for([
    ['--by time', 'ms'],
    ['--by job,size --reverse', 'job DESC NULLS LAST, size DESC NULLS LAST'],
  ])('sort %s, through the disk', async ([flags, order], { box, expect }) => {
    const ask = await seededLog(box, 1);
    const { records } = await must(box, `logkit sort ${flags} --max-memory 1MiB log.json`);
    expect(records.map(({ seq, note }) => [seq, note])).toEqual(
      await ask(`SELECT seq, note FROM log ORDER BY ${order}, seq`),
    );
  });

  test('sessions by gap', async ({ box, expect }) => {
    const ask = await seededLog(box, 2);
    expect(brief(await must(box, 'logkit sessions --by job --gap 5m --max-memory 1MiB log.json'))).toEqual(
      await ask(`
        WITH cuts AS (SELECT *, ms - lag(ms) OVER (PARTITION BY job ORDER BY ms, seq) > 300000 AS cut FROM log WHERE job NOT NULL),
          runs AS (SELECT *, count(*) FILTER (cut) OVER (PARTITION BY job ORDER BY ms, seq) AS run FROM cuts)
        SELECT job, min(ms), max(ms) - min(ms), count(*)::INTEGER, (SELECT max(ms) FROM log) - max(ms) > 300000
        FROM runs GROUP BY job, run ORDER BY 2, 1`),
    );
  });

  test('sessions from a start to an end', async ({ box, expect }) => {
    const ask = await seededLog(box, 3);
    expect(brief(await must(box, 'logkit sessions --by job --start step=begin --end step=done < log.json'))).toEqual(
      await ask(`
        WITH runs AS (
            SELECT *, count(*) FILTER (step = 'begin') OVER (PARTITION BY job ORDER BY ms, seq) AS run FROM log WHERE job NOT NULL),
          inside AS (
            FROM runs WHERE run > 0 QUALIFY 0 = count(*) FILTER (step = 'done')
              OVER (PARTITION BY job, run ORDER BY ms, seq ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING))
        SELECT job, min(ms), max(ms) - min(ms), count(*)::INTEGER, bool_or(step = 'done')
        FROM inside GROUP BY job, run ORDER BY 2, 1, run`),
    );
  });

  test.for([
    ['', 'LEFT JOIN'],
    ['--only-matching', 'JOIN'],
  ])('join %s', async ([flag, join], { box, expect }) => {
    const ask = await seededLog(box, 4);
    box.write('jobs.csv', ['id,owner', ...Array.from({ length: 80 }, (_, at) => `j${2 * at},"team ${at % 7}, é"`)]);
    const { records } = await must(box, `logkit join --with jobs.csv --on job=id ${flag} log.json`);
    expect(records.map(({ seq, owner = null }) => [seq, owner])).toEqual(
      await ask(
        `SELECT seq, owner FROM log ${join} read_csv('${box.path('jobs.csv')}', header = true) ON job = id ORDER BY seq`,
      ),
    );
  });
});
