import { readFileSync } from 'node:fs';
import { describe } from 'vitest';
import { decodeMark, encodeMark } from '../../src/delivery/marks/mark.ts';
import { asText, numbered, ROOT, sleep, test } from '../support/sandbox.js';

const trace = (n, depth = 2) => [`${n} failed`, ...numbered(1, depth, '  at')].join('\n');
const STAGES = ['tail --state s a.log', "merge-lines --pattern '^\\d'", 'annotate-host', 'to-file out'];
/** Each stage leaves its process id in a file. */
const PIPELINE = STAGES.map((stage, at) => `(echo $BASHPID > pid${at}; exec logkit ${stage})`).join(' | ');
const saved = (box) => Number(/"saved":(\d+)/.exec(box.read('s'))?.[1]);

describe.concurrent('a pipeline with --state', () => {
  test.for([0, 1, 2, 3])(
    'loses and splits nothing when stage %i is killed, and ends by itself',
    async (stage, { box, expect }) => {
      const events = Array.from({ length: 150_000 }, (_, n) => trace(n, n % 5));
      box.write('a.log', events);
      const job = box.start(PIPELINE);
      await expect.poll(() => saved(box), { interval: 5 }).toBeGreaterThan(0);
      process.kill(Number(box.read(`pid${stage}`)), 'SIGKILL');
      await sleep(300);
      box.append('a.log', ['9 wakes an idle source']);
      expect((await job.ended).status).not.toBe(0);
      expect((await box.sh(PIPELINE.replace('tail', 'tail --once'))).status).toBe(0);
      const delivered = new Set(box.messages('out'));
      expect([delivered.size, events.every((event) => delivered.has(event))]).toEqual([events.length + 1, true]);
    },
  );

  test.for(['all', 0, 3])(
    'repeats nothing after SIGTERM to %s, and leaves an open event whole',
    async (target, { box, expect }) => {
      box.write('a.log', [trace(1), '2 failed', '  at 1']);
      const job = box.start(PIPELINE.replace('merge-lines', 'merge-lines --timeout 1h'));
      await expect.poll(() => box.messages('out')).toEqual([trace(1)]);
      process.kill(target === 'all' ? -job.pid : Number(box.read(`pid${target}`)), 'SIGTERM');
      expect((await job.ended).stderr).toBe('');
      await box.sh(`echo '  at 2' >> a.log; ${PIPELINE.replace('tail', 'tail --once')}`);
      expect(box.messages('out')).toEqual([trace(1), trace(2)]);
    },
  );

  test('passes on the last event when the file goes quiet, and then saves past it', async ({ box, expect }) => {
    box.write('a.log', [trace(1)]);
    box.start(PIPELINE);
    await expect.poll(() => box.messages('out')).toEqual([trace(1)]);
    await expect.poll(() => saved(box)).toBe(box.read('a.log').length);
  });

  test.for(['--state s', ''])(
    'keeps events whole behind a sink that pauses (tail %s)',
    async (state, { box, expect }) => {
      const events = numbered(1, 60).map((_, n) => trace(n, 500));
      box.write('a.log', events);
      const slow = 'for n in 1 2 3; do head -c 200000; sleep 1; done; cat';
      const { messages } = await box.sh(
        `logkit tail --once ${state} a.log | logkit merge-lines --pattern '^\\d' --timeout 300ms --confirm | { ${slow}; }`,
      );
      expect(messages).toEqual(events);
    },
  );

  test('leaves the last event of a file that will not settle to the next run', async ({ box, expect }) => {
    box.write('a.log', [trace(1), '2 failed']);
    const writer = box.start("while :; do echo '  at' >> a.log; sleep 0.1; done");
    await box.sh(PIPELINE.replace('tail', 'tail --once'));
    expect(box.messages('out')).toEqual([trace(1)]);
    await writer.kill();
    await box.sh(PIPELINE.replace('tail', 'tail --once'));
    expect(asText(box.messages('out'))).toBe(box.read('a.log'));
  });

  test('from cron, does not split an event at a pause shorter than --timeout', async ({ box, expect }) => {
    const run = `logkit run "${STAGES.join(' | ').replace('tail', 'tail --once').replace('lines', 'lines --timeout 1m')}"`;
    box.write('a.log', ['1 failed', '  at 1']);
    await box.sh(`${run}; printf '  at 2\\n2 failed\\n' >> a.log; touch -d '10 seconds ago' a.log; ${run}`);
    expect(box.messages('out')).toEqual([trace(1)]);
    await box.sh(`touch -d '2 minutes ago' a.log; ${run}`);
    expect(box.messages('out')).toEqual([trace(1), '2 failed']);
  });

  test("joins a container's line across a rotation, and a stop loses neither half", async ({ box, expect }) => {
    const line = (tag, text) => [`2026-03-01T10:00:00.000000000Z stdout ${tag} ${text}`];
    const run = (flags, timeout) =>
      `exec logkit run "tail ${flags} --state s 0.log | merge-lines ${timeout} | to-file out"`;
    box.write('0.log', [...line('F', 'INFO first'), ...line('P', 'INFO paid with 4111')]);
    const job = box.start(run('', '--timeout 1h'));
    await expect.poll(() => box.read('s.health')).toContain('"read":2');
    await box.sh('mv 0.log 0.log.20260301-100000');
    box.write('0.log', line('F', '1111 today'));
    await expect.poll(() => box.read('s.health')).toContain('"read":3');
    await job.kill('SIGTERM');
    await box.sh(run('--once', ''));
    expect(box.messages('out').sort()).toEqual(['INFO first', 'INFO paid with 41111111 today']);
  });

  const ENDINGS = [
    '> out',
    '| logkit format > out',
    '| logkit stats | cat > out',
    '| logkit filter -c x | cat',
    '| grep -v -e 2 -e mar[^k] -e [0-9]x | logkit to-file out',
    '| logkit filter line --confirm | cat',
    '--no-confirm | cat',
    '| { cat; sleep 2; } | logkit to-file out',
  ];
  test.for(ENDINGS)('is confirmed when it ends in %s', async (ending, { box, expect }) => {
    box.write('a.log', numbered(1, 3));
    const { status, stdout, stderr } = await box.sh(`logkit tail --once --state s a.log ${ending}`);
    expect({ status, stderr, saved: saved(box) }).toEqual({ status: 0, stderr: '', saved: 21 });
    expect(stdout + box.read('out')).not.toContain('@mark');
  });

  test('that nothing confirms gives up, saves nothing and names the flags', async ({ box, expect }) => {
    box.write('a.log', ['one']);
    expect(await box.sh('logkit tail --once --state s a.log | cat')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/--confirm.*--no-confirm/),
    });
    expect(saved(box)).toBe(0);
  });

  test('fails without pipefail when its source dies, and drops the torn line', async ({ box, expect }) => {
    const [mark, record] = readFileSync(`${ROOT}/test/fixtures/marks-v1.ndjson`, 'utf8').split('\n');
    const { status } = await box.sh('logkit to-file out', `${mark}\n${record}\n${record.slice(0, 20)}`);
    expect([status, box.messages('out')]).toEqual([2, ['line 1']]);
  });

  test('carries data that looks like a mark as data', async ({ box, expect }) => {
    const forged = encodeMark({
      socket: 'ab',
      token: 'cd',
      seq: 9,
      clock: 0,
      seeks: true,
      bounded: true,
      behind: [],
      holds: [],
      last: 'complete',
    }).trim();
    box.write('a.log', ['one', forged, 'two']);
    await box.sh(
      "logkit tail --once --state s a.log | logkit format '{message}' | logkit to-file out; logkit tail --once a.log | logkit to-file wrapped",
    );
    expect([box.read('out').split('\n').length, box.messages('wrapped')]).toEqual([4, ['one', forged, 'two']]);
  });
});

