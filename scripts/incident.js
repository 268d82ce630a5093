// Writes the logs of the made-up incident that docs/triage.md walks through: node scripts/incident.js DIR
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { seeded } from '../test/support/random.js';

const folder = process.argv[2];
if (!folder) {
  console.error('usage: node scripts/incident.js DIR');
  process.exit(2);
}

const { below, pick, chance } = seeded(1);
const at = (clock) => Date.parse(`2026-03-02T${clock}Z`);
const [START, ROTATION, RELOAD, ROLLBACK, END] = ['09:45', '10:07', '10:05', '10:16', '10:30'].map(at);
const TOKYO = 9 * 3_600_000;
const [gateway, payments] = [[], []];

/** The payments service writes Tokyo's time, and does not say so. */
function logPayment(time, level, logger, words) {
  const stamp = new Date(time + TOKYO).toISOString().slice(0, 23).replace('T', ' ').replace('.', ',');
  payments.push({ time, line: `${stamp} ${level} [worker-${below(8)}] bank.${logger} - ${words}` });
}

logPayment(RELOAD - 1500, 'WARN', 'Config', 'settings reloaded host=10.0.0.7 pool_size=2');
logPayment(ROLLBACK, 'WARN', 'Config', 'settings reloaded host=10.0.0.7 pool_size=20');
for (let [time, order] = [START, 5000]; time < END; time += 100 + below(400)) {
  const [upstream, account] = [`10.0.0.${4 + below(4)}`, `a${100 + below(60)}`];
  const path = pick(['/pay', '/balance', '/cards', '/history']);
  const starved = upstream === '10.0.0.7' && time >= RELOAD && time < ROLLBACK && chance(0.8);
  const status = starved ? 502 : chance(0.003) ? 500 : 200;
  const request = {
    path,
    status,
    upstream,
    account,
    app: pick(['ios', 'android', 'web']),
    duration_ms: 20 + below(200),
  };
  gateway.push({ time, line: JSON.stringify({ time: new Date(time), ...request }) });
  if (path !== '/pay') continue;
  logPayment(time + 2, 'INFO', 'Orders', `payment began order=${++order} host=${upstream}`);
  if (!starved)
    logPayment(time + request.duration_ms, 'INFO', 'Orders', `payment settled order=${order} host=${upstream}`);
  else {
    const trace = 'java.sql.SQLTransientConnectionException: pool is empty\n\tat bank.Ledger.connect(Ledger.java:88)';
    logPayment(time + 15, 'ERROR', 'Ledger', `no connection to the ledger order=${order} host=${upstream}\n${trace}`);
  }
}

const textOf = (events) => events.sort((a, b) => a.time - b.time).reduce((text, { line }) => `${text}${line}\n`, '');
const accounts = Array.from({ length: 60 }, (_, number) => `a${100 + number},${number % 6 ? 'retail' : 'business'}\n`);
mkdirSync(folder, { recursive: true });
writeFileSync(join(folder, 'gateway.log.1.gz'), gzipSync(textOf(gateway.filter(({ time }) => time < ROTATION))));
writeFileSync(join(folder, 'gateway.log'), textOf(gateway.filter(({ time }) => time >= ROTATION)));
writeFileSync(join(folder, 'payments.log'), textOf(payments));
writeFileSync(join(folder, 'accounts.csv'), `account,segment\n${accounts.join('')}`);
