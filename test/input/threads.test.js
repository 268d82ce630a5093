import { execFileSync } from 'node:child_process';
import { renameSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, vi } from 'vitest';
import { Report } from '../../src/base/report.ts';
import { Zone } from '../../src/base/zone.ts';
import { fileSource } from '../../src/input/file-arguments.ts';
import { BlockQueue } from '../../src/input/threads/block-queue.ts';
import { threadedSource } from '../../src/input/threads/threaded-source.ts';
import { Selector } from '../../src/language/filter/selector.ts';
import { parseFilter } from '../../src/language/filter/syntax.ts';
import { filterJob } from '../../src/questions/jobs/filter.ts';
import { parseJob } from '../../src/questions/jobs/parse.ts';
import { patternsJob } from '../../src/questions/jobs/patterns.ts';
import { statsJob } from '../../src/questions/jobs/stats.ts';
import { patternsStage } from '../../src/questions/patterns/stage.ts';
import { statsStage } from '../../src/questions/stats/stage.ts';
import { forgetCatalogue } from '../../src/reading/formats/catalogue.ts';
import { layoutFormat } from '../../src/reading/formats/layout.ts';
import { FilterStage } from '../../src/transforms/filter.ts';
import { ParseStage } from '../../src/transforms/parse.ts';
import { asText, ROOT, test } from '../support/sandbox.js';

const zone = Zone.named('Europe/Berlin');

/** Each question gives its stage, and the job that does the same. */
const filter = (where) => (report) => {
  const expression = parseFilter(where);
  const selector = new Selector({ expression, zone }, report);
  const stage = new FilterStage(selector, { exitStatus: true }, report);
  return { stage, job: filterJob({ expression }, selector, stage) };
};
const parse = (own) => (report) => {
  const stage = new ParseStage({ zone, own, strict: true }, report);
  return { stage, own, job: parseJob({}, stage) };
};
const patterns = () => (report) => {
  const stage = patternsStage({ zone }, report);
  return { stage, job: patternsJob({}, stage) };
};
const stats =
  ({ where, by = [], of = [], distinct = [], ...rest }) =>
  (report) => {
    const expression = where && parseFilter(where);
    const selector = where && new Selector({ expression, zone, asked: true }, report);
    const stage = statsStage({ by, of, distinct, selector, zone, ...rest }, report);
    return { stage, job: statsJob({ expression, by, of, distinct }, stage.absorb) };
  };

/** All that a question prints and says, read with threads or without. */
async function answer(paths, question, threads, meanwhile) {
  const [said, printed] = [[], []];
  const report = new Report('', false, (line) => said.push(line));
  const { stage, job, own } = question(report);
  const options = { report, events: true, zone, own, threads, lists: job.kind.name === 'patterns' };
  const threaded = threadedSource(paths, options, { ...job, blockSize: 8000, absorb });
  if (threads > 1 && !threaded) throw new Error('no threads were used');
  function absorb(findings) {
    job.absorb(findings);
    meanwhile?.();
    meanwhile = undefined;
  }
  // The main thread takes no block until another has delivered one, however late that starts.
  const { claim } = BlockQueue.prototype;
  const held = vi.spyOn(BlockQueue.prototype, 'claim').mockImplementation(function () {
    return report.counts.has('blocks read by other threads') ? claim.call(this) : undefined;
  });
  const emit = async (batch) => printed.push((threaded ? batch : stage.push(batch)).bytes);
  const source = threaded ?? fileSource(paths, options);
  const failure = await source.run(emit, new AbortController().signal).catch((error) => error.message);
  held.mockRestore();
  if (!threaded || !job.finish) printed.push(stage.end().bytes);
  return { printed: Buffer.concat(printed).toString(), said, status: report.status, failure };
}

async function expectAlike(expect, paths, question, meanwhile) {
  const plain = await answer(paths, question, 1);
  expect(await answer(paths, question, 2, meanwhile)).toEqual(plain);
  return plain;
}

function madeLogs(box, kind) {
  execFileSync(process.execPath, [`${ROOT}/bench/make-logs.mjs`, kind, box.folder, '--events=4000', '--files=2']);
  return ['20260101', '20260102'].map((day) => box.path(`${day}/${kind}.log`));
}

