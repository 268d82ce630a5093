// Python packages from PyPI, each set in a virtual environment of its own in the cache.
import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE, program } from './services/toolbox.js';

/** Installs the requirements, once, and returns the folder of their programs. */
export function venv(name, requirements) {
  const folder = join(CACHE, name);
  // An environment cannot be moved into place, so a file says that it is whole.
  const whole = join(folder, 'installed');
  if (!existsSync(whole)) {
    console.error(`fetching ${name} into ${folder}`);
    const run = (command, ...args) => execFileSync(command, args, { stdio: ['ignore', 2, 2] });
    run(program('python3', { debian: 'python3 python3-venv' }), '-m', 'venv', folder);
    run(join(folder, 'bin/pip'), 'install', '-q', '--disable-pip-version-check', '--no-compile', ...requirements);
    writeFileSync(whole, requirements.join('\n'));
  }
  return join(folder, 'bin');
}
