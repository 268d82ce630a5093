// Runs the real program in a folder of its own, as a user would from bash.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { test as plainTest } from 'vitest';

export { setTimeout as sleep } from 'node:timers/promises';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export const parseLines = (text) =>
  text
    .slice(0, text.lastIndexOf('\n') + 1)
    .split('\n')
    .filter((line) => line !== '' && !line.startsWith('{"@mark":'))
    .map((line) => JSON.parse(line));

export const messagesOf = (text) => parseLines(text).map(({ message }) => message);

/** `prefix N` for each N from `from` to `to`. */
export const numbered = (from, to, prefix = 'line') =>
  Array.from({ length: to - from + 1 }, (_, at) => `${prefix} ${from + at}`);

export const asText = (lines) => lines.map((line) => `${line}\n`).join('');

export class Sandbox {
  folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'logkit-test-')));
  env = {
    ...Object.fromEntries(
      Object.entries(process.env).filter(([name]) => !/^(LOGKIT_|NODE_ENV|NO_COLOR|FORCE_COLOR|CI$)/.test(name)),
    ),
    PATH: `${join(ROOT, 'bin')}:${dirname(process.execPath)}:${process.env.PATH}`,
    XDG_STATE_HOME: this.path('.state'),
    XDG_DATA_HOME: this.path('.data'),
    TZ: 'UTC',
  };
  #jobs = [];

  path(name) {
    return join(this.folder, name);
  }

  /** Takes text, bytes or an array of lines. */
  write(name, content, flag = 'w') {
    fs.mkdirSync(dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), Array.isArray(content) ? asText(content) : content, { flag });
  }

  append(name, content) {
    this.write(name, content, 'a');
  }

  /** Empty if there is no such file. */
  read(name) {
    return fs.existsSync(this.path(name)) ? fs.readFileSync(this.path(name), 'utf8') : '';
  }

  messages(name) {
    return messagesOf(this.read(name));
  }

  /** Starts a bash script, with pipefail. The job's output grows as it runs. */
  start(script, input) {
    const child = spawn('bash', ['-o', 'pipefail', '-c', script], { cwd: this.folder, env: this.env, detached: true });
    const job = {
      pid: child.pid,
      stdin: child.stdin.on('error', () => {}),
      stdout: '',
      stderr: '',
      status: undefined,
      get records() {
        return parseLines(job.stdout);
      },
      get messages() {
        return messagesOf(job.stdout);
      },
      /** Signals every process of the job, and waits for them all. */
      async kill(signal = 'SIGKILL') {
        try {
          if (job.status === undefined) process.kill(-child.pid, signal);
        } catch (error) {
          if (error.code !== 'ESRCH') throw error;
        }
        await job.ended;
        return job;
      },
    };
    for (const name of ['stdout', 'stderr']) {
      child[name].setEncoding('utf8').on('data', (text) => {
        job[name] += text;
      });
    }
    job.ended = once(child, 'close').then(([code, signal]) => Object.assign(job, { status: code ?? signal }));
    if (input !== undefined) child.stdin.end(Array.isArray(input) ? asText(input) : input);
    this.#jobs.push(job);
    return job;
  }

  /** Runs a bash script to its end. */
  sh(script, input = '') {
    return this.start(script, input).ended;
  }

  async close() {
    await Promise.all(this.#jobs.map((job) => job.kill()));
    fs.rmSync(this.folder, { recursive: true, force: true });
  }
}

/** Runs a script, which must succeed, and gives its job. */
export async function must(box, script, input) {
  const job = await box.sh(script, input);
  if (job.status !== 0) throw new Error(`exit status ${job.status} from ${script}\n${job.stderr}`);
  return job;
}

/** A test that gets a `box`, which is emptied and has its jobs killed afterwards. Such tests can run side by side. */
export const test = plainTest.extend({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
  box: async ({}, use) => {
    const box = new Sandbox();
    await use(box);
    await box.close();
  },
});
