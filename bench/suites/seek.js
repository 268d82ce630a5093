// A short range of time out of a very large file.
import { closeSync, openSync, readFileSync, writeSync } from 'node:fs';
import { inScratch, logs, race, timePipeline } from '../support/measure.js';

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

export default function tenMinutes({ runs, quick }) {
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
