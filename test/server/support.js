// Starts the real server in a sandbox, and talks to it as a script or a page would.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { ROOT, sleep } from '../support/sandbox.js';

export const PASSWORD = 'correct horse battery';

export const makeLogs = (kind, events, folder = 'made') =>
  `node ${ROOT}/bench/make-logs.mjs ${kind} ${folder} --events ${events} --files 1 > /dev/null`;

export async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

/** `call(method, path, body)` gives `status`, `headers`, `text` and `body`. It keeps the cookie that it is given. */
export function client(url, headers = {}) {
  const call = async (method, path, body, extra = {}) => {
    const response = await fetch(`${url}api/${path}`, {
      method,
      body: JSON.stringify(body),
      headers: {
        'x-requested-with': 'test',
        ...(body && { 'content-type': 'application/json' }),
        ...call.headers,
        ...extra,
      },
    });
    const [cookie] = response.headers.getSetCookie();
    if (cookie) call.headers.cookie = cookie.split(';')[0];
    const text = await response.text();
    const isJson = response.headers.get('content-type')?.startsWith('application/json');
    return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : undefined };
  };
  call.headers = { ...headers };
  /** The body of an answer that must be a success. */
  call.ok = async (...request) => {
    const { status, text, body } = await call(...request);
    if (status !== 200) throw new Error(`${request[0]} ${request[1]}: ${status} ${text}`);
    return body ?? text;
  };
  call.get = (path, params = {}) => call.ok('GET', `${path}?${new URLSearchParams(params)}`);
  return call;
}

/** Its store is `store` in the sandbox, unless the flags say otherwise. */
export async function startServer(box, flags = '') {
  const job = box.start(
    `exec logkit serve ${flags.includes('--store') ? '' : '--store store'} ${flags.includes('--listen') ? '' : '--listen 127.0.0.1:0'} ${flags}`,
  );
  while (!/listening on \S+\n/.test(job.stderr)) {
    if (job.status !== undefined) throw new Error(`serve ended: ${job.stderr}`);
    await sleep(50);
  }
  const url = /listening on (\S+)/.exec(job.stderr)[1];
  const server = {
    job,
    url,
    async setupLink() {
      while (!/open \S+\n/.test(job.stderr)) await sleep(50);
      return /open (\S+)/.exec(job.stderr)[1];
    },
    async setUp() {
      const call = client(url);
      const token = (await server.setupLink()).split('token=')[1];
      await call.ok('POST', 'setup', { token, name: 'admin', password: PASSWORD });
      return call;
    },
    async logIn(name, password = PASSWORD) {
      const call = client(url);
      await call.ok('POST', 'session', { name, password });
      return call;
    },
  };
  return server;
}

export const messagesIn = ({ events }) => events.map(({ record }) => JSON.parse(record).message);

/** The messages of a source, oldest first. */
export const stored = async (call, source) =>
  messagesIn(await call.get(`sources/${source}/events`, { limit: 1000 })).reverse();
