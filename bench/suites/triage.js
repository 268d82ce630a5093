// Questions of a log, against angle-grinder with its keyword prefilter, and jq.
import { closeSync, openSync, readFileSync, writeSync } from 'node:fs';
import { program } from '../../scripts/services/toolbox.js';
import { inScratch, logs, race, timePipeline } from '../support/measure.js';

/** jq is many times slower, so it is run once and its figures are used again. */
function once(run) {
  let result;
  return () => {
    result ??= run();
    return result;
  };
}

/** Each command must print `answer`, a pattern made from what logkit prints. */
async function compare(title, { logkit, agrind, jq, answer }, runs) {
  const expected = answer((await timePipeline([logkit])).stdout);
  const checked = (commands) => async () => {
    const result = await timePipeline(commands);
    if (!expected.test(result.stdout)) throw new Error(`${commands[0]} did not print ${expected}: ${result.stdout}`);
    return result;
  };
  await race(title, { 'angle-grinder': checked([agrind]), logkit: checked([logkit]), jq: once(checked(jq)) }, runs);
}

const firstCount = (stdout) => new RegExp(`\\b${JSON.parse(stdout.split('\n')[0]).count}\\b`);

async function questions({ events, runs }) {
  const agrind = program('agrind', { conda: 'angle-grinder' });
  const jq = program('jq', { conda: 'jq', debian: 'jq' });
  const json = `${logs('json', events, 1)}/20260101/json.log`;
  const access = `${logs('access', events, 1)}/20260101/access.log`;

  await compare(
    `Counting level=ERROR in ${events} JSON events`,
    {
      logkit: `logkit filter -c level=ERROR ${json}`,
      agrind: `${agrind} -f ${json} 'ERROR | json | where level == "ERROR" | count'`,
      jq: [`${jq} -n 'reduce (inputs | select(.level == "ERROR")) as $_ (0; . + 1)' ${json}`],
      answer: (stdout) => new RegExp(`\\b${stdout.trim()}\\b`),
    },
    runs,
  );
  const percentiles = `[inputs | [.service, .latency_ms]] | group_by(.[0])[]
    | [.[0][0], length, (map(.[1]) | sort | .[length * (0.5, 0.9, 0.99) | floor])]`;
  await compare(
    `Percentiles of latency by service in ${events} JSON events`,
    {
      logkit: `logkit stats --of latency_ms --by service --percentiles 50,90,99 ${json}`,
      agrind: `${agrind} -f ${json} '* | json | count, p50(latency_ms), p90(latency_ms), p99(latency_ms) by service'`,
      jq: [`${jq} -nc '${percentiles}' ${json}`],
      answer: firstCount,
    },
    runs,
  );
  await compare(
    `The top 404 paths in ${events} access-log lines`,
    {
      logkit: `logkit stats --where status=404 --by path --top 10 ${access}`,
      agrind: `${agrind} -f ${access} '"\\" 404 " | parse " /*?" as path | count by path | limit 10'`,
      jq: [
        `${jq} -rR 'select(contains("\\" 404 ")) | split(" ")[6] | split("?")[0]' ${access}`,
        'sort',
        'uniq -c',
        'sort -rn',
      ],
      answer: firstCount,
    },
    runs,
  );
}

/** Writes one minute of the application log again and again, with the clock moved on, from minute `from` to `to`. */
function writeMinutes(path, minute, from, to) {
  const starts = [...minute.toString('latin1').matchAll(/^2026-/gm)].map(({ index }) => index);
  const bytes = Buffer.from(minute);
  const fd = openSync(path, 'w');
  for (let at = from; at < to; at++) {
    const stamp = Buffer.from(stampOf(at));
    for (const start of starts) bytes.set(stamp, start);
    writeSync(fd, bytes);
  }
  closeSync(fd);
  return starts.length;
}

const stampOf = (minute) => new Date(Date.UTC(2026, 0, 1, 0, minute)).toISOString().slice(0, 16).replace('T', ' ');

function tenMinutes({ runs, quick }) {
  const gigabytes = quick ? 0.2 : 10;
  const minute = readFileSync(`${logs('app', 8571, 1)}/20260101/app.log`);
  const minutes = Math.ceil((gigabytes * 1e9) / minute.length);
  const from = Math.floor(0.6 * minutes);
  return inScratch(async (folder) => {
    const perMinute = writeMinutes(`${folder}/large.log`, minute, 0, minutes);
    writeMinutes(`${folder}/alone.log`, minute, from, from + 10);
    const ask = (command, file) => async () => {
      const range = `--tz UTC --since '${stampOf(from)}' --until '${stampOf(from + 10)}'`;
      const result = await timePipeline([`logkit ${command} ${range} ${folder}/${file}`, 'wc -l']);
      if (Number(result.stdout) !== 10 * perMinute) throw new Error(`${command} gave ${result.stdout} events`);
      return result;
    };
    const contenders = {
      'filter, on a file of those minutes alone': ask('filter', 'alone.log'),
      filter: ask('filter', 'large.log'),
      timeline: ask('timeline', 'large.log'),
    };
    await race(`Ten minutes (${10 * perMinute} events) out of ${gigabytes} GB`, contenders, runs);
  });
}

export default async function triage(options) {
  await questions(options);
  await tenMinutes(options);
}