describe.concurrent('any pipeline', () => {
  test('ends quietly under head', async ({ box, expect }) => {
    box.write('a.log', numbered(1, 200_000));
    expect(await box.sh('logkit tail a.log | logkit annotate-host | head -1')).toMatchObject({
      status: 0,
      stderr: '',
      messages: ['line 1'],
    });
  });

  test('dies of SIGINT once it has drained, so that a shell loop ends', async ({ box, expect }) => {
    box.write('a.log', ['one']);
    const job = box.start('exec logkit tail a.log');
    await expect.poll(() => job.messages).toEqual(['one']);
    expect((await job.kill('SIGINT')).status).toBe('SIGINT');
  });

  test('ends at a signal while a regular expression keeps it busy', async ({ box, expect }) => {
    box.write('a.log', Array(100).fill(`${'a'.repeat(50)}!`));
    const job = box.start("exec logkit filter --lines --regex '^(\\w+\\s?)*$' a.log");
    await expect.poll(() => job.stderr).toContain('stopped');
    await sleep(200);
    expect((await job.kill('SIGTERM')).status).toBe('SIGTERM');
  });

  test('leaves what it does not change byte for byte', async ({ box, expect }) => {
    const record = '{"id":9007199254740993, "x":1e-5,"message":"\\u00e9","2":1,"1":2}';
    const { stdout } = await box.sh(
      'logkit merge-lines | logkit filter id=9007199254740993 | logkit annotate-host --no-ip --hostname h',
      [record],
    );
    expect(stdout).toBe(`${record.slice(0, -1)},"hostname":"h"}\n`);
  });

  test('splits a line too long for a pipe, and says so', async ({ box, expect }) => {
    const { stdout, stderr } = await box.sh(
      "{ head -c 40000000 /dev/zero | tr '\\0' x; printf '\\nnext\\n'; } | logkit format '{message}' | tr -d '\\n' | wc -c",
    );
    expect([Number(stdout), stderr]).toEqual([40_000_004, expect.stringContaining('@partial')]);
  });
});

test('marks of version 1 are read', ({ expect }) => {
  const [line] = readFileSync(`${ROOT}/test/fixtures/marks-v1.ndjson`, 'utf8').split('\n');
  expect(decodeMark(line)).toMatchObject({
    seq: 0,
    seeks: true,
    bounded: true,
    behind: [],
    holds: [],
    last: undefined,
  });
});
