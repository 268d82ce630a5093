import { describe } from 'vitest';
import { killWhen, noted } from '../../support/killing.js';
import { numbered, test } from '../../support/sandbox.js';

describe.concurrent('exec', () => {
  test("gives a command's lines, shows its stderr and fails with it", async ({ box, expect }) => {
    const job = await box.sh(`logkit exec -- sh -c 'echo {\\"n\\":1e3}; echo oops >&2; printf last; exit 3'`);
    expect(job).toMatchObject({ status: 2, stdout: '{"n":1e3}\n{"message":"last"}\n' });
    expect(job.stderr).toMatch(/cannot be replayed.*oops.*status 3/s);
    expect((await box.sh('logkit exec --restart -- no-such-program')).stderr).toContain('cannot run no-such-program');
  });

  test('starts it again, each time later', async ({ box, expect }) => {
    const job = box.start("logkit exec --restart --restart-delay 10ms -- sh -c 'echo up; exit 1'");
    await expect.poll(() => job.stderr).toMatch(/in 10ms.*in (?:1[5-9]|20)[\d.]*ms.*in (?:3\d|40)[\d.]*ms/s);
    expect((await job.kill('SIGTERM')).status).toBe(0);
    expect(job.messages.slice(0, 3)).toEqual(['up', 'up', 'up']);
  });

  test.for(['SIGTERM', 'SIGKILL'])('takes what the command started with it on %s', async (signal, { box, expect }) => {
    const job = box.start(noted('exec', `exec -q -- sh -c 'trap "" TERM; sleep 600 & echo up; wait'`));
    await killWhen(box, 'exec', () => job.stdout !== '', signal);
    // The job ends only when all who share its standard error have.
    expect((await job.ended).status === 0).toBe(signal === 'SIGTERM');
  });
});

describe.concurrent('to-exec', () => {
  const alert = (command) => `logkit tail --once --state s a.log | logkit to-exec --value '{message}' -- ${command}`;

  test('loses no alert when the command fails, and does not run it for nothing', async ({ box, expect }) => {
    box.write('a.log', numbered(1, 80_000));
    expect(await box.sh(alert('false'))).toMatchObject({ status: 2, stderr: expect.stringContaining('status 1') });
    expect((await box.sh(alert('wc -l'))).stdout.trim()).toBe('80000');
    expect(await box.sh(alert('echo ran'))).toMatchObject({ status: 0, stdout: '' });
  });

  test('runs again and again behind a live source', async ({ box, expect }) => {
    box.write('a.log', ['one']);
    const job = box.start("logkit tail --state s a.log | logkit to-exec --every 50ms -- sh -c 'cat; echo {}'");
    await expect.poll(() => job.messages).toEqual(['one', undefined]);
    box.append('a.log', ['two']);
    await expect.poll(() => job.messages).toEqual(['one', undefined, 'two', undefined]);
  });

  test('retries when told to, and ends a command that hangs', async ({ box, expect }) => {
    const flaky = "sh -c 'test -e tried && exec cat; touch tried; exit 1'";
    expect(await box.sh(`echo a | logkit to-exec --retry-for 1m -- ${flaky}`)).toMatchObject({
      status: 0,
      messages: ['a'],
    });
    expect((await box.sh('echo a | logkit to-exec --timeout 100ms -- sleep 600')).stderr).toContain('--timeout');
  });
});
