// How soon the page has its first rows, and whether 20 users who search at once hold up storing or the health route.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, cpSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ENV, inScratch, median, timePipeline } from '../support/measure.js';
import { storedLogs } from '../support/stored.js';

const USERS = 20;
const FILTERS = ['', 'level=ERROR', 'IllegalStateException', 'level>=WARN path~^/api/pay'];
const LIVE = 'live';

const sh = (line) => execFileSync('bash', ['-c', line], { env: ENV, stdio: ['ignore', 'pipe', 'inherit'] }).toString();

async function start(store, work) {
  const places = `--store ${store} --data ${work}/data`;
  mkdirSync(`${work}/logs`);
  const token = sh(
    `LOGKIT_PASSWORD=$RANDOM$RANDOM-benchmark logkit users add admin --admin ${places} && logkit users token admin ${places}`,
  );
  const child = spawn('logkit', `serve ${places} --listen 0 --allow-path ${work}/logs`.split(' '), { env: ENV });
  const [said] = await once(child.stderr, 'data');
  const url = /listening on (\S+)/.exec(said)?.[1];
  if (!url) throw new Error(String(said));
  const headers = { authorization: `Bearer ${token.trim()}`, 'content-type': 'application/json' };
  const api = async (path, options) => {
    const response = await fetch(`${url}api/${path}`, { headers, ...options });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.json();
  };
  return { child, api };
}

async function timed(work) {
  const startedAt = performance.now();
  await work();
  return (performance.now() - startedAt) / 1000;
}

/** As the page does, it asks for three things at once, and gives up the rest when it moves on. */
async function search(api, q, dwell) {
  const moveOn = new AbortController();
  const ask = (route, more) =>
    api(`sources/app/${route}?${new URLSearchParams({ q, ...more })}`, { signal: moveOn.signal });
  const rows = timed(() => ask('events', { hurry: true }));
  const rest = Promise.all([ask('fields'), ask('histogram')]).catch((error) => {
    if (!moveOn.signal.aborted) throw error;
  });
  const seconds = await rows;
  await sleep(dwell);
  moveOn.abort();
  await rest;
  return seconds;
}

/** Writes a line and asks for health, again and again, while so many users search. */
async function watch(api, work, users, ms) {
  const end = Date.now() + ms;
  const repeat = async (step) => {
    const figures = [];
    while (Date.now() < end) figures.push(await step(figures.length));
    return figures;
  };
  // The store's folder is watched, since a search for the line would wait its turn among the users'.
  const storeLine = async () => {
    const marker = `marker-${performance.now()}`;
    const line = () => `${new Date().toISOString()} INFO`;
    appendFileSync(`${work.logs}/live.log`, `${line()} ${marker}\n${line()} next\n`);
    return timed(async () => {
      while ((await once(spawn('grep', ['-rqsF', marker, join(work.store, LIVE)]), 'exit'))[0] !== 0) await sleep(50);
    });
  };
  const [health, stored, ...rows] = await Promise.all([
    repeat(() => sleep(50).then(() => timed(() => api('health')))),
    repeat(storeLine),
    ...Array.from({ length: users }, (_, user) =>
      repeat((turn) => search(api, FILTERS[(user + turn) % FILTERS.length], 2000)),
    ),
  ]);
  const spread = (figures) =>
    figures.length > 0 ? `${median(figures).toFixed(3)}, ${Math.max(...figures).toFixed(3)}` : '';
  console.log(`| ${users} | ${spread(health)} | ${spread(stored)} | ${spread(rows.flat())} |`);
}

export default async function serve({ runs, events, quick }) {
  const cached = await storedLogs(events);
  return inScratch(async (work) => {
    const store = `${work}/store`;
    cpSync(cached, store, { recursive: true });
    const { child, api } = await start(store, work);
    try {
      await api('sources', {
        method: 'POST',
        body: JSON.stringify({ name: LIVE, kind: 'files', from: `${work}/logs/*` }),
      });
      await search(api, '', 0);

      console.log(
        `\nFirst rows of all time in ${events} events\n\n| filter | page s | logkit query -n 100 s | speed |\n|---|---|---|---|`,
      );
      for (const q of FILTERS) {
        const [page, peer] = [[], []];
        for (let run = 0; run < runs; run++) {
          page.push(await search(api, q, 0));
          peer.push(
            (await timePipeline([`logkit query --store ${store} --source app -n 100 '${q}' > /dev/null`])).wall,
          );
        }
        const figures = [median(page), median(peer), median(peer) / median(page)].map((figure) => figure.toFixed(2));
        console.log(`| ${q || 'none'} | ${figures.join(' | ')} |`);
      }

      console.log(
        '\nSeconds (median, worst) while users search\n\n| users | health | from written to stored | first rows |\n|---|---|---|---|',
      );
      for (const users of [0, USERS])
        await watch(api, { store, logs: `${work}/logs` }, users, (quick ? 3000 : 8000) * (users ? 3 : 1));
    } finally {
      child.kill();
      await once(child, 'exit');
    }
  });
}
