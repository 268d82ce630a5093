import { describe } from 'vitest';
import { freePorts } from '../../scripts/services/toolbox.js';
import { readHealth } from '../../src/delivery/health/record.ts';
import { judge } from '../../src/pipelines/health/health.ts';
import { discreet } from '../../src/pipelines/health/listener.ts';
import { ROOT, test } from '../support/sandbox.js';

/** The exit status of `status`, and its row for the first pipeline. */
async function health(box, flags = '--state s') {
  const { status, records } = await box.sh(`logkit status --summary ${flags}`);
  return { status, ...records[0] };
}
const saying = (expect, text) => [expect.stringContaining(text)];

describe.concurrent('status', () => {
  test('is not fooled by a pattern that matches nothing, or a file that cannot be read', async ({ box, expect }) => {
    await box.sh('logkit run "tail --once --state s \'*.log\' | to-file out"');
    expect(await health(box)).toMatchObject({
      status: 1,
      state: 'failed',
      problems: saying(expect, 'no file matches'),
    });
    box.write('a.log', ['one']);
    await box.sh("ln -s loop.log loop.log; logkit run \"tail --once --state s '*.log' 'no/*' | to-file out\"");
    expect(await health(box)).toMatchObject({ status: 1, state: 'finished', unreadable: 1, unmatched: 1 });
    await box.sh('rm loop.log; mkdir no; touch no/b');
    expect(await health(box)).toMatchObject({ status: 0, healthy: true });
  });

  test.for([
    ['in the shell', 'logkit tail --once --state s a.log | logkit filter keep | logkit to-file "{absent}"'],
    ['behind a buffer', 'logkit run "tail --once --state s a.log | filter keep | buffer q | to-file \'{absent}\'"'],
    ['in a branch', `logkit tail --once --state s a.log | logkit route --when keep --to "logkit to-file '{absent}'"`],
  ])('adds up what later commands drop and set aside %s', async ([, pipeline], { box, expect }) => {
    await box.sh(
      `for run in 1 2; do printf 'keep\\nleave\\n' >> a.log; touch -d '1 minute ago' a.log; ${pipeline}; done`,
    );
    expect(await health(box)).toMatchObject({
      ...{ status: 1, read: 4, dropped: 2, dead_letters: 2, lag: 0 },
      problems: saying(expect, 'to-file.dead.ndjson'),
    });
  });

  test('shows the other pipelines if one state is missing', async ({ box, expect }) => {
    box.write('a.log', ['one']);
    await box.sh('logkit tail --once --state s a.log > out');
    expect(await health(box, '--state none --state s')).toMatchObject({ status: 2, pipeline: 's', healthy: true });
  });

  test('tells another machine the figures, and no names', ({ expect }) => {
    const pipeline = { lag: 7, problems: ['/secret is gone'], retrying: 'secret:9092', dead_letter_files: ['/secret'] };
    const told = discreet({ healthy: false, problems: ['/secret is wrong'], pipelines: [pipeline] });
    expect(told).toMatchObject({ healthy: false, pipelines: [{ lag: 7, problems: [expect.any(String)] }] });
    expect(JSON.stringify(told)).not.toContain('secret');
  });

  test('names the cause of retries, and then knows a kill from a stop', async ({ box, expect }) => {
    box.write('a.log', ['one']);
    const pipeline = 'trap : TERM; logkit tail --state s a.log | logkit to-exec --every 0 --retry-for 1h -- test -e up';
    const job = box.start(pipeline);
    const outage = () => readHealth(box.path('s'))?.commands.some(({ outage }) => outage);
    await expect.poll(outage).toBe(true);
    expect(await health(box)).toMatchObject({ status: 1, state: 'running', retrying: 'test ended with status 1' });
    box.write('up', '');
    await expect.poll(outage).toBe(false);
    await job.kill('SIGTERM');
    expect(await health(box)).toMatchObject({ status: 0, state: 'stopped', confirmed_seconds_ago: expect.any(Number) });
    expect((await health(box, '--state s --running')).status).toBe(1);

    const next = box.start(pipeline);
    await expect.poll(() => readHealth(box.path('s')).ended).toBe(undefined);
    await next.kill();
    expect(await health(box)).toMatchObject({ status: 1, state: 'died' });
  });

  test('takes several states, of any source', async ({ box, expect }) => {
    box.write('a.log', ['one']);
    box.write('in/b.log', ['two']);
    await box.sh('logkit tail --once --state a a.log > out; logkit spool --once --settle 0 --state b in > out');
    box.append('a.log', ['more']);
    const { status, stdout, stderr } = await box.sh(
      'logkit status --state a --state b --max-lag 1 --output prometheus',
    );
    expect([status, stderr]).toEqual([1, 'logkit status: a: 5 B behind, which is over --max-lag\n']);
    expect(stdout).toContain('logkit_healthy{pipeline="a"} 0\nlogkit_healthy{pipeline="b"} 1\n');
  });

  test('says so when no run answers', async ({ box, expect }) => {
    const [port] = await freePorts(1);
    expect(await box.sh(`logkit status --metrics ${port}`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Is logkit run running?'),
    });
  });
});

test('a record of version 1 opens, and shows a process that hangs', ({ expect }) => {
  const record = readHealth(`${ROOT}/test/fixtures/tail-journal-v1/state`);
  expect(judge({ name: 'old', running: true, record: { ...record, at: 0 } })).toMatchObject({
    state: 'unresponsive',
    healthy: false,
    read: record.read,
  });
});
