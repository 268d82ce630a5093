import { cpSync, statSync } from 'node:fs';
import { unheard } from '../../../../src/base/report.ts';
import { restore } from '../../../../src/connectors/files/follow/generation.ts';
import { KnownFiles } from '../../../../src/connectors/files/follow/state/known-files.ts';
import { SavedState } from '../../../../src/connectors/files/follow/state/saved-state.ts';
import { seeded } from '../../../support/random.js';
import { ROOT, test } from '../../../support/sandbox.js';

const load = (path) => new SavedState(path, unheard()).load();
const essence = ({ tracks, homes, lostEarlier }) => JSON.stringify({ tracks, homes: new Map(homes).size, lostEarlier });

async function begun(box, count) {
  const knownFiles = new KnownFiles({});
  const add = (path) => {
    knownFiles.add(restore({ path, home: path, size: 1000, saved: 0 }));
    knownFiles.homes.set(path, { file: path });
  };
  for (let file = 0; file < count; file++) add(`/logs/${file}`);
  const state = new SavedState(box.path('s'), unheard());
  await state.open();
  await state.begin(knownFiles, () => {});
  return { knownFiles, state, add };
}

test('saving one position costs the same among thousands of files', async ({ box, expect }) => {
  const { knownFiles, state } = await begun(box, 5000);
  const [whole, [generation]] = [box.read('s'), knownFiles.generations];
  generation.saved = 7;
  state.save([generation]);
  expect([box.read('s') === whole, load(box.path('s')).tracks[0].saved]).toEqual([true, 7]);
  expect(statSync(box.path('s.journal')).size).toBeLessThan(500);
  await state.close();
  expect([box.read('s.journal'), load(box.path('s')).tracks[0].saved]).toEqual(['', 7]);
});

test('a journal that is cut or damaged anywhere gives a state that once was', async ({ box, expect }) => {
  const { below, pick } = seeded(1);
  const { knownFiles, state, add } = await begun(box, 30);
  const history = [essence(knownFiles.toState())];
  for (let step = 0; step < 60; step++) {
    const generation = pick([...knownFiles.generations]);
    const forget = () => {
      knownFiles.generations.delete(generation);
      knownFiles.homes.delete(generation.home);
      knownFiles.lostEarlier++;
      knownFiles.changed = true;
    };
    pick([() => add(`/new/${step}`), forget, () => generation.saved++, () => generation.saved++])();
    state.save([generation]);
    history.push(essence(knownFiles.toState()));
    expect(essence(load(box.path('s')))).toBe(history.at(-1));
  }
  const journal = box.read('s.journal');
  cpSync(box.path('s'), box.path('t'));
  for (let trial = 0; trial < 100; trial++) {
    const at = below(journal.length);
    box.write('t.journal', journal.slice(0, at) + pick(['', `9${journal.slice(at + 1)}`]));
    expect(history).toContain(essence(load(box.path('t'))));
  }
  await state.close();
  // The journal of another run says nothing of this state.
  const other = await begun(box, 1);
  await other.state.close();
  box.write('s.journal', journal);
  expect(load(box.path('s')).tracks).toMatchObject([{ saved: 0 }]);
});

test('a journal of version 1 opens', ({ expect }) => {
  expect(load(`${ROOT}/test/fixtures/tail-journal-v1/state`).tracks).toMatchObject([{ saved: 8 }]);
});
