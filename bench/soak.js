// Runs real processes through faults and audits every event: `npm run soak -- [NAME...] [--kills N] [--minutes N]`.
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { inScratch } from './support/measure.js';

const SOAKS = ['kills', 'outage', 'relays'];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { kills: { type: 'string', default: '200' }, minutes: { type: 'string', default: '5' } },
});
if (positionals.some((name) => !SOAKS.includes(name))) {
  console.error(`the soaks are: ${SOAKS.join(', ')}`);
  process.exit(2);
}

await import('../scripts/build.js');
for (const name of positionals.length > 0 ? positionals : SOAKS) {
  const { default: soak } = await import(`./soak/${name}.js`);
  await inScratch(async (folder) => {
    if (await soak(folder, { kills: Number(values.kills), minutes: Number(values.minutes) })) return;
    console.log(
      `FAILED. The pipelines said:\n${[...new Set(readFileSync(`${folder}/stderr.txt`, 'utf8').split('\n'))].slice(0, 50).join('\n')}`,
    );
    process.exitCode = 1;
  });
}
