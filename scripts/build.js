// Bundles src/ into dist/ and writes man/ from the commands' declarations.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { buildKernels } from './build-kernels.js';
import { buildCaches, buildPrograms } from './build-programs.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const manifest = readFileSync('package.json', 'utf8');
const { dependencies, optionalDependencies } = JSON.parse(manifest);
/** Small libraries that most runs need. Finding and loading them apart would cost more than all of logkit. */
const BUNDLED = ['chalk', 'commander', 'fastest-levenshtein', 'picomatch', 'split2'];

// One CommonJS file starts faster than a tree of modules. A dynamic import() in it still runs its module,
// and loads that module's dependencies, only when reached.
const common = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  external: Object.keys({ ...dependencies, ...optionalDependencies }).filter((name) => !BUNDLED.includes(name)),
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  define: { 'import.meta.url': 'bundleUrl' },
  banner: { js: "'use strict';const bundleUrl = require('node:url').pathToFileURL(__filename).href;" },
  logLevel: 'warning',
};

const workers = readdirSync('src', { recursive: true })
  .filter((path) => path.endsWith('.worker.ts'))
  .map((path) => ({ in: `src/${path}`, out: basename(path, '.ts') }));

// The page carries its libraries with it, so it fetches nothing and they need not be installed.
const page = {
  entryPoints: ['main.tsx', 'style.css', 'index.html', 'icon.svg'].map((file) => `src/web/${file}`),
  loader: { '.html': 'copy', '.svg': 'copy' },
  bundle: true,
  splitting: true,
  minify: true,
  format: 'esm',
  target: ['chrome111', 'firefox115', 'safari16.4'],
  outdir: 'dist/web',
  chunkNames: '[name]',
  logLevel: 'warning',
};

await import('./compile-formats.js');
await Promise.all([buildKernels(), buildPrograms(common), build({ ...common, entryPoints: workers }), build(page)]);

const commands = readdirSync('src/commands').map((file) => basename(file, '.ts'));
writeFileSync('dist/commands.json', JSON.stringify(commands));

await buildCaches();

await build({ ...common, entryPoints: ['src/cli/manual/man.ts'] });
mkdirSync('man', { recursive: true });
await createRequire(import.meta.url)('../dist/man.cjs').writeManPages('man');
rmSync('dist/man.cjs');

// npm installs only the pages that package.json lists one by one.
const man = readdirSync('man').map((page) => `man/${page}`);
const listed = `${JSON.stringify({ ...JSON.parse(manifest), man }, null, 2)}\n`;
if (listed !== manifest) writeFileSync('package.json', listed);
