// Runs real processes through faults and audits every event: `npm run soak -- [NAME...] [OPTIONS]`.
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { inScratch } from './support/measure.js';

const SOAKS = ['kills', 'outage', 'relays'];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    brokers: { type: 'string', default: '3' },
    kills: { type: 'string', default: '200' },
    minutes: { type: 'string', default: '5' },
  },
});
if (positionals.some((name) => !SOAKS.includes(name))) {
  console.error(`the soaks are: ${SOAKS.join(', ')}`);
  process.exit(2);
}

const numbers = Object.fromEntries(Object.entries(values).map(([name, text]) => [name, Number(text)]));

await import('../scripts/build.js');
for (const name of positionals.length > 0 ? positionals : SOAKS) {
  const { default: soak } = await import(`./soak/${name}.js`);
  await inScratch(async (folder) => {
    if (await soak(folder, numbers)) return;
    console.log(
      `FAILED. The pipelines said:\n${[...new Set(readFileSync(`${folder}/stderr.txt`, 'utf8').split('\n'))].slice(0, 50).join('\n')}`,
    );
    process.exitCode = 1;
  });
}
