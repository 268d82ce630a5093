// The route by which a log comes never changes the answer, and neither does skipping.
import { gzipSync } from 'node:zlib';
import { Zone } from '../../src/base/zone.ts';
import { fileSource } from '../../src/input/file-arguments.ts';
import { Selector } from '../../src/language/filter/selector.ts';
import { parseFilter } from '../../src/language/filter/syntax.ts';
import { quiet } from '../reading/formats/support.js';
import { filterOf, KINDS, logOf, START } from '../support/logs.js';
import { seeded } from '../support/random.js';
import { must, test } from '../support/sandbox.js';

const RUNS = Number(process.env.FUZZ ?? 1);
const runs = Array.from({ length: RUNS * KINDS.length }, (_, seed) => [KINDS[seed % KINDS.length], seed]);

const FIGURES = [
  '--by level,status --of took',
  '--by message --distinct status',
  '--by user --window 10m --of took',
  '--by logger,client --of time',
];
const ROUTES = [
  'logkit stats $FIGURES --where "$WHERE" < a.log',
  'cat a.log.gz | logkit stats $FIGURES --where "$WHERE"',
  'logkit parse a.log | logkit stats $FIGURES --where "$WHERE"',
  'logkit filter "$WHERE" a.log.gz | logkit stats $FIGURES',
  'logkit tail --once a.log | logkit merge-lines | logkit stats $FIGURES --where "$WHERE"',
  `logkit run "tail --once a.log | merge-lines | parse | stats $FIGURES --where '$WHERE'"`,
  'logkit to-store a.log && logkit query --oldest-first "$WHERE" | logkit stats $FIGURES',
];

test.concurrent.for(runs)(
  'every route gives one answer about a %s log, seed %i',
  async ([kind, seed], { box, expect }) => {
    const random = seeded(seed);
    box.write('a.log', logOf(kind, seed, 300));
    box.write('a.log.gz', gzipSync(box.read('a.log')));
    Object.assign(box.env, { FIGURES: random.pick(FIGURES), WHERE: `${filterOf(random)} or user=Bo` });
    const { records } = await must(box, 'logkit stats $FIGURES --where "$WHERE" a.log');
    expect(records.length).toBeGreaterThan(0);
    for (const route of ROUTES)
      expect((await must(box, route)).records, `${route}: ${box.env.FIGURES}, ${box.env.WHERE}`).toEqual(records);
  },
);

async function eventsOf(path, selection, skips) {
  const report = quiet();
  const selector = new Selector(selection, report);
  const found = [];
  let read = 0;
  const emit = async (batch) => {
    read += batch.count;
    selector.eachMatch(batch, (event) => found.push(String(event.record)));
  };
  const options = { report, events: true, zone: selection.zone, ...skips(selector) };
  await fileSource([path], options).run(emit, new AbortController().signal);
  return { found, read };
}

test.for(runs)('skipping loses nothing of a %s log, seed %i', async ([kind, seed], { box, expect }) => {
  const random = seeded(seed);
  const path = box.path('a.log');
  box.write('a.log', logOf(kind, seed, 1500));
  for (let round = 0; round < 12; round++) {
    const filter = filterOf(random);
    const selection = { expression: parseFilter(filter), zone: Zone.utc };
    const plain = await eventsOf(path, selection, () => ({}));
    const skipping = await eventsOf(path, selection, ({ prefilter }) => ({ prefilter, chunkSize: 2000 }));
    expect(skipping.found, filter).toEqual(plain.found);
  }

  box.write('a.log', logOf(kind, seed, 45_000));
  const since = START + random.below(300_000_000);
  const range = { since, until: since + 3_600_000 };
  const selection = { expression: parseFilter(filterOf(random)), range, zone: Zone.utc };
  const plain = await eventsOf(path, selection, () => ({}));
  const sought = await eventsOf(path, selection, ({ prefilter }) => ({ prefilter, range, seekFrom: 0 }));
  expect(sought.found).toEqual(plain.found);
  // A table is read whole, for its header.
  expect(sought.read < plain.read / 2).toBe(kind !== 'csv');
});
