// What following costs when little happens, how soon a line comes out, and memory on extreme input.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { mockBroker } from '../support/brokers.js';
import { ENV, inScratch, logs, median, race, timePipeline, usageOf } from '../support/measure.js';

async function idle(folder) {
  const broker = await mockBroker();
  for (let file = 0; file < 1000; file++) writeFileSync(`${folder}/${file}.log`, '1 a line\n');
  const stages = ["tail --state state '*.log'", "merge-lines --pattern '^\\d'", `to-kafka --brokers ${broker.address}`];
  const line = stages.map((stage, at) => `(echo $BASHPID > pid${at}; exec logkit ${stage})`).join(' | ');
  const shell = spawn('bash', ['-c', line], { cwd: folder, env: ENV, stdio: 'inherit' });
  await sleep(15_000);
  const pids = stages.map((_, at) => Number(readFileSync(`${folder}/pid${at}`, 'utf8')));
  const cpu = () => pids.reduce((sum, pid) => sum + usageOf(pid).cpu, 0);
  const before = cpu();
  await sleep(40_000);
  console.log(`\nIdle on 1,000 files, all stages together: ${(((cpu() - before) / 40) * 100).toFixed(2)}% of a core`);
  process.kill(pids[0]);
  await once(shell, 'exit');
  broker.stop();
}

async function latency(folder, command) {
  writeFileSync(`${folder}/a.log`, 'first\n');
  const child = spawn('sh', ['-c', `exec ${command} a.log`], { cwd: folder, env: ENV });
  await once(child.stdout, 'data');
  const delays = [];
  for (let line = 0; line < 101; line++) {
    await sleep(40);
    const writtenAt = performance.now();
    appendFileSync(`${folder}/a.log`, 'a line\n');
    await once(child.stdout, 'data');
    delays.push(performance.now() - writtenAt);
  }
  child.kill();
  await once(child, 'exit');
  return median(delays).toFixed(2);
}

async function extremes(folder, quick) {
  const copies = quick ? 3 : 33;
  await timePipeline(
    [`sh -c 'for n in $(seq ${copies}); do cat ${logs('app', 2_000_000)}/*/app.log; done > large.log'`],
    { cwd: folder },
  );
  writeFileSync(`${folder}/line.log`, `1${'x'.repeat(100e6)}\n2 next\n`);
  const ship = (file) => () =>
    timePipeline([
      `logkit tail --once ${folder}/${file}`,
      "logkit merge-lines --pattern '^\\d'",
      'logkit annotate-host',
      'logkit to-file /dev/null',
    ]);
  await race(
    'tail, merge-lines, annotate-host and to-file on extreme input',
    { [`a file of ${(copies * 0.304).toFixed(0)} GB`]: ship('large.log'), 'a line of 100 MB': ship('line.log') },
    1,
  );
}

export default async function follow({ quick }) {
  const [ours, theirs] = [
    await inScratch((folder) => latency(folder, 'logkit tail')),
    await inScratch((folder) => latency(folder, 'tail -F')),
  ];
  console.log(`\nFrom a written line to its output, median: ${ours} ms (GNU tail -F: ${theirs} ms)`);
  await inScratch(idle);
  await inScratch((folder) => extremes(folder, quick));
}
