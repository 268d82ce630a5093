import { readFileSync } from 'node:fs';
import { describe, vi } from 'vitest';
import { Report } from '../../../../src/base/report.ts';
import { KnownFiles } from '../../../../src/connectors/files/follow/state/known-files.ts';
import { numbered, ROOT, test } from '../../../support/sandbox.js';

const ONCE = 'logkit tail --once --state s a.log >> out';

describe.concurrent('the state', () => {
  test('is locked against a second run, until the first is killed', async ({ box, expect }) => {
    box.write('a.log', ['one']);
    const job = box.start('logkit tail --state s a.log > first');
    await expect.poll(() => box.messages('first')).toEqual(['one']);
    expect(await box.sh(ONCE)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('in use by another logkit'),
    });
    await job.kill();
    expect((await box.sh(ONCE)).status).toBe(0);
  });

  const DAMAGE = {
    emptied: ': > s',
    zeroed: 'head -c 500 /dev/zero > s',
    altered: `sed -i 's/"saved":[0-9]*/"saved":999/' s`,
    'lost with its copy': 'echo x | tee s s.prev > /dev/null',
  };
  test.for(Object.keys(DAMAGE))('falls back aloud when %s, and skips nothing', async (name, { box, expect }) => {
    box.write('a.log', ['one']);
    const { stderr } = await box.sh(
      `${ONCE}; echo two >> a.log; ${DAMAGE[name]}; logkit tail --once --from end --state s a.log > second`,
    );
    expect(stderr).toContain('s is damaged');
    expect(box.messages('second')).toContain('two');
  });

  test('that is in fact a log is refused and left alone', async ({ box, expect }) => {
    box.write('s', ['one', 'two']);
    expect(await box.sh(ONCE)).toMatchObject({ status: 2, stderr: expect.stringContaining('is not a state') });
    expect(box.read('s')).toBe('one\ntwo\n');
  });

  test('of a newer version is refused and left alone', async ({ box, expect }) => {
    box.write('s', '{"format":"logkit tail","version":99}');
    expect(await box.sh(ONCE)).toMatchObject({ status: 2, stderr: expect.stringContaining('newer logkit') });
    expect(box.read('s')).toContain('99');
  });

  test('that cannot be saved ends the pipeline with 2, and loses nothing', async ({ box, expect }) => {
    box.write('a.log', ['one']);
    const job = box.start('logkit tail --state s a.log | logkit to-file out');
    await expect.poll(() => box.read('s')).toContain('"saved":4');
    await box.sh('ln -s /dev/full s.tmp; echo two >> a.log');
    expect(await job.ended).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/cannot save the state .*no space left/),
    });
    await box.sh(`rm s.tmp; echo three >> a.log; ${ONCE}`);
    expect(new Set(box.messages('out'))).toEqual(new Set(['one', 'two', 'three']));
  });

  test('keeps positions when inputs and limits change', async ({ box, expect }) => {
    for (const name of ['a', 'b']) box.write(`${name}.log`, [name]);
    await box.sh(
      `${ONCE}; echo a2 >> a.log; logkit tail --once --state s b.log >> out; logkit tail --once --state s --max-line 1KiB '*.log' >> out`,
    );
    expect(box.messages('out')).toEqual(['a', 'b', 'a2']);
  });

  test('of version 1 opens', async ({ box, expect }) => {
    const { createHash } = await import('node:crypto');
    const saved = JSON.parse(
      readFileSync(`${ROOT}/test/fixtures/tail-state-v1.json`, 'utf8').replaceAll('/var/log/app', box.folder),
    );
    saved.checksum = createHash('sha256').update(JSON.stringify(saved.data)).digest('hex').slice(0, 16);
    box.write('s', JSON.stringify(saved));
    box.write('a.log', numbered(1, 1002));
    expect(await box.sh(ONCE)).toMatchObject({ status: 0, stderr: '' });
    expect(box.messages('out')).toEqual(numbered(1001, 1002));
    expect((await box.sh(`logkit status --state ${ROOT}/test/fixtures/tail-state-v1.json`)).stderr).toMatch(
      /^.*no file matches .var.log.*\n$/,
    );
  });
});

test('files that are long gone are forgotten, and idle ones never', ({ expect }) => {
  vi.useFakeTimers();
  const knownFiles = new KnownFiles({});
  const account = () => knownFiles.account({ seenFiles: new Map(), problems: new Map() }, 0, new Report('test'));
  knownFiles.add({ size: 1, read: 1, saved: 1, lost: 0 });
  for (let file = 0; file < 100_000; file++)
    knownFiles.add({ size: 1, read: 1, saved: 1, lost: 1, goneAt: Date.now() });
  const counts = [1000, 120_000, 86_400_000].map((ms) => {
    vi.advanceTimersByTime(ms);
    account();
    return knownFiles.generations.size;
  });
  vi.useRealTimers();
  expect([counts, knownFiles.lostEarlier]).toEqual([[100_001, 1001, 1], 100_000]);
});

describe.concurrent('status', () => {
  test('shows lag, its age and its cause, and exits 1 past a limit', async ({ box, expect }) => {
    box.write('a.log', ['one']);
    await box.sh(
      "logkit tail --once --state s '*.log' > out; echo two >> a.log; printf half > b.log; touch -d '2 hours ago' a.log",
    );
    expect(await box.sh('logkit status --state s --max-lag 8 --max-age 3h')).toMatchObject({
      status: 0,
      records: [
        { file: box.path('a.log'), size: 8, saved: 4, lag: 4, lost: 0, state: 'tail is not running', running: false },
        { file: box.path('b.log'), size: 4, saved: 0, state: 'waiting for the end of a line' },
      ],
    });
    expect((await box.sh('logkit status --state s --max-lag 7')).status).toBe(1);
    expect((await box.sh('logkit status --state s --max-age 1h')).status).toBe(1);
    expect((await box.sh('logkit status --state s --output table')).stdout).toContain('8 B behind');
  });

  test('rewinds chosen files, and no others', async ({ box, expect }) => {
    for (const name of ['a', 'b']) box.write(`${name}.log`, [name]);
    const run = "logkit tail --once --state s '*.log' >> out";
    await box.sh(`${run}; logkit status --state s --rewind 'b.*'; ${run}`);
    expect(box.messages('out')).toEqual(['a', 'b', 'b']);
    expect((await box.sh('logkit status --state s --rewind c.log')).status).toBe(2);
  });
});
