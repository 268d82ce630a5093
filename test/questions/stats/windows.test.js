import { describe } from 'vitest';
import { Report } from '../../../src/base/report.ts';
import { parsePeriod } from '../../../src/base/units.ts';
import { Zone } from '../../../src/base/zone.ts';
import { statsStage } from '../../../src/questions/stats/stage.ts';
import { Batch } from '../../../src/records/batch.ts';
import { heldOffsets } from '../../../src/records/id.ts';
import { seeded } from '../../support/random.js';
import { parseLines, test } from '../../support/sandbox.js';

const START = Date.UTC(2026, 0, 1);
const YEAR = 365 * 86_400;
const at = (seconds, more) => JSON.stringify({ time: new Date(START + seconds * 1000), ...more });
/** Each row as its window's start in seconds and its count. */
const brief = (rows) => rows.map(({ time, count }) => [(Date.parse(time) - START) / 1000, count]);

/** Live windows of a minute on a clock that the test moves. `wall` is the time of day at first, in seconds. */
function live({ wall = YEAR, ...options } = {}) {
  const [rows, said] = [[], []];
  const report = new Report('test', false, (line) => said.push(line));
  let now = 0;
  const settings = { window: parsePeriod('1m'), zone: Zone.utc, live: true, now: () => START + wall * 1000 + now };
  const stage = statsStage({ ...settings, ...options }, report);
  const collect = (batch) => {
    rows.push(...brief(parseLines(batch.bytes.toString())));
    return rows;
  };
  return {
    stage,
    said,
    report,
    push: (...times) => stage.push(Batch.of(times.map((time) => (typeof time === 'string' ? time : at(time))))),
    wait(seconds, busy = () => false) {
      for (const until = now + seconds * 1000; now < until; now += 200) collect(stage.tick({ now, busy }));
      return rows;
    },
    end: () => collect(stage.end({ keeps: () => false })),
  };
}

describe('live windows', () => {
  test('wait for stragglers, and report what comes too late', ({ expect }) => {
    const { push, wait, end, said, report } = live();
    push(10, 70, 20);
    expect(wait(2)).toEqual([]);
    push(59, 121);
    expect(wait(2)).toEqual([[0, 3]]);
    push(30);
    expect(end().join(' ')).toBe('0,3 60,1 120,1');
    expect([report.status, said.at(-1)]).toEqual([1, expect.stringContaining('left out 1 record that came too late')]);
  });

  test('close while the log is silent, but not before their time', ({ expect }) => {
    const current = live({ wall: 10, lateness: 0 });
    current.push(10);
    expect(current.wait(45)).toEqual([]);
    expect(current.wait(6)).toEqual([[0, 1]]);
    const old = live({ lateness: 0 });
    old.push(10);
    expect(old.wait(6)).toEqual([[0, 1]]);
  });

  test('close in a stream that never pauses', ({ expect }) => {
    const { push, wait } = live({ wall: 0, lateness: 1000 });
    for (let step = 0; step < 325; step++) {
      push(...Array(50).fill(step / 5));
      wait(0.2, () => true);
    }
    expect(wait(0)).toEqual([[0, 15_000]]);
  });

  test.for([1800, 40 * YEAR])('are not closed by a stray time %i s ahead', (stray, { expect }) => {
    const { push, wait, end } = live({ wall: 5, lateness: 0 });
    push(5, stray);
    expect(wait(10)).toEqual([]);
    push(15);
    expect(end()).toEqual([
      [0, 2],
      [stray, 1],
    ]);
  });

  test('stay open for a replay, for newest-first input and for a stream that is behind', ({ expect }) => {
    const seconds = Array.from({ length: 3000 }, (_, second) => second);
    const replay = live();
    for (let pass = 0; pass < 20; pass++) {
      replay.push(...seconds.map((second) => second + (pass % 10) * 3000));
      expect(replay.wait(0.2)).toEqual([]);
    }
    const backwards = live();
    backwards.push(...seconds.toReversed());
    expect(backwards.wait(200)).toEqual([]);
    const behind = live({ lateness: 0 });
    behind.push(at(1, { '@id': 'slow:0' }), at(500, { '@id': 'fast:0' }));
    expect(behind.wait(10, (stream) => stream === 'slow')).toEqual([]);
  });

  test('are all given, and only whole, wherever a restart falls', ({ expect }) => {
    for (let seed = 0; seed < 60; seed++) {
      const dice = seeded(seed);
      const log = Array.from({ length: 120 }, (_, offset) => {
        const second = 30 + offset * 7 - (dice.chance(0.2) ? dice.below(25) : 0);
        return { stream: dice.pick(['a', 'b']), offset, second };
      });
      const exact = live();
      exact.push(...log.map(({ second }) => second));
      const given = new Set();
      const saved = { a: 0, b: 0 };
      for (const until of [dice.below(60), 60 + dice.below(60), 120]) {
        const run = live({ lateness: 30_000 });
        for (const { stream, offset, second } of log.slice(0, until)) {
          if (offset < saved[stream]) continue;
          run.push(at(second, { '@id': `${stream}:${offset}` }));
          run.wait(0.4);
        }
        const held = heldOffsets(run.stage.holds().map(({ id }) => id));
        for (const stream of ['a', 'b']) saved[stream] = held.get(stream) ?? until;
        for (const row of until === 120 ? run.end() : run.wait(0)) given.add(row.join());
      }
      expect([...given], `seed ${seed}`).toEqual(exact.end().map((row) => row.join()));
      expect(Math.min(saved.a, saved.b)).toBeGreaterThan(0);
    }
  });
});

