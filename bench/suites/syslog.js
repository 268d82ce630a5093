// Syslog over TCP into a file, against rsyslog's imtcp. Both write each message with its sender, as a line of JSON.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream, statSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { start as startRsyslog } from '../../scripts/services/rsyslog.js';
import { ENV, inScratch, race, usageOf } from '../support/measure.js';

const FRAMINGS = {
  'ended by newlines': (message) => `${message}\n`,
  'led by lengths': (message) => `${message.length} ${message}`,
};

function writeMessages(path, count, frame) {
  const message = (n) =>
    `<${128 + (n % 8)}>1 ${new Date(Date.UTC(2026, 2, 1) + n).toISOString()} web${n % 40} pay ${1000 + (n % 7)} - - ` +
    `order ${n} of "user${n % 9973}" was settled in ${n % 900} ms ${'.'.repeat(n % 80)}`;
  for (let from = 0; from < count; from += 10_000) {
    const block = Array.from({ length: Math.min(10_000, count - from) }, (_, at) => frame(message(from + at)));
    writeFileSync(path, block.join(''), { flag: 'a' });
  }
}

/** When the file last grew, once it has all its lines. rsyslog's workers write out of order, so no line is the last. */
async function completion(path, count) {
  const sizeNow = () => statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  for (let [size, grewAt] = [0, performance.now()]; ; await sleep(5)) {
    const silence = performance.now() - grewAt;
    if (sizeNow() > size) [size, grewAt] = [sizeNow(), performance.now()];
    else if (size > 0 && silence > 1000) {
      const lines = Number.parseInt(execFileSync('wc', ['-l', path]), 10);
      if (lines === count && sizeNow() === size) return grewAt;
      if (silence > 20_000) throw new Error(`the file has ${lines} messages, not ${count}`);
    }
  }
}

/** Each receiver gives its `port`, its `pids` and a way to `stop`. */
async function rsyslog(output) {
  const server = await startRsyslog({
    rules: `action(type="omfile" file="${output}" template="record" ioBufferSize="256k")`,
    definitions: `template(name="record" type="list" option.jsonf="on") {
      property(outname="message" name="rawmsg" format="jsonf")
      property(outname="peer" name="fromhost-ip" format="jsonf")
    }`,
  });
  return { ...server, pids: [server.pid] };
}

async function logkit(script) {
  const shell = spawn('bash', ['-c', `trap : TERM; ${script}`], { env: ENV, detached: true });
  const [said] = await once(shell.stderr, 'data');
  const pids = execFileSync('pgrep', ['-P', shell.pid]).toString().trim().split('\n');
  const stop = () => process.kill(-shell.pid) && once(shell, 'close');
  return { port: Number(/:(\d+)\n/.exec(said)[1]), pids, stop };
}

const LISTEN = 'from-syslog --listen tcp://127.0.0.1:0';
const RECEIVERS = {
  rsyslog,
  'logkit, shell pipes': (output) => logkit(`logkit ${LISTEN} | logkit to-file ${output}`),
  'logkit run': (output) => logkit(`logkit run '${LISTEN} | to-file ${output}'`),
};

/** The clock runs from the first byte sent until the last message is in the file. */
const timed = (start, input, count) => () =>
  inScratch(async (folder) => {
    const output = `${folder}/out`;
    const receiver = await start(output);
    try {
      const startedAt = performance.now();
      const sending = pipeline(
        createReadStream(input, { highWaterMark: 2 ** 20 }),
        connect(receiver.port, '127.0.0.1'),
      );
      const [endedAt] = await Promise.all([completion(output, count), sending]);
      const wall = (endedAt - startedAt) / 1000;
      const usage = receiver.pids.map(usageOf);
      return { wall, cpu: usage.reduce((sum, { cpu }) => sum + cpu, 0), memory: usage.map(({ peak }) => peak) };
    } finally {
      await receiver.stop();
    }
  });

export default async function againstImtcp({ events, runs }) {
  for (const [framing, frame] of Object.entries(FRAMINGS)) {
    await inScratch((folder) => {
      writeMessages(`${folder}/in`, events, frame);
      const contenders = Object.entries(RECEIVERS).map(([name, start]) => [name, timed(start, `${folder}/in`, events)]);
      return race(`${events} syslog messages over TCP, ${framing}, to a file`, Object.fromEntries(contenders), runs);
    });
  }
}
