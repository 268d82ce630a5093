// The embedded store at 0.5 and 5 times --events, which is 1 M and 10 M by default. --quick takes a tenth of those.
import { execFile } from 'node:child_process';
import { existsSync, readdirSync, renameSync, statSync } from 'node:fs';
import { promisify } from 'node:util';
import { logs, median, timePipeline } from '../support/measure.js';
import { buildStore } from '../support/stored.js';

const START = Date.UTC(2026, 0, 1);
const MS_APART = 7;

const logFiles = (events) => {
  const folder = logs('app', events);
  return readdirSync(folder).map((day) => `${folder}/${day}/app.log`);
};

/** Made once, beside the folder of the logs. */
function gzipped(events) {
  return Promise.all(
    logFiles(events).map(async (file, at) => {
      const path = `${logs('app', events)}.${at}.gz`;
      if (existsSync(path)) return path;
      await promisify(execFile)('sh', ['-c', 'gzip < "$0" > "$1"', file, `${path}.part`]);
      renameSync(`${path}.part`, path);
      return path;
    }),
  );
}

const indexBytes = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.includes('.words'))
    .reduce((sum, name) => sum + statSync(`${folder}/${name}`).size, 0);

const lineCount = (stdout) => stdout.split('\n').length - 1;
const countSum = (stdout) => [...stdout.matchAll(/"count":(\d+)/g)].reduce((sum, [, count]) => sum + Number(count), 0);

/** For each question: its commands, how to read its answer, and the right one. */
function questions(events, folder, archives) {
  const query = (words) => `logkit query --store ${folder} --tz UTC ${words}`;
  const since = Math.floor(events / 3) * MS_APART;
  const range = [since, since + 900_000].map((ms) => new Date(START + ms).toISOString());
  const inRange = Math.min(Math.ceil(900_000 / MS_APART), events - since / MS_APART);
  const rare = `'seq=${Math.floor(events * 0.4) + 7} '`;
  return {
    'newest 100': [[query('--limit 100')], lineCount, 100],
    "newest 100 of 'level=ERROR timeout'": [[query("--limit 100 'level=ERROR timeout'")], lineCount, 100],
    'every record of 15 minutes': [[query(`--since ${range[0]} --until ${range[1]}`), 'wc -l'], Number, inRange],
    'a rare keyword over everything': [[query(`'"'${rare}'"'`)], lineCount, 1],
    'a rare value of a field': [[query(`seq=${Math.floor(events * 0.7) + 13}`)], lineCount, 1],
    'a word that is nowhere': [[query('deadlocked')], lineCount, 0],
    'the keyword with zgrep': [[`zgrep -h ${rare} ${archives.join(' ')}`], lineCount, 1],
    'counts per hour over everything': [[query('--count --window 1h')], countSum, events],
    'counts per minute over everything': [[query('--count --window 1m')], countSum, events],
  };
}

async function measure(events, runs) {
  const archives = await gzipped(events);
  const { folder, writing, confirmed, compacting } = await buildStore(events);
  const listed = JSON.parse((await timePipeline([`logkit store list --store ${folder}`])).stdout);
  if (listed.events !== events) throw new Error(`the store has ${listed.events} events, not ${events}`);
  const raw = logFiles(events).reduce((sum, file) => sum + statSync(file).size, 0);
  const figures = {
    'events stored and confirmed a second, through tail and merge-lines': events / confirmed,
    'the same, until compaction has finished too': events / writing.wall,
    'CPU s of that pipeline': writing.cpu,
    'peak MB of to-store or its compactor': writing.memory.at(-1),
    's for `store compact` afterwards': compacting.wall,
    'MB on disk': listed.bytes / 1e6,
    'MB of that in indexes': indexBytes(folder) / 1e6,
    '% of the raw logs': (100 * listed.bytes) / raw,
  };
  let peak = 0;
  for (const [name, [commands, read, right]] of Object.entries(questions(events, folder, archives))) {
    const walls = [];
    for (let run = 0; run < runs; run++) {
      const { wall, memory, stdout } = await timePipeline(commands);
      if (read(stdout) !== right) throw new Error(`${name}: ${read(stdout)}, not ${right}`);
      walls.push(wall);
      peak = Math.max(peak, memory[0]);
    }
    figures[`s for ${name}`] = median(walls);
  }
  const speed = figures['s for the keyword with zgrep'] / figures['s for a rare keyword over everything'];
  return { ...figures, "the keyword's speed over zgrep's": speed, 'peak MB of any query': peak };
}

export default async function store({ events, runs, quick }) {
  const small = Math.round(events / (quick ? 20 : 2));
  const [before, after] = [await measure(small, runs), await measure(10 * small, runs)];
  const shown = (number) => (number >= 100 ? Math.round(number).toLocaleString('en-US') : number.toFixed(2));
  console.log(
    `\nThe embedded store\n\n| | ${shown(small)} events | ${shown(10 * small)} events | growth |\n|---|---|---|---|`,
  );
  for (const [name, figure] of Object.entries(before))
    console.log(`| ${name} | ${shown(figure)} | ${shown(after[name])} | ${(after[name] / figure).toFixed(2)} |`);
}
