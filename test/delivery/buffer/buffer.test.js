import { readdirSync, readFileSync, statSync } from 'node:fs';
import { describe } from 'vitest';
import { audit, INTACT, killWhen, MERGE, noted, traces } from '../../support/killing.js';
import { numbered, ROOT, test } from '../../support/sandbox.js';

const segments = (box) => readdirSync(box.path('q')).filter((name) => name.endsWith('.seg'));
const used = (box) => segments(box).reduce((sum, name) => sum + statSync(box.path(`q/${name}`)).size, 0);
/** A queue of three frames, of which the first is confirmed. */
const fromFixture = (box) => box.sh(`cp -r ${ROOT}/test/fixtures/buffer-v1 q`);
const DRAIN = 'logkit buffer q --confirm < /dev/null';

describe.concurrent('buffer', () => {
  test('passes on more than it can hold, in order, and frees the space', async ({ box, expect }) => {
    const lines = numbered(1, 200_000);
    const { status } = await box.sh('logkit buffer q --max-size 1MiB | logkit to-file out', lines);
    expect([status, box.messages('out').join() === lines.join(), segments(box)]).toEqual([0, true, []]);
  });

  test('confirms to its source while the sink is stalled, up to --max-size', async ({ box, expect }) => {
    box.write('a.log', numbered(1, 2000));
    const stalled = 'until test -e go; do sleep 0.1; done; logkit to-file out';
    const job = box.start(`logkit tail --state s a.log | logkit buffer q --max-size 2MiB | { ${stalled}; }`);
    await expect.poll(() => box.read('s')).toContain(`"saved":${box.read('a.log').length}`);
    box.append('a.log', numbered(2001, 60_000));
    await expect.poll(() => job.stderr).toContain('is full');
    expect(used(box)).toBeLessThan(2.1 * 2 ** 20);
    box.write('go', '');
    await expect.poll(() => box.messages('out').length, { interval: 500 }).toBe(60_000);
  });

  const stages = ['tail --state s a.log', MERGE, 'buffer q', 'to-file out'];
  const pipeline = stages.map((stage) => noted(stage.split(' ')[0], stage)).join(' | ');
  test.for([
    ['tail', 'SIGKILL'],
    ['buffer', 'SIGKILL'],
    ['to-file', 'SIGKILL'],
    ['tail', 'SIGTERM'],
    ['buffer', 'SIGTERM'],
    ['to-file', 'SIGTERM'],
  ])('loses nothing when %s gets %s, and all end', async ([victim, signal], { box, expect }) => {
    const events = traces(40_000);
    box.write('a.log', events);
    const job = box.start(pipeline);
    await killWhen(box, victim, () => box.read('out') !== '', signal);
    expect((await job.ended).status === 0, job.stderr).toBe(signal === 'SIGTERM');
    const rerun = await box.sh(pipeline.replace('--state', '--once --state'));
    expect(rerun.status, rerun.stderr).toBe(0);
    expect(audit(box, ['out'], events)).toEqual(INTACT);
    if (signal === 'SIGTERM') expect(box.messages('out').length).toBe(events.length);
  });

  test('opens version 1, and skips a torn write', async ({ box, expect }) => {
    await fromFixture(box);
    box.append('q/000000000001.seg', readFileSync(box.path('q/000000000001.seg')).subarray(0, 20));
    const job = await box.sh(DRAIN);
    expect(job).toMatchObject({ status: 0, messages: ['two', 'three'], stderr: expect.stringContaining('unfinished') });
    expect((await box.sh(DRAIN)).stdout).toBe('');
  });

  test('sets damaged bytes aside and goes on after them', async ({ box, expect }) => {
    await fromFixture(box);
    const bytes = readFileSync(box.path('q/000000000001.seg'));
    bytes.write('TWO', bytes.indexOf('two'));
    box.write('q/000000000001.seg', bytes);
    const job = await box.sh(DRAIN);
    expect(job).toMatchObject({ status: 1, messages: ['three'] });
    expect(readFileSync(/kept them in (.*)/.exec(job.stderr)[1], 'latin1')).toContain('TWO');
  });

  test('starts from the beginning if its state is damaged', async ({ box, expect }) => {
    await fromFixture(box);
    box.write('q/state', Buffer.alloc(100));
    expect((await box.sh(DRAIN)).messages).toEqual(['one', 'two', 'three']);
  });

  test('fails, and names --max-size, when a later command holds all that fits', async ({ box, expect }) => {
    const { status, stderr } = await box.sh('seq 300000 | logkit run "buffer q --max-size 1MiB | stats"');
    expect([status, stderr]).toEqual([2, expect.stringContaining('Raise --max-size')]);
  });

  test('refuses a folder that is in use', async ({ box, expect }) => {
    const first = box.start('logkit buffer q --confirm');
    first.stdin.write('one\n');
    await expect.poll(() => first.messages).toEqual(['one']);
    expect(await box.sh(DRAIN)).toMatchObject({ status: 2, stderr: expect.stringContaining('in use') });
  });
});