describe.concurrent('stats --window', () => {
  test('is exact and in order whatever the order of a file or a pipe', async ({ box, expect }) => {
    box.write('a.json', [at(4000), at(40 * YEAR), at(61), '{"no":"time"}', at(0), at(59.999)]);
    for (const script of ['logkit stats --window 1m a.json', 'cat a.json | logkit stats --window 1m']) {
      const { records, stderr, status } = await box.sh(script);
      expect([brief(records).join(' '), status]).toEqual([`0,2 60,1 3960,1 ${40 * YEAR},1`, 0]);
      expect(stderr).toContain('left out 1 record with no time');
    }
  });

  test.for([
    ['1d', '2026-03-28T23:00', '2026-03-29T22:00'],
    ['1w', '2026-03-22T23:00', '2026-03-29T22:00'],
    ['1mo', '2026-02-28T23:00'],
    ['1y', '2025-12-31T23:00'],
  ])('follows the calendar for %s, across summer time', async ([window, ...starts], { box, expect }) => {
    const records = ['2026-03-29 00:30:00', '2026-03-29 23:59:59', '2026-03-30 00:00:00'].map(
      (time) => `${time} INFO a`,
    );
    const result = await box.sh(`logkit stats --window ${window} --tz Europe/Berlin`, records);
    expect(result.records.map(({ time }) => time.slice(0, 16))).toEqual(starts);
  });

  test('passes windows down a live pipe, and loses none to a kill', async ({ box, expect }) => {
    const script = 'logkit tail --state s a.json | logkit stats --window 1m --lateness 0 | logkit to-file out';
    // The last window is the present one, so that it stays open however slowly this runs.
    const soon = Math.floor((Date.now() - START) / 60_000) * 60 + 600;
    box.write('a.json', [at(1), at(61), at(2)]);
    const first = box.start(script);
    await expect.poll(() => brief(parseLines(box.read('out')))[0]).toEqual([0, 2]);
    box.append('a.json', Array(5).fill(at(soon)));
    await expect.poll(() => brief(parseLines(box.read('out'))).length).toBe(2);
    await first.kill();
    box.append('a.json', [at(soon + 2)]);
    await box.sh(script.replace('tail', 'tail --once'));
    expect([...new Set(brief(parseLines(box.read('out'))).map(String))]).toEqual(['0,2', '60,1', `${soon},6`]);
  });
});
