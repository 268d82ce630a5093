// The embedded store in this process, against a plain list, with merges at the worst moments.
import { readdirSync } from 'node:fs';
import { extname } from 'node:path';
import { Report } from '../../src/base/report.ts';
import { Zone } from '../../src/base/zone.ts';
import { MISS, Selector } from '../../src/language/filter/selector.ts';
import { parseFilter } from '../../src/language/filter/syntax.ts';
import { Batch } from '../../src/records/batch.ts';
import { nextMerge } from '../../src/store/embedded/compaction/plan.ts';
import { openStore } from '../../src/store/open.ts';
import { follow } from '../../src/store/search/follow.ts';
import { count, countBySteps, search } from '../../src/store/search/search.ts';
import { StoreSink } from '../../src/store/sink.ts';
import { seeded } from '../support/random.js';
import { test } from '../support/sandbox.js';
import { event, MINUTE, randomFilter, randomRecords, START } from './suite.js';

const linesIn = ({ batch }) => batch.bytes.toString().split('\n').slice(0, -1);

async function opened(box, onTestFinished) {
  const report = new Report('test', false, () => {});
  const store = await openStore(box.path('store'), report);
  const sink = new StoreSink(store, { source: 'app', zone: Zone.utc }, report);
  onTestFinished(() => sink.close());
  const add = async (lines) => {
    await sink.write(Batch.of(lines));
    await sink.flush();
  };
  const ask = async (query, between = () => {}) => {
    const lines = [];
    for await (const found of search(store, query, report)) {
      lines.push(...linesIn(found));
      await between();
    }
    return lines;
  };
  return { store, report, add, ask };
}

test('narrowing a search changes no answer', async ({ box, expect, onTestFinished }) => {
  const { store, report, add, ask } = await opened(box, onTestFinished);
  const random = seeded(1);
  const lines = randomRecords(random, 900);
  await add(lines);
  await store.compact('app');
  for (let run = 0; run < 60; run++) {
    const filter = randomFilter(random, run % 3);
    const query = { expression: parseFilter(filter), ignoreCase: random.chance(0.3), zone: Zone.utc };
    const verdicts = new Selector(query, report).judge(Batch.of(lines));
    expect((await ask(query)).sort(), filter).toEqual(lines.filter((_, at) => verdicts[at] !== MISS).sort());
  }
});

test('any range, in either order, while files are merged away', async ({ box, expect, onTestFinished }) => {
  const { store, report, add, ask } = await opened(box, onTestFinished);
  const { below, pick, chance } = seeded(2);
  const model = new Map();
  // The padding makes several row groups of one hour, and one time is shared by more rows than a group has.
  const timeOf = (number) => START + (number % 3 === 0 ? 1000 : ((number * 7919) % 4000) * 1000);
  const addSome = (size) => {
    const numbers = Array.from({ length: size }, () => below(16_000));
    const lines = numbers.map((number) =>
      event(timeOf(number), `${number % 4001 === 7 ? 'rare' : 'usual'} ${'.'.repeat(3800)}`, {
        '@id': `0123456789abcdef:${number}`,
      }),
    );
    for (const [at, number] of numbers.entries()) model.set(number, lines[at]);
    return add(lines);
  };
  await addSome(14_000);
  await store.compact('app');
  for (let run = 0; run < 10; run++) {
    await addSome(300);
    const since = START + pick([0, 1000, below(4000) * 1000]);
    const range = { since, until: since + pick([1, 5 * MINUTE, 70 * MINUTE, 70 * MINUTE]) };
    const [order, word] = [run % 2 ? 'newest' : 'oldest', chance(0.3) ? 'rare' : undefined];
    const numbers = [...model.keys()]
      .filter((number) => timeOf(number) >= range.since && timeOf(number) < range.until)
      .sort((a, b) => timeOf(a) - timeOf(b) || a - b);
    const steps = new Map();
    for (const number of numbers) {
      const start = timeOf(number) - (timeOf(number) % MINUTE);
      steps.set(start, (steps.get(start) ?? 0) + 1);
    }
    expect(await countBySteps(store, { range }, MINUTE, report)).toEqual(steps);
    let merges = run % 3 === 0 ? 1 : 0;
    const lines = await ask(
      { range, order, expression: word && parseFilter(word) },
      () => merges-- > 0 && store.compact('app'),
    );
    const wanted = numbers.filter((number) => !word || model.get(number).includes(word));
    expect(lines.map((line) => Number(/:(\d+)"}$/.exec(line)[1]))).toEqual(
      order === 'oldest' ? wanted : wanted.reverse(),
    );
  }
  await store.compact('app');
  expect(await count(store, {}, report)).toBe(model.size);
  expect(readdirSync(box.path('store/app/2026-01-01T00')).map((name) => extname(name))).toEqual([
    '.parquet',
    '.words1',
  ]);
});

test('a quiet source with many small partitions', async ({ box, expect, onTestFinished }) => {
  const { store, report, add, ask } = await opened(box, onTestFinished);
  const lines = Array.from({ length: 60 }, (_, at) =>
    event(START + at * 20 * MINUTE, at % 17 === 5 ? 'rare' : 'usual'),
  );
  await add(lines.slice(0, 50));
  await store.compact('app');
  await add(lines.slice(35));
  expect(await ask({ expression: parseFilter('rare') })).toEqual(
    lines.filter((line) => line.includes('rare')).reverse(),
  );
  expect([...(await countBySteps(store, {}, 20 * MINUTE, report)).values()]).toEqual(lines.map(() => 1));
  expect([...(await countBySteps(store, {}, 60 * MINUTE, report)).values()]).toEqual(Array(20).fill(3));
});

test('a follower gets late events, even those merged before it looked', async ({ box, expect, onTestFinished }) => {
  const { store, report, add } = await opened(box, onTestFinished);
  await add([event(START + MINUTE, 'unshown'), event(START + 2 * MINUTE, 'past')]);
  const stop = new AbortController();
  const followed = follow(store, { limit: 1 }, report, stop.signal);
  expect(linesIn((await followed.next()).value)).toEqual([event(START + 2 * MINUTE, 'past')]);
  await add([event(START, 'late')]);
  await store.compact('app');
  expect(linesIn((await followed.next()).value)).toEqual([event(START, 'late')]);
  stop.abort(new Error('enough'));
  await expect(followed.next()).rejects.toThrow('enough');
});

test('a busy hour is rewritten only a few times, and ends as one table', ({ expect }) => {
  const partition = { start: START };
  let files = [];
  let written = 0;
  const pass = (now) => {
    const chosen = nextMerge(partition, files, 'running', now);
    if (chosen.length === 0) return;
    const raw = chosen.reduce((sum, file) => sum + file.raw, 0);
    files = [...files.filter((file) => !chosen.includes(file)), { kind: 'table', raw, arrival: chosen[0].arrival }];
    written += raw;
  };
  for (let now = START; now < START + 60 * MINUTE; now += 200) {
    files.push({ kind: 'segment', raw: 10_000, arrival: `${now}000000` });
    pass(now);
    expect(files.length).toBeLessThan(140);
  }
  pass(START + 70 * MINUTE);
  expect(files).toMatchObject([{ raw: 180e6 }]);
  expect(written / 180e6).toBeLessThan(9);
});
