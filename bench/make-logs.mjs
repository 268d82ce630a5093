#!/usr/bin/env node
// Writes the seeded synthetic logs that benchmarks and fault runs share.
import { closeSync, mkdirSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';

const USAGE = `usage: make-logs.mjs app|access|json DIR [--events N] [--files N] [--seed N]

Writes DIR/<yyyymmdd>/app.log (access.log, json.log), one dated folder a file, and prints the
totals as JSON. Every event holds a unique seq, counted from 0, and is dealt to the files in turn.

  app     log4j text; each event starts with a digit; 2% carry a stack trace that ends with
          "... end of <seq>"; 3% hold Chinese text; some hold quotes
  access  combined format, then the request time in seconds; seq is in the query string
  json    one object a line: time, level, service, path, status, latency_ms, user, seq, message`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    events: { type: 'string', default: '2000000' },
    files: { type: 'string', default: '4' },
    seed: { type: 'string', default: '1' },
    help: { type: 'boolean' },
  },
});

let state = Number(values.seed) >>> 0 || 1;
function random() {
  state ^= state << 13;
  state ^= state >>> 17;
  state ^= state << 5;
  return (state >>> 0) / 2 ** 32;
}
const below = (n) => Math.floor(random() * n);
const pick = (items) => items[below(items.length)];
const skewed = (n) => Math.floor(n * random() ** 3);
const latency = () => Math.round(Math.exp(2 + 4 * random() ** 2) * 10) / 10;

const START = Date.UTC(2026, 0, 1);
const SERVICES = ['payments', 'accounts', 'cards', 'loans', 'search', 'gateway', 'auth', 'ledger'];
const CLASSES = ['OrderController', 'LedgerWriter', 'RiskScorer', 'SessionCache', 'RateClient'];
const STATUSES = [...Array(85).fill(200), ...Array(5).fill(304), ...Array(7).fill(404), 500, 502, 503];
const AGENTS = [
  'Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0',
  'curl/8.5.0',
  'okhttp/4.12.0',
];
const timeOf = (seq) => new Date(START + seq * 7).toISOString();
const urlPath = () => `/api/${pick(SERVICES)}/${skewed(500)}`;

function stackTrace(seq) {
  let text = 'java.lang.IllegalStateException: ledger is "locked"\n';
  for (let depth = 4 + below(16); depth > 0; depth--) {
    const name = pick(CLASSES);
    text += `\tat com.example.bank.${name}.handle(${name}.java:${1 + below(900)})\n`;
  }
  return `${text}Caused by: java.net.SocketTimeoutException: Read timed out\n\t... end of ${seq}\n`;
}

const WRITERS = {
  app(seq) {
    const failed = random() < 0.02;
    const level = failed ? 'ERROR' : pick(['INFO', 'INFO', 'INFO', 'INFO', 'DEBUG', 'WARN']);
    const time = timeOf(seq).slice(0, 23).replace('T', ' ').replace('.', ',');
    const odds = random();
    const note = odds < 0.03 ? '转账成功，余额已更新' : odds < 0.08 ? '{"retry":true}' : 'ok';
    const head = `${time} ${level} [worker-${below(32)}] com.example.bank.${pick(CLASSES)} - seq=${seq}`;
    return `${head} cost=${latency()}ms uid=${skewed(100000)} path=${urlPath()} note=${note}\n${failed ? stackTrace(seq) : ''}`;
  },
  access(seq) {
    const [day, clock] = timeOf(seq).slice(8, 19).split('T');
    const request = `"${pick(['GET', 'GET', 'GET', 'POST'])} ${urlPath()}?seq=${seq} HTTP/1.1"`;
    const client = `198.51.100.${skewed(255)} - - [${day}/Jan/2026:${clock} +0000]`;
    return `${client} ${request} ${pick(STATUSES)} ${below(50000)} "-" "${pick(AGENTS)}" ${(latency() / 1000).toFixed(3)}\n`;
  },
  json(seq) {
    const status = pick(STATUSES);
    const level = status >= 500 ? 'ERROR' : status === 404 ? 'WARN' : 'INFO';
    const message = status >= 500 ? 'upstream failed: "timeout"' : 'request served';
    const fields = {
      service: pick(SERVICES),
      path: urlPath(),
      status,
      latency_ms: latency(),
      user: `u${skewed(100000)}`,
    };
    return `${JSON.stringify({ time: timeOf(seq), level, ...fields, seq, message })}\n`;
  },
};

const [kind, dir] = positionals;
if (values.help || !Object.hasOwn(WRITERS, kind) || !dir) {
  console.log(USAGE);
  process.exit(values.help ? 0 : 2);
}

const outputs = Array.from({ length: Number(values.files) }, (_, index) => {
  const folder = join(dir, new Date(START + index * 864e5).toISOString().slice(0, 10).replaceAll('-', ''));
  mkdirSync(folder, { recursive: true });
  return { fd: openSync(join(folder, `${kind}.log`), 'w'), text: '' };
});
const events = Number(values.events);
let bytes = 0;
for (let seq = 0; seq < events; seq++) {
  const output = outputs[seq % outputs.length];
  output.text += WRITERS[kind](seq);
  if (output.text.length > 1 << 16) {
    bytes += writeSync(output.fd, output.text);
    output.text = '';
  }
}
for (const output of outputs) {
  bytes += writeSync(output.fd, output.text);
  closeSync(output.fd);
}
console.log(JSON.stringify({ kind, events, files: outputs.length, bytes }));
