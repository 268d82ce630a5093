// What a soak runs in: a live writer, the real logrotate, a Kafka cluster and a pipeline that can be killed.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { program } from '../../scripts/services/toolbox.js';
import { kcat } from '../support/brokers.js';
import { ENV, ROOT } from '../support/measure.js';

export const run = promisify(execFile);

export async function until(what, done, ms = 120_000) {
  for (const deadline = Date.now() + ms; !(await done()); await sleep(50)) {
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${what}`);
  }
}

/** Writes `app.log` in a folder, and has logrotate rename and compress it every few seconds. */
export function startWriter(folder, rate) {
  const logrotate = program('logrotate', { debian: 'logrotate' });
  const child = spawn(process.execPath, [`${ROOT}/bench/soak/writer.js`, `${folder}/app.log`, rate], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  process.once('exit', () => child.kill('SIGKILL'));
  const rules = [
    'rotate 100000',
    'dateext',
    'dateformat -%Y%m%d-%s',
    'create',
    'missingok',
    'compress',
    'compressoptions -1',
    'delaycompress',
  ];
  const script = ['postrotate', `kill -HUP ${child.pid}`, 'endscript'];
  writeFileSync(`${folder}/rotate.conf`, [`${folder}/app.log {`, ...rules, ...script, '}\n'].join('\n'), {
    mode: 0o644,
  });
  const writer = {
    rotations: 0,
    stopped: false,
    /** Writes a backlog at once, so that the next start runs at full speed. */
    burst: () => child.kill('SIGUSR2'),
    /** Resolves to the number of events written. */
    async stop() {
      writer.stopped = true;
      await rotating;
      child.kill();
      return Number(Buffer.concat(await child.stdout.toArray()));
    },
  };
  const rotating = (async () => {
    for (await sleep(5000); !writer.stopped; await sleep(5000)) {
      await run(logrotate, ['-f', '-s', `${folder}/rotate.state`, `${folder}/rotate.conf`]);
      writer.rotations++;
    }
  })();
  return writer;
}

/** Starts commands as a shell pipeline. Its stderr goes to `stderr.txt`. */
export async function startPipeline(folder, stages) {
  const pidFiles = stages.map((_, at) => `${folder}/pid${at}`);
  for (const file of pidFiles) rmSync(file, { force: true });
  const line = stages.map((stage, at) => `(echo $BASHPID > ${pidFiles[at]}; exec logkit ${stage})`).join(' | ');
  const stdio = ['ignore', 'ignore', openSync(`${folder}/stderr.txt`, 'a')];
  const shell = spawn('bash', ['-o', 'pipefail', '-c', line], {
    cwd: folder,
    env: { ...ENV, XDG_STATE_HOME: folder },
    stdio,
    detached: true,
  });
  const exited = once(shell, 'exit');
  const pids = () => pidFiles.map((file) => Number(readFileSync(file, { encoding: 'utf8', flag: 'a+' })));
  await until('the pipeline to start', () => pids().every(Boolean));
  return {
    pids: pids(),
    exited,
    /** False if it had to be ended by force. */
    async endsWithin(ms) {
      const ended = await Promise.race([exited, sleep(ms, false, { ref: false })]);
      if (!ended) process.kill(-shell.pid, 'SIGKILL');
      await exited;
      return Boolean(ended);
    },
  };
}

/** Each message of a topic, as its `message` and the time at which it was sent. kcat checks the CRCs. */
export async function* readTopic(address, topic) {
  const child = spawn(kcat(), ['-C', '-b', address, '-t', topic, '-e', '-q', '-X', 'check.crcs=true', '-f', '%T %s\n']);
  for await (const line of createInterface(child.stdout)) {
    yield { time: Number.parseInt(line, 10), message: JSON.parse(line.slice(line.indexOf(' '))).message };
  }
}
