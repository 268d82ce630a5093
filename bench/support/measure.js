// What every benchmark needs: its logs, a way to time a shell line, and a table of medians beside a peer.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CACHE, program } from '../../scripts/services/toolbox.js';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
/** Extra certificates serve no benchmark, and with any, Node takes twice as long to start. */
export const ENV = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, PATH: `${join(ROOT, 'bin')}:${process.env.PATH}` };

/** The folder of `make-logs.mjs KIND` with so many events, made once and kept in the cache. */
export function logs(kind, events, files = 4) {
  const folder = join(CACHE, 'bench', `${kind}-${events}-${files}`);
  if (!existsSync(folder)) {
    mkdirSync(join(CACHE, 'bench'), { recursive: true });
    const work = mkdtempSync(`${folder}.part-`);
    execFileSync(process.execPath, [
      join(ROOT, 'bench/make-logs.mjs'),
      kind,
      work,
      '--events',
      events,
      '--files',
      files,
    ]);
    renameSync(work, folder);
  }
  return folder;
}

/** Gives `work` an empty folder, and removes it afterwards. */
export async function inScratch(work) {
  const folder = mkdtempSync(join(tmpdir(), 'logkit-bench-'));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/**
 * Runs commands as a shell pipeline, in a scratch folder unless `cwd` is given. Returns seconds of `wall` and `cpu`,
 * the peak MB of each command in `memory`, and `stdout`.
 */
export function timePipeline(commands, { cwd } = {}) {
  const time = program('time', { conda: 'time', debian: 'time' });
  return inScratch(async (folder) => {
    const line = commands.map((command, at) => `${time} -o ${folder}/time${at} -f '%U %S %M' ${command}`).join(' | ');
    const startedAt = performance.now();
    const child = spawn('bash', ['-o', 'pipefail', '-c', line], {
      cwd: cwd ?? folder,
      env: ENV,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const [stdout, [status]] = await Promise.all([child.stdout.toArray(), once(child, 'close')]);
    const wall = (performance.now() - startedAt) / 1000;
    if (status !== 0) throw new Error(`exit status ${status} from: ${commands.join(' | ')}`);
    const usage = commands.map((_, at) => readFileSync(`${folder}/time${at}`, 'utf8').split(' ').map(Number));
    const cpu = usage.reduce((sum, [user, system]) => sum + user + system, 0);
    return { wall, cpu, memory: usage.map((figures) => figures[2] / 1024), stdout: Buffer.concat(stdout).toString() };
  });
}

/** Seconds of CPU and peak MB of a running process. */
export function usageOf(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  const megabytes = (name) => Number(new RegExp(`${name}:\\s+(\\d+)`).exec(status)[1]) / 1024;
  return { cpu: (Number(fields[11]) + Number(fields[12])) / 100, peak: megabytes('VmHWM'), now: megabytes('VmRSS') };
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Runs the contenders in turn, `runs` times, and prints their medians with each one's speed over the first's. */
export async function race(title, contenders, runs) {
  const results = Object.keys(contenders).map((name) => ({ name, all: [] }));
  for (let run = 0; run < runs; run++) for (const { name, all } of results) all.push(await contenders[name]());
  const medians = results.map(({ name, all }) => ({
    name,
    wall: median(all.map(({ wall }) => wall)),
    cpu: median(all.map(({ cpu }) => cpu)),
    memory: all[0].memory.map((_, at) => median(all.map(({ memory }) => memory[at]))),
  }));
  console.log(`\n${title}\n\n| | wall s | CPU s | peak MB | speed |\n|---|---|---|---|---|`);
  for (const { name, wall, cpu, memory } of medians) {
    const megabytes = memory.map(Math.round).join(' + ');
    console.log(
      `| ${name} | ${wall.toFixed(2)} | ${cpu.toFixed(2)} | ${megabytes} | ${(medians[0].wall / wall).toFixed(2)} |`,
    );
  }
  return Object.fromEntries(medians.map((result) => [result.name, result]));
}
