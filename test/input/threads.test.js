import { execFileSync } from 'node:child_process';
import { vi } from 'vitest';
import { Report } from '../../src/base/report.ts';
import { fileSource } from '../../src/input/file-arguments.ts';
import { threadedSource } from '../../src/input/threads/threaded-source.ts';
import { Selector } from '../../src/language/filter/selector.ts';
import { parseFilter } from '../../src/language/filter/syntax.ts';
import { statsStage } from '../../src/questions/stats/stage.ts';
import { ROOT, test } from '../support/sandbox.js';

const questionOf = (fields, where) => ({ expression: where && parseFilter(where), fields, raw: false, events: true });

/** All that a question prints, read with threads or without. */
async function answer(paths, { where, by = [], of = [] }, threads) {
  const said = [];
  const report = new Report('stats', false, (line) => said.push(line));
  const question = questionOf([...by, ...of], where);
  const selector = where && threads === 1 ? new Selector({ ...question, asked: true }, report) : undefined;
  const stage = statsStage({ by, of, selector }, report);
  const source =
    threads === 1
      ? fileSource(paths, { report, events: true })
      : await threadedSource(paths, question, { threads, report, blockSize: 20_000 });
  // The main thread stands still at its first block until another has delivered one, however late that starts.
  const delivered = () => report.counts.has('blocks read by other threads');
  const emit = async (batch) => {
    stage.push(batch);
    if (threads > 1) await vi.waitUntil(delivered, { timeout: 60_000 });
  };
  await source.run(emit, new AbortController().signal);
  return [stage.end().bytes.toString(), said.map((line) => line.split('.')[0]), report.status];
}

test.for([
  ['app', { by: ['level', 'note'], of: ['cost'] }],
  ['app', { where: 'level=ERROR SocketTimeoutException', by: ['@id'] }],
  ['access', { where: 'status=404', by: ['path'], of: ['bytes', 'method'] }],
  ['json', { where: 'status>=500 or absent=1', by: ['service', 'nothing'] }],
])('threads give the answer of a plain reading of %s', async ([kind, question], { box, expect }) => {
  execFileSync(process.execPath, [`${ROOT}/bench/make-logs.mjs`, kind, box.folder, '--events=7500', '--files=2']);
  const paths = ['20260101', '20260102'].map((day) => box.path(`${day}/${kind}.log`));
  expect(await answer(paths, question, 3)).toEqual(await answer(paths, question, 1));
});

test('what must be read in order gets no threads', async ({ box, expect }) => {
  const options = { threads: 2, report: new Report('stats'), blockSize: 100 };
  const sourceFor = (name, fields) => threadedSource([box.path(name)], questionOf(fields), options);
  box.write('a.log', Array(500).fill('2026-01-01 10:00:00 INFO a'));
  box.write('table.log', ['time,level,a', ...Array(5000).fill('1,2,3')]);
  expect(await sourceFor('a.log', ['level'])).toBeDefined();
  for (const [name, field] of [
    ['a.log', 'time'],
    ['table.log', 'a'],
    ['absent.log', 'a'],
  ])
    expect(await sourceFor(name, [field])).toBeUndefined();
});
