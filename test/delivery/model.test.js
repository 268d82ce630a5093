// The real runner and stages between a model source and sink, with marks, timeouts, kills and stops at random.
import { afterEach, expect, test, vi } from 'vitest';
import { Report } from '../../src/base/report.ts';
import { runPipeline } from '../../src/delivery/runner.ts';
import { Selector } from '../../src/language/filter/selector.ts';
import { parseFilter } from '../../src/language/filter/syntax.ts';
import { mergeStages } from '../../src/reading/events/stages.ts';
import { Batch } from '../../src/records/batch.ts';
import { heldOffsets } from '../../src/records/id.ts';
import { constantsStage } from '../../src/transforms/constants.ts';
import { FilterStage } from '../../src/transforms/filter.ts';
import { seeded } from '../support/random.js';
import { messagesOf } from '../support/sandbox.js';

afterEach(() => vi.useRealTimers());

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const NEVER = new Promise(() => {});

/** Streams of lines and the offsets saved for them. One that cannot seek has a single stream, as a topic has. */
function modelSource(dice, streams, saved, seeks, life) {
  const read = { ...saved };
  const unread = () => Object.keys(streams).filter((name) => read[name] < streams[name].length);
  return {
    async run(emit, stop) {
      while (!stop.aborted && unread().length > 0) {
        const name = dice.pick(unread());
        const lines = streams[name].slice(read[name], read[name] + 1 + dice.below(5));
        await emit(
          Batch.of(lines.map((message) => JSON.stringify({ message, file: name, '@id': `${name}:${read[name]++}` }))),
        );
        await pause(dice.pick([0, 0, 150, 450, 5000]));
        if (life.dead) await NEVER;
      }
    },
    progress: {
      seeks,
      unsaved: () => Object.keys(streams).some((name) => saved[name] < read[name]),
      checkpoint: () => ({ position: { ...read }, behind: unread() }),
      async save(position, holds) {
        await pause(dice.below(100));
        const held = heldOffsets(holds);
        if (!life.dead)
          for (const name in position)
            saved[name] = Math.min(position[name], held.get(name) ?? Number.POSITIVE_INFINITY);
      },
    },
  };
}

/** A kill keeps some of what was written and not yet flushed, as a broker or a page cache may. */
function modelSink(dice, delivered, life) {
  const pending = [];
  life.kill = () => {
    life.dead = true;
    delivered.push(...pending.splice(0).filter(() => dice.chance(0.5)));
  };
  return {
    async write(batch) {
      pending.push(...messagesOf(String(batch.bytes)));
      await pause(dice.pick([0, 0, 0, 300]));
    },
    async flush() {
      const { length } = pending;
      await pause(dice.pick([0, 50, 700]));
      if (life.dead) await NEVER;
      delivered.push(...pending.splice(0, length));
    },
  };
}

test.for(Array.from({ length: 150 }, (_, seed) => seed))('no event is lost or split, seed %i', async (seed) => {
  vi.useFakeTimers();
  const dice = seeded(seed);
  const [seeks, kills, filters] = [dice.chance(0.7), dice.chance(0.6), dice.chance(0.5)];
  const events = [];
  const streams = {};
  for (const name of seeks ? ['a', 'b', 'c'] : ['a']) {
    const own = dice.times(25, (n) => [
      `1 ${name}${n} ${dice.pick(['keep', 'noise'])}`,
      ...dice.times(dice.pick([0, 0, 9]), (at) => ` at ${at}`),
    ]);
    streams[name] = own.flat();
    events.push(...own.map((lines) => lines.join('\n')));
  }
  const saved = Object.fromEntries(Object.keys(streams).map((name) => [name, 0]));
  const delivered = [];

  for (let complete = false; !complete; ) {
    const report = new Report('model', false, () => {});
    const life = {};
    const stop = new AbortController();
    const stages = [
      ...(dice.chance(0.3) ? [constantsStage([['ip', '"x"']], false)] : []),
      ...mergeStages({ pattern: /^\d/ }, report),
      ...(filters ? [new FilterStage(new Selector({ expression: parseFilter('keep') }, report), {}, report)] : []),
      ...(dice.chance(0.3) ? mergeStages({ pattern: /^\d/ }, report) : []),
    ];
    const pipeline = {
      input: modelSource(dice, streams, saved, seeks, life),
      stages,
      sink: modelSink(dice, delivered, life),
    };
    let ended = false;
    const running = runPipeline(pipeline, { report, stop: stop.signal }).finally(() => {
      ended = true;
    });
    await vi.advanceTimersByTimeAsync(dice.below(20_000));
    complete = ended;
    if (kills && dice.chance(0.7)) life.kill();
    else {
      stop.abort();
      await vi.advanceTimersByTimeAsync(10_000);
      await running;
    }
    vi.clearAllTimers();
  }

  const expected = events.filter((event) => !filters || event.includes('keep')).sort();
  expect([...new Set(delivered)].sort()).toEqual(expected);
  if (seeks && !kills) expect(delivered).toHaveLength(expected.length);
});
