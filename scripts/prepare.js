// Builds after `npm install`, and before `npm pack`.
import { execFileSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, readdirSync, realpathSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';

// Under `npm install -g git+…`, npm prepares its temporary clone with the same --global. That puts a link to the
// clone in place of the package being unpacked, and leaves out the tools that build it. Both are put right.
// Files of libraries being unpacked there meanwhile would be lost, so package.json bundles its dependencies: npm
// then unpacks nothing else until this package is done.
const { _PACOTE_NO_PREPARE_: isClone, npm_config_global_prefix: prefix = '' } = process.env;
const place = join(prefix, 'lib', 'node_modules', 'logkit');
if (isClone && existsSync(place) && lstatSync(place).isSymbolicLink() && realpathSync(place) === realpathSync('.')) {
  rmSync(place);
  const folder = dirname(place);
  const displaced = readdirSync(folder).find((name) => name.startsWith('.logkit-'));
  if (displaced) renameSync(join(folder, displaced), place);
  else mkdirSync(place);
}
if (!existsSync('node_modules/esbuild')) {
  const local = ['--global=false', '--location=project', '--prefix', '.'];
  execFileSync('npm', ['ci', ...local, '--include=dev', '--ignore-scripts', '--no-audit'], { stdio: ['ignore', 2, 2] });
}
await import('./build.js');
