// Keeps imports flowing one way, in the order of the table in docs/code.md.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const layers = [...readFileSync('docs/code.md', 'utf8').matchAll(/^\| `(\w+)` \|/gm)].map(([, folder]) => folder);
const layerOf = (path) => layers.indexOf(path.split('/')[0]);
const faults = [];

for (const path of readdirSync('src', { recursive: true }).filter((name) => /\.tsx?$/.test(name))) {
  if (layerOf(path) < 0) faults.push(`src/${path}: its folder is not in the map in docs/code.md`);
  for (const [, target] of readFileSync(join('src', path), 'utf8').matchAll(/(?:from |import\()'(\.[^']+)'/g)) {
    const imported = join(dirname(path), target);
    if (layerOf(imported) > layerOf(path) || imported.startsWith('commands/'))
      faults.push(`src/${path} may not import ${imported}`);
  }
}

for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
