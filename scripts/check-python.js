// Lints the Spark job, and checks its layout and types. With --write it mends what it can.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { pyspark } from './services/spark.js';
import { CACHE } from './services/toolbox.js';
import { venv } from './venv.js';

const [RUFF, MYPY] = ['0.17.8', '2.5.0'];
const tools = venv(`ruff-${RUFF}-mypy-${MYPY}`, [`ruff==${RUFF}`, `mypy==${MYPY}`]);
const write = process.argv.includes('--write');
const checks = [
  ['ruff', 'format', '--no-cache', ...(write ? [] : ['--diff'])],
  ['ruff', 'check', '--no-cache', ...(write ? ['--fix'] : [])],
  ['mypy', '--python-executable', join(pyspark(), 'python'), '--cache-dir', join(CACHE, 'mypy'), '.'],
];
const cwd = fileURLToPath(new URL('../src/store/spark/job', import.meta.url));
const failed = checks.filter(
  ([tool, ...args]) => spawnSync(join(tools, tool), args, { cwd, stdio: 'inherit' }).status !== 0,
);
process.exitCode = failed.length > 0 ? 1 : 0;
