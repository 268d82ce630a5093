import { describe, vi } from 'vitest';
import { unheard } from '../../../src/base/report.ts';
import { parseFilter } from '../../../src/language/filter/syntax.ts';
import { parseLimit } from '../../../src/questions/alert/rule.ts';
import { AlertStage } from '../../../src/questions/alert/stage.ts';
import { Batch } from '../../../src/records/batch.ts';
import { seeded } from '../../support/random.js';
import { must, parseLines, ROOT, test } from '../../support/sandbox.js';

const START = Date.UTC(2026, 0, 1);
const iso = (second) => new Date(START + second * 1000).toISOString();
const range = (from, to, step = 1) => Array.from({ length: (to - from) / step }, (_, at) => from + at * step);
const text = (seconds, level = 'ERROR', words = 'it broke') => seconds.map((at) => `${iso(at)} ${level} ${words}`);
const json = (seconds, more) => seconds.map((at) => JSON.stringify({ time: iso(at), level: 'ERROR', ...more }));
const changes = ({ records }) => records.map(({ alert }) => alert);
const soon = (check) => vi.waitFor(check, { timeout: 30_000 });

/** An alert on a clock that the test moves. */
function watched({ filter = 'level=ERROR', above, below, ...rule }, second = 0, saved = undefined) {
  const clock = { second };
  const limits = { above: above && parseLimit(above), below: below && parseLimit(below) };
  const now = () => START + clock.second * 1000;
  const stage = new AlertStage(
    { window: 60_000, expression: parseFilter(filter), ...rule, ...limits, now, saved },
    unheard(),
  );
  const read = (batch) => parseLines(batch.bytes.toString());
  return {
    saved: () => JSON.parse(JSON.stringify(stage.saved())),
    all(lines) {
      stage.push(Batch.of(lines));
      return read(stage.end());
    },
    /** Ticks each second up to `to`, with the records that `make` gives for it. */
    live: (to, make = () => []) =>
      range(clock.second, to).flatMap((at) => {
        clock.second = at;
        stage.push(Batch.of(make(at)));
        return read(stage.tick()).map(({ alert }) => [alert, at]);
      }),
  };
}

describe('the logic of an alert', () => {
  test('a burst across the edge of a minute fires once, and resolves in the silence after it', ({ expect }) => {
    const found = watched({ above: '5' }).live(400, (at) => json(at >= 57 && at < 64 ? [at] : []));
    expect(found).toEqual([
      ['firing', 62],
      ['resolved', 130],
    ]);
  });

  test('notices silence, even with no record at all, and its end', ({ expect }) => {
    expect(watched({ below: '1' }).live(200, (at) => json(at === 150 ? [at] : []))).toEqual([
      ['firing', 70],
      ['resolved', 150],
    ]);
    expect(watched({ below: '1' }).live(600, (at) => json(at % 60 === 0 ? [at] : []))).toEqual([]);
  });

  test('a log whose clock is hours behind, or that catches up after a stall, is judged by its own time', ({
    expect,
  }) => {
    const behind = watched({ above: '5' }).live(300, (at) => json(at >= 100 && at < 110 ? [at - 18_000] : []));
    expect(behind.map(([alert]) => alert)).toEqual(['firing', 'resolved']);
    const stalled = (at) => json(at === 0 ? [0] : at === 500 ? range(100, 110) : []);
    expect(
      watched({ above: '5' })
        .live(700, stalled)
        .map(([alert]) => alert),
    ).toEqual(['firing', 'resolved']);
  });

  test('a share needs its least count, and each group has its own', ({ expect }) => {
    const lines = [
      ...json([1], { service: 'small' }),
      ...json(range(0, 40), { service: 'large', level: 'INFO' }),
      ...json(range(40, 50), { service: 'large' }),
    ];
    expect(watched({ above: '10%', by: ['service'] }, 55).all(lines)).toMatchObject([
      { alert: 'firing', service: 'large', count: 5, total: 45, share: 0.1111 },
    ]);
  });

  test('from cron, a log that has stopped fires once', ({ expect }) => {
    const lines = json(range(0, 100));
    const first = watched({ below: '1' }, 600);
    expect(first.all(lines)).toMatchObject([{ alert: 'firing', time: iso(160) }]);
    expect(watched({ below: '1' }, 900, first.saved()).all(lines)).toEqual([]);
  });

  test.for(range(0, 20))('runs that share a state give what one run gives: seed %i', (seed, { expect }) => {
    const { below, chance } = seeded(seed);
    let second = 0;
    const lines = range(0, 300).flatMap((at) => {
      second += below(at % 100 < 50 ? 3 : 40);
      return json([second], { level: chance(0.6) ? 'ERROR' : 'INFO', host: below(2), n: at });
    });
    const rule = { above: '4', by: ['host'] };
    const brief = (records) =>
      [0, 1].map((host) => records.filter((each) => each.host === host).map(({ alert }) => alert));
    let [saved, found] = [undefined, []];
    for (let from = 0, to = 0; from < lines.length; from = to) {
      to += 1 + below(60);
      const run = watched(rule, 1e7, saved);
      found = [...found, ...run.all(lines.slice(seed % 2 ? 0 : from, to))];
      saved = run.saved();
    }
    expect(found.length).toBeGreaterThan(3);
    expect(brief(found)).toEqual(brief(watched(rule, 1e7).all(lines)));
  });
});

