// Runs the benchmarks in suites/: `npm run bench -- [SUITE...] [--runs N] [--events N] [--quick]`.
import { readdirSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: 'string', default: '5' },
    events: { type: 'string', default: '2000000' },
    quick: { type: 'boolean' },
  },
});
const suites = readdirSync(new URL('suites', import.meta.url)).map((file) => file.replace(/\.js$/, ''));
if (positionals.some((name) => !suites.includes(name))) {
  console.error(`the suites are: ${suites.join(', ')}`);
  process.exit(2);
}

await import('../scripts/build.js');
console.log(
  `${cpus().length} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`,
);
for (const name of positionals.length > 0 ? positionals : suites) {
  const { default: suite } = await import(`./suites/${name}.js`);
  await suite({ runs: Number(values.runs), events: Number(values.events), quick: values.quick });
}
