// Random writes, rotations and restarts against the real tail and the real disk. The model is the list of lines.
import * as fs from 'node:fs';
import { gzipSync } from 'node:zlib';
import { Report } from '../../../../src/base/report.ts';
import { openTail, TAIL_DEFAULTS } from '../../../../src/connectors/files/follow/tail.ts';
import { runPipeline } from '../../../../src/delivery/runner.ts';
import { seeded } from '../../../support/random.js';
import { messagesOf, numbered, sleep, test } from '../../../support/sandbox.js';

test.concurrent.for(Array.from({ length: 30 }, (_, seed) => seed))(
  'tail delivers every line whole, seed %i',
  async (seed, { box, expect }) => {
    const { below, pick, chance } = seeded(seed);
    const [written, delivered, said] = [[], [], []];
    const banner = pick([[], numbered(1, 2, 'banner'), numbered(1, 600, 'banner')]);
    const wanted = { folder: box.folder, globs: [pick(['a.log', 'a.log*'])], regexes: [], excludes: [] };
    const kills = seed % 2 === 1;
    let generations = 0;
    let rest = '';
    let run;

    const start = async (once) => {
      const report = new Report('tail', false, (line) => said.push(line));
      const options = {
        ...TAIL_DEFAULTS,
        wanted,
        once,
        state: box.path('s'),
        timing: { doubt: 30, quiet: 150, settle: 0 },
      };
      const state = { stop: new AbortController(), dead: false };
      let unflushed = [];
      const sink = {
        write: (batch) => void unflushed.push(...messagesOf(batch.bytes.toString())),
        async flush() {
          if (state.dead) throw new Error('killed');
          delivered.push(...unflushed);
          unflushed = [];
        },
      };
      const ended = runPipeline(
        { input: await openTail(options, report), stages: [], sink },
        { report, stop: state.stop.signal },
      );
      run = Object.assign(state, {
        ended: ended.catch((error) => error.message === 'killed' || Promise.reject(error)),
      });
    };
    const stop = async (dead) => {
      run.dead = dead;
      run.stop.abort();
      await run.ended;
      run = undefined;
    };
    const write = () => {
      const lines = numbered(written.length, written.length + pick([0, 2, 30, 900]));
      const text = `${rest + lines.join('\n')}\n`;
      const cut = text.length - (chance(0.3) ? 1 + below(4) : 0);
      written.push(...lines);
      box.append('a.log', text.slice(0, cut));
      rest = text.slice(cut);
    };
    const rotate = (move) => async () => {
      box.append('a.log', rest);
      rest = '';
      move(box.path('a.log'), box.path(`a.log.${++generations}`));
      // Generations are told apart by the time of their last write, which has a coarse clock.
      await sleep(12);
      box.append('a.log', banner);
      write();
    };
    const ACTIONS = [
      write,
      write,
      () => sleep(below(60)),
      rotate(fs.renameSync),
      rotate((from, to) => {
        fs.copyFileSync(from, to);
        fs.truncateSync(from);
      }),
      () => {
        const path = box.path(`a.log.${1 + below(generations)}`);
        if (!fs.existsSync(path)) return;
        const { atimeMs, mtimeMs } = fs.statSync(path);
        fs.writeFileSync(`${path}.gz`, gzipSync(fs.readFileSync(path)));
        fs.utimesSync(`${path}.gz`, atimeMs / 1000, mtimeMs / 1000);
        fs.rmSync(path);
      },
      () => (run ? stop(kills && chance(0.7)) : start(false)),
    ];

    box.write('a.log', banner);
    await start(true);
    await run.ended;
    await sleep(12);
    await start(false);
    for (let step = 0; step < 50; step++) await pick(ACTIONS)();
    box.append('a.log', rest);
    if (run) await stop(false);
    await start(true);
    await run.ended;

    const lines = delivered.filter((line) => !line.startsWith('banner '));
    expect(said).toEqual([]);
    expect(new Set(lines).size).toBe(written.length);
    expect((kills ? [...new Set(lines)] : lines).sort()).toEqual(written.sort());
  },
);
