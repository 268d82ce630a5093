import { once } from 'node:events';
import { connect } from 'node:net';
import { sleep } from './sandbox.js';

/** Starts a script that listens, and gives its job, with the `ports` that it names and the `url` of the first. */
export async function listener(box, script) {
  const job = box.start(`trap : TERM; ${script}`);
  while (!/listening on .*\n/.test(job.stderr)) {
    if (job.status !== undefined) throw new Error(`${script} ended: ${job.stderr}`);
    await sleep(20);
  }
  const urls = /listening on (.*)/.exec(job.stderr)[1].split(' and ');
  return Object.assign(job, { url: urls[0], ports: urls.map((url) => Number(url.replace(/.*:/, ''))) });
}

/** Sends bytes over a connection of their own, and waits until it has closed. */
export function sendTcp(port, bytes) {
  return once(connect(port, '127.0.0.1').end(bytes).resume(), 'close');
}
