// How often `explain` finds a planted cause, how often it reports one where there is none, and its time beside `stats`.
import { appendFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { inScratch, ROOT, race, timePipeline } from '../support/measure.js';
import { CAUSES, plantedLog } from '../support/planted.js';

const BATCH = 1000;

/** The stage is fed in this process, which spares writing two hundred large files. */
async function loadStage(folder) {
  const contents = `export { explainStage } from './questions/explain/stage.ts';
    export { parseFilter } from './language/filter/syntax.ts';
    export { unheard } from './base/report.ts';
    export { Batch } from './records/batch.ts';`;
  const outfile = `${folder}/stage.mjs`;
  await build({
    stdin: { contents, resolveDir: `${ROOT}/src` },
    bundle: true,
    platform: 'node',
    format: 'esm',
    outfile,
  });
  return import(pathToFileURL(outfile));
}

export async function accuracy({ seeds, events }) {
  const { explainStage, parseFilter, unheard, Batch } = await inScratch(loadStage);
  const isRight = (cause, seed) => {
    const log = plantedLog(cause, seed);
    const stage = explainStage({ expression: parseFilter('status>=500') }, unheard());
    for (let made = 0; made < events; made += BATCH) stage.push(new Batch(Buffer.from(log.lines(BATCH))));
    const [first] = stage.end().bytes.toString().split('\n');
    const right = cause ? first !== '' && log.finds(JSON.parse(first)) : first === '';
    if (!right) console.log(`seed ${seed}, ${cause ?? 'no cause'}: ${first || 'no row'}`);
    return right;
  };
  const all = Array.from({ length: seeds }, (_, seed) => seed);
  const found = all.filter((seed) => isRight(CAUSES[seed % CAUSES.length], seed)).length;
  const quiet = all.filter((seed) => isRight(undefined, seeds + seed)).length;
  console.log(`\nOf ${seeds} logs of ${events} events, explain ranks the planted cause first in ${found}.`);
  console.log(`Of ${seeds} with no cause, it reports nothing in ${quiet}.`);
}

export function speed({ events, runs }) {
  return inScratch((cwd) => {
    const log = plantedLog('pair', 1);
    for (let made = 0; made < events; made += BATCH) appendFileSync(`${cwd}/log.json`, log.lines(BATCH));
    const timed = (line) => () => timePipeline([`logkit ${line} log.json`], { cwd });
    const contenders = { 'stats --by': timed('stats --by f5'), explain: timed("explain 'status>=500'") };
    return race(`Explaining ${events} events of 24 fields`, contenders, runs);
  });
}

export default async function suite({ runs, quick }) {
  await speed(quick ? { events: 100_000, runs: 1 } : { events: 1_000_000, runs });
  await accuracy(quick ? { seeds: 8, events: 50_000 } : { seeds: 100, events: 1_000_000 });
}
