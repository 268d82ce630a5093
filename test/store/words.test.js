import { cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { expect, test as plainTest } from 'vitest';
import { Report, unheard } from '../../src/base/report.ts';
import { Zone } from '../../src/base/zone.ts';
import { compileFilter } from '../../src/language/filter/evaluate.ts';
import { parseFilter } from '../../src/language/filter/syntax.ts';
import { Event } from '../../src/reading/event.ts';
import { readFormatFile } from '../../src/reading/formats/files/format-file.ts';
import { Batch } from '../../src/records/batch.ts';
import { EmbeddedStore } from '../../src/store/embedded/store.ts';
import { needsOf } from '../../src/store/embedded/words/index-file.ts';
import { FilterMaker } from '../../src/store/embedded/words/pieces.ts';
import { hintsFor } from '../../src/store/search/search.ts';
import { ALL_TIME } from '../../src/store/store.ts';
import { awkwardText, seeded } from '../support/random.js';
import { must, numbered, ROOT, test } from '../support/sandbox.js';
import { event, MINUTE, START } from './suite.js';

function filterOf(records) {
  const { bytes, ends } = Batch.of(records);
  const maker = new FilterMaker(bytes);
  for (const [at, end] of ends.entries()) maker.add(ends[at - 1] ?? 0, end);
  return maker.finish();
}

const mayHave = (filter, text) =>
  needsOf(hintsFor(parseFilter(text))).every((texts) =>
    texts.some((bits) => bits.every((bit) => filter[(bit >>> 3) % filter.length] & (1 << (bit & 7)))),
  );

plainTest('the index never rules out a record that matches', () => {
  let matches = 0;
  for (let seed = 0; seed < 1500 * Number(process.env.FUZZ ?? 1); seed++) {
    const random = seeded(seed);
    const { pick, below, times, chance } = random;
    const word = () => `w${times(14, () => pick([...'abcDEFuxy0123456789.-_@', '转', 'é'])).join('')}`;
    const words = [word(), word(), word()];
    const number = String(1000 + below(10 ** (1 + below(9))));
    const coloured = (text) => (chance(0.2) ? `${text.slice(0, 3)}\x1b[1;31m${text.slice(3)}` : text);
    const spelled = (text) =>
      JSON.stringify(text).replace(/\\u....|\\.|[a-z转]/gi, (sign) =>
        sign.length === 1 && chance(0.04) ? `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}` : sign,
      );
    const text = words.map((each) => awkwardText(random, 2) + coloured(each)).join(pick([' ', '\n', '\\', '']));
    let record = `{"n":${pick([number, Number(number).toExponential()])},"message":${spelled(text)},"o":{"a":1,"@id":"${words[0]}q"}}`;
    for (let depth = below(3); depth > 0; depth--) record = `{"message":${spelled(record)},"@id":"f:1"}`;
    const filter = filterOf([event(START, word()), record]);
    const read = new Event({ zone: Zone.utc }, unheard()).open(Batch.of([record]));
    read.next();
    const part = (each) =>
      `"${each.slice(below(4), each.length - below(2))[pick(['toUpperCase', 'toLowerCase'])]() || 'x'}"`;
    for (const asked of [...words.map(part), `"${words[0]}q"`, `n=${number}`, `absent or ${part(words[1])}`]) {
      if (!compileFilter(parseFilter(asked))(read)) continue;
      matches++;
      expect(mayHave(filter, asked), `seed ${seed}: ${asked} in ${record}`).toBe(true);
    }
  }
  expect(matches).toBeGreaterThan(5000);
});

plainTest('nor one that matches by a field that a format reads or works out', () => {
  const read = new Event({ zone: Zone.utc }, unheard());
  let matches = 0;
  const files = readdirSync(`${ROOT}/formats`, { recursive: true }).filter((name) => /\/.*\.yaml$/.test(name));
  for (const { text } of files.flatMap((name) => readFormatFile(`${ROOT}/formats/${name}`, false).samples)) {
    const record = JSON.stringify({ message: text });
    const filter = filterOf([record]);
    read.open(Batch.of([record])).next();
    for (const key of read.keys().filter((name) => /^[a-z_]+$/i.test(name))) {
      const value = read.text(key) ?? '';
      const spellings = /^[\w.-]+$/.test(value) ? [value, value.toUpperCase()] : [];
      for (const asked of [...spellings, JSON.stringify(value)].map((each) => `${key}=${each}`)) {
        if (!compileFilter(parseFilter(asked))(read)) continue;
        matches++;
        expect(mayHave(filter, asked), `${asked} in ${text}`).toBe(true);
      }
    }
  }
  expect(matches).toBeGreaterThan(1000);
});

plainTest('the index rules out most ids and numbers that are not there', () => {
  const { below } = seeded(1);
  const hex = () => Array.from({ length: 16 }, () => below(16).toString(16)).join('');
  const number = () => String(1e8 + below(9e8));
  const filter = filterOf(
    Array.from({ length: 10_000 }, () => event(START, `paid order ${number()} in trace ${hex()}`)),
  );
  for (const make of [hex, number, () => `order=${number()}`])
    expect(Array.from({ length: 500 }, make).filter((text) => mayHave(filter, text)).length).toBeLessThan(10);
});

const filesIn = (box, ending) =>
  readdirSync(box.path('store'), { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => box.path(`store/${name}`));

function spoil(path, at) {
  const bytes = readFileSync(path);
  writeFileSync(path, bytes.fill(0, at, at + 600));
}

test.concurrent('an index of version 1 is used, and one that is damaged loses nothing', async ({ box, expect }) => {
  cpSync(`${ROOT}/test/fixtures/store-v1-words1`, box.path('store'), { recursive: true });
  box.env.LOGKIT_STORE = 'store';
  const ask = 'logkit query -c EEDL; logkit query -c order=7654321; logkit query -c haystack';
  expect(await box.sh(ask)).toMatchObject({ stdout: '1\n1\n0\n', stderr: '' });
  const [index] = filesIn(box, '.words1');
  const sound = readFileSync(index);
  spoil(index, 300);
  expect(await box.sh(ask)).toMatchObject({
    status: 0,
    stdout: '1\n1\n0\n',
    stderr: expect.stringContaining('is damaged'),
  });
  await must(box, 'logkit store compact');
  expect(readFileSync(index)).toEqual(sound);
  // Only a search that the index does not answer opens the table.
  spoil(filesIn(box, '.parquet')[0], 10);
  expect((await box.sh('logkit query haystack; echo $?; logkit query needle; echo $?')).stdout).toBe('0\n1\n');
});

test.concurrent('a table gains its index in upkeep, and loses it when it is merged', async ({ box, expect }) => {
  cpSync(`${ROOT}/test/fixtures/store-v1-words1`, box.path('store'), { recursive: true });
  box.env.LOGKIT_STORE = 'store';
  const [index] = filesIn(box, '.words1');
  rmSync(index);
  await must(box, 'logkit to-store --source app', [event(START + 600 * MINUTE, 'later')]);
  expect(filesIn(box, '.words1')).toEqual([index]);
  await must(box, 'logkit to-store --source app && logkit store compact', [event(START, 'haystack')]);
  expect(filesIn(box, '.words1')).toEqual([expect.not.stringContaining(index)]);
  expect((await box.sh("logkit query -c 'needle or haystack'")).stdout).toBe('2\n');
});

test.concurrent('a word is found in each row group of a large table, in both orders', async ({ box, expect }) => {
  const lines = numbered(1, 12_000, `2026-01-01 00:00:00 INFO ${'filler '.repeat(500)}`);
  for (const at of [0, 11_999]) lines[at] += ' Needles';
  box.write('a.log', lines);
  box.env.LOGKIT_STORE = 'store';
  await must(box, 'logkit to-store a.log && logkit store compact');
  expect(filesIn(box, '.words1')).toHaveLength(1);
  const { messages } = await box.sh('logkit query needle; logkit query needle --oldest-first; logkit query 10007');
  expect(messages).toEqual([11_999, 0, 0, 11_999, 10_006].map((at) => lines[at]));
});

test.concurrent('a new store is closed to other users', async ({ box, expect }) => {
  await must(box, 'umask 022; logkit to-store --store store', [event(START, 'a')]);
  expect(statSync(box.path('store')).mode & 0o777).toBe(0o750);
});

test.concurrent('a query that retention overtakes says so', async ({ box, expect }) => {
  await must(
    box,
    'logkit to-store --store store',
    [0, 60, 120].map((minutes) => event(START + minutes * MINUTE, 'a')),
  );
  const said = [];
  const report = new Report('query', false, (line) => said.push(line));
  const store = await EmbeddedStore.open(box.path('store'), report);
  let rows = 0;
  for await (const { times } of store.scan('default', { range: ALL_TIME, order: 'newest' })) {
    rows += times.length;
    await store.retain('default', Date.now() - START - 90 * MINUTE);
  }
  await store.close();
  expect([rows, report.status, said]).toEqual([2, 1, [expect.stringContaining('the answer is not whole')]]);
});