describe.concurrent('alert', () => {
  test('a share does not resolve because its few last records all match', async ({ box, expect }) => {
    box.write('a.log', [...text(range(0, 20)), ...text([70, 110, 150]), ...text([400], 'INFO')]);
    const { records } = await must(box, 'logkit alert level=ERROR --window 1m --above 20% a.log');
    expect(records).toMatchObject([{ alert: 'firing' }, { alert: 'resolved', count: 0 }]);
  });

  test('takes rotated files in any order', async ({ box, expect }) => {
    box.write('a.log.1', [...text([0], 'INFO'), ...text(range(100, 104))]);
    box.write('a.log', [...text(range(104, 108)), ...text([300], 'INFO')]);
    expect(
      (await must(box, 'logkit alert level=ERROR --window 1m --above 5 --name pay a.log a.log.1')).records,
    ).toMatchObject([
      { alert: 'firing', count: 8, message: 'pay firing: 8 records with level=ERROR in 1m, above 5' },
      { alert: 'resolved', since: iso(110) },
    ]);
  });

  test.for([
    'logkit alert level=ERROR --window 10m --above 5 --state s a.log',
    'logkit tail --once --state t a.log | logkit alert level=ERROR --window 10m --above 5 --state s | logkit to-file out; cat out; : > out',
  ])('from cron it fires once and resolves once: %s', async (line, { box, expect }) => {
    const found = [];
    for (const lines of [text([0, 1, 2]), text([2, 2, 2]), [], text([5]), text([2000], 'INFO')]) {
      box.append('a.log', lines);
      found.push(changes(await must(box, `touch out; ${line}`)).join());
    }
    expect(found).toEqual(['', 'firing', '', '', 'resolved']);
  });

  test.for([
    "logkit run 'alert level=ERROR --state s a.log | to-file a.log/out'",
    'logkit alert level=ERROR --state s a.log | logkit annotate-host | logkit to-exec -- false',
  ])('an alert that was not delivered is sent by the next run: %s', async (line, { box, expect }) => {
    box.write('a.log', text([0]));
    expect((await box.sh(line)).status).toBe(2);
    const again = 'logkit alert level=ERROR --state s a.log';
    expect(changes(await must(box, `${again}; ${again}`))).toEqual(['firing']);
    expect((await box.sh('logkit alert level=WARN --state s a.log')).stderr).toContain('the state is of another alert');
  });

  test('notices silence behind a source that has saved its position', async ({ box, expect }) => {
    box.write('a.log', [`${new Date().toISOString()} INFO up`]);
    const job = box.start('logkit tail --state t a.log | logkit alert --below 1 --window 1s --state s > out');
    const seen = () => parseLines(box.read('out')).map(({ alert }) => alert);
    await soon(() => expect(seen()).toEqual(['firing']));
    box.append('a.log', [`${new Date().toISOString()} INFO up`]);
    await soon(() => expect(seen().slice(0, 2)).toEqual(['firing', 'resolved']));
    await job.kill('SIGTERM');
  });

  test('fires for a new pattern, and not for a new value in an old one', async ({ box, expect }) => {
    const line = 'logkit alert --new-patterns --state s a.log';
    box.write('a.log', text([0], 'INFO', 'served page 1'));
    expect((await must(box, line)).stdout).toBe('');
    box.append('a.log', [...text([10], 'INFO', 'served page 2'), ...text([11, 12], 'WARN', 'disk 3 is full')]);
    expect((await must(box, `${line}; ${line}`)).records).toMatchObject([
      { alert: 'firing', pattern: 'disk <*> is full', count: 2 },
    ]);
  });

  test('opens a state of version 1', async ({ box, expect }) => {
    box.write('a.log', text([4000], 'INFO'));
    const line = `cp ${ROOT}/test/fixtures/alert-state-v1.json s; logkit alert level=ERROR --state s a.log`;
    expect((await must(box, line)).records).toMatchObject([{ alert: 'resolved', since: iso(25) }]);
  });
});