describe('threads print and say what one thread does', () => {
  test.for([
    ['stats', 'app', stats({ by: ['level', 'note'], of: ['cost', 'time'], distinct: ['uid', 'message'] })],
    ['stats', 'access', stats({ where: 'status=404', by: ['path'], of: ['bytes', 'method'], maxGroups: 50 })],
    ['stats', 'json', stats({ where: 'status>=500 or absent=1', by: ['service', 'nothing'], of: ['latency_ms'] })],
    ['filter', 'app', filter('level=ERROR SocketTimeoutException')],
    ['filter', 'json', filter('staus=404')],
    ['parse', 'access', parse()],
    ['parse --layout', 'app', parse(layoutFormat('%d %p [%t] %c - seq=%X{n} %m%n'))],
    ['patterns', 'app', patterns()],
  ])('for %s of %s', async ([, kind, question], { box, expect }) => {
    const { printed, said } = await expectAlike(expect, madeLogs(box, kind), question);
    expect(printed + said.join()).not.toBe('');
  });

  test('through the hour that is repeated when clocks go back', async ({ box, expect }) => {
    const instants = Array.from({ length: 6000 }, (_, at) => Date.UTC(2026, 9, 24, 18) + at * 8000);
    const wall = (instant) => zone.iso(instant).slice(0, 19).replace('T', ' ');
    box.write(
      'a.log',
      instants.map((instant) => `${wall(instant)} INFO [main] a.B - all is as it should be`),
    );
    const { printed } = await expectAlike(expect, [box.path('a.log')], parse());
    expect(printed.match(/(?<="time":")[^"]+/g).map(Date.parse)).toEqual(instants);
  });

  test('among archives, tables, small files, absent ones and lines that do not parse', async ({ box, expect }) => {
    const [log] = madeLogs(box, 'app');
    const rows = ['time,level,a', ...Array(3000).fill('2026-01-01 10:00:00,INFO,3')];
    box.write('table.log', rows);
    box.write('old.log.gz', gzipSync(box.read('20260102/app.log')));
    box.write('small.log', ['no format', '{"broken', '{"also broken']);
    const tailed = rows.map((message, at) => JSON.stringify({ message, file: 'gone.csv', '@id': `s:${at * 30}` }));
    box.write('tailed.json', asText(tailed));
    const others = ['small.log', 'old.log.gz', 'absent.log', 'table.log', 'tailed.json'].map((name) => box.path(name));
    const { failure, printed } = await expectAlike(expect, [others[0], log, ...others, log], parse());
    expect(failure).toContain('absent.log');
    expect(printed.match(/"a":3/g)).toHaveLength(6000);
  });

  test('if a file is rotated meanwhile', async ({ box, expect }) => {
    const paths = madeLogs(box, 'app');
    await expectAlike(expect, paths, filter('level=WARN'), () => renameSync(paths[0], `${paths[0]}.1`));
  });
});

test('small files, and options that need the whole file, get no threads', ({ box, expect }) => {
  box.write('a.log', Array(500).fill('2026-01-01 10:00:00 INFO a'));
  const report = new Report('');
  const sourceFor = (options, blockSize = 100) =>
    threadedSource([box.path('a.log')], { report, threads: 2, ...options }, { ...parse()(report).job, blockSize });
  expect(sourceFor({})).toBeDefined();
  expect([sourceFor({}, 1000), sourceFor({ year: 2020 }), sourceFor({ threads: 1 })]).toEqual(Array(3).fill(undefined));
});

test("threads know the user's formats", async ({ box, expect }) => {
  box.write('own/pump.yaml', ["patterns: 'P%{INT:pump}~'"]);
  box.write('a.log', 'P7~dry\nand hot\n'.repeat(30_000));
  vi.stubEnv('LOGKIT_FORMATS', box.path('own'));
  forgetCatalogue();
  try {
    const { printed } = await expectAlike(expect, [box.path('a.log')], stats({ by: ['pump'] }));
    expect(printed).toBe('{"pump":7,"count":30000}\n');
  } finally {
    vi.unstubAllEnvs();
    forgetCatalogue();
  }
});
