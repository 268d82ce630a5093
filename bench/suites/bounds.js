// Whether the questions that keep records stay within their memory when the input is ten times as large.
import { mkdirSync, writeFileSync } from 'node:fs';
import { inScratch, logs, race, timePipeline } from '../support/measure.js';

const QUESTIONS = [
  'sort --by latency_ms --max-memory 64MiB',
  'sessions --by user --gap 1m --max-memory 64MiB',
  'join --with owners.csv --on service',
  'dedupe --by seq --window 1s --max-keys 100000',
];

export default function suite({ events, runs, quick }) {
  const large = quick ? 200_000 : events;
  return inScratch(async (cwd) => {
    const timed = (line) => () => timePipeline([`logkit ${line} > /dev/null`], { cwd });
    writeFileSync(`${cwd}/owners.csv`, 'service,team\npayments,money\nsearch,web\n');
    for (const question of QUESTIONS) {
      const sizes = [large / 10, large].map((size) => [
        `${size} events`,
        timed(`${question} ${logs('json', size, 1)}/*/json.log`),
      ]);
      await race(question, Object.fromEntries(sizes), quick ? 1 : runs);
    }

    const files = quick ? 1000 : 10_000;
    const lines = (file) =>
      Array.from({ length: 10 }, (_, at) => `2026-01-01 00:00:0${at} INFO file ${file}\n`).join('');
    mkdirSync(`${cwd}/many`);
    for (let file = 0; file < files; file++) writeFileSync(`${cwd}/many/${file}.log`, lines(file));
    await race(
      `${files} small files`,
      { filter: timed('filter INFO many'), timeline: timed('timeline many') },
      quick ? 1 : runs,
    );
  });
}
