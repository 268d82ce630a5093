// How often `explain` finds a planted cause, how often it reports one where there is none, and its time beside `stats`.
import { appendFileSync, writeFileSync } from 'node:fs';
import { inScratch, race, timePipeline } from '../support/measure.js';
import { CAUSES, FORMS, plantedLog } from '../support/planted.js';

const BATCH = 1000;
const EXPLAIN = "logkit explain 'status>=500' log";

function write(cwd, log, events) {
  writeFileSync(`${cwd}/log`, '');
  for (let made = 0; made < events; made += BATCH) appendFileSync(`${cwd}/log`, log.lines(BATCH));
}

/** The seeds go through each kind of cause, each form of log and both strengths. An access log has no messages. */
function caseOf(seed, planted) {
  const cause = planted ? CAUSES[seed % CAUSES.length] : undefined;
  const form = FORMS[seed % FORMS.length];
  return { cause, seed, form: cause === 'message' && form === 'access' ? 'text' : form, weak: seed % 8 >= 4 };
}

export function accuracy({ from = 0, seeds, events, planted }) {
  return inScratch(async (cwd) => {
    let right = 0;
    for (let seed = from; seed < from + seeds; seed++) {
      const log = plantedLog(caseOf(seed, planted));
      write(cwd, log, events);
      const [first] = (await timePipeline([`${EXPLAIN} 2> /dev/null`], { cwd })).stdout.split('\n');
      if (planted ? first !== '' && log.finds(JSON.parse(first)) : first === '') right++;
      else console.log(`${JSON.stringify(caseOf(seed, planted))}: ${log.truth}, but ${first || 'no row'}`);
    }
    const outcome = planted ? 'a planted cause, explain ranks it first' : 'no cause, explain reports nothing';
    console.log(`Of ${seeds} logs of ${events} events with ${outcome} in ${right}.`);
  });
}

export function speed({ events, runs, form }) {
  return inScratch((cwd) => {
    write(cwd, plantedLog({ cause: 'pair', seed: 1, form }), events);
    const timed = (line) => () => timePipeline([line], { cwd });
    const contenders = { 'stats --by': timed('logkit stats --by zone log'), explain: timed(EXPLAIN) };
    return race(`Explaining ${events} events of ${form}`, contenders, runs);
  });
}

export default async function suite({ events, runs, quick }) {
  const size = quick
    ? { seeds: 8, events: 100_000, runs: 1 }
    : { seeds: 100, events: Math.min(events, 1_000_000), runs };
  for (const form of FORMS) await speed({ ...size, form });
  await accuracy({ ...size, planted: true });
  await accuracy({ ...size, from: size.seeds, planted: false });
}
