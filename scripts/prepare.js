// Builds after `npm install`, and before `npm pack`.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// Under `npm install -g`, npm prepares a clone with the same --global, and so leaves out the tools that build it.
if (!existsSync(new URL('../node_modules/esbuild', import.meta.url))) {
  const local = ['--global=false', '--location=project', '--prefix', '.'];
  execFileSync('npm', ['ci', ...local, '--include=dev', '--ignore-scripts', '--no-audit'], { stdio: ['ignore', 2, 2] });
}
await import('./build.js');
