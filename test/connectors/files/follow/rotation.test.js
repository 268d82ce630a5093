import { gzipSync } from 'node:zlib';
import { describe } from 'vitest';
import { program } from '../../../../scripts/services/toolbox.js';
import { asText, numbered, sleep, test } from '../../../support/sandbox.js';

const BANNER = numbered(1, 300, 'the same banner');
const once = (glob = 'a.log') => `logkit tail --once --state s '${glob}' >> out`;
/** A reader that takes nothing until the file `go` exists. */
const STALLED = '{ until [ -e go ]; do sleep 0.1; done; cat; }';

describe.concurrent('while tail runs', () => {
  test('a renamed file is finished first, late lines too, however slow the sink', async ({ box, expect }) => {
    box.write('a.log', numbered(1, 100_000));
    box.start(`logkit tail --state s --no-confirm a.log | ${STALLED} > out`);
    await expect.poll(() => box.read('s')).toContain('a.log');
    await box.sh('mv a.log a.log.1; echo new > a.log; touch go');
    await expect.poll(() => box.messages('out').at(-1)).toBe('new');
    box.append('a.log.1', ['late']);
    await expect.poll(() => box.messages('out')).toEqual([...numbered(1, 100_000), 'new', 'late']);
  });

  test('generations that are deleted behind a blocked sink are still read', async ({ box, expect }) => {
    box.write('a.log', numbered(1, 100_000));
    box.start(`logkit tail --state s --no-confirm a.log | ${STALLED} > out`);
    for (const generation of [1, 2, 3]) {
      await expect.poll(() => box.read('s').split('"head"').length - 1).toBe(generation);
      await box.sh(`rm a.log; echo generation ${generation} > a.log`);
    }
    box.write('go', '');
    await expect.poll(() => box.messages('out')).toEqual([...numbered(1, 100_000), ...numbered(1, 3, 'generation')]);
  });

  test('a deleted file is let go behind a blocked sink once an archive has it', async ({ box, expect }) => {
    box.write('a.log', numbered(1, 200_000));
    box.start(`(echo $BASHPID > pid; exec logkit tail --state s --no-confirm a.log) | ${STALLED} > out`);
    await expect.poll(() => box.read('s')).toContain('a.log');
    await box.sh('echo last >> a.log; mv a.log a.log.1; gzip a.log.1');
    await expect.poll(() => box.read('s')).toContain('a.log.1.gz');
    expect((await box.sh('ls -l /proc/$(cat pid)/fd; touch go')).stdout).not.toContain('deleted');
    await expect.poll(() => box.messages('out')).toEqual([...numbered(1, 200_000), 'last']);
  });

  test('--max-deleted gives a file up, and says exactly what was lost', async ({ box, expect }) => {
    box.write('a.log', numbered(1, 500_000));
    const job = box.start(`logkit tail --state s --no-confirm --max-deleted 1MB a.log | ${STALLED} > out`);
    await expect.poll(() => box.read('s')).toContain('a.log');
    await box.sh('rm a.log');
    await expect.poll(() => job.stderr).toMatch(/lost [\d,]+ bytes of .*a.log \(bytes \d+ to 5888895\)/);
    await expect.poll(async () => (await box.sh('logkit status --state s')).records[0].lost).toBeGreaterThan(5_000_000);
  });

  test('copytruncate is noticed even if the file has grown past the old position', async ({ box, expect }) => {
    box.write('a.log', numbered(1, 1000));
    const job = box.start('logkit tail a.log');
    await expect.poll(() => job.messages.length).toBe(1000);
    process.kill(-job.pid, 'SIGSTOP');
    await box.sh('echo unread >> a.log; cp a.log a.log.1');
    box.write('a.log', numbered(2001, 5000));
    process.kill(-job.pid, 'SIGCONT');
    await expect.poll(() => job.messages).toEqual([...numbered(1, 1000), 'unread', ...numbered(2001, 5000)]);
  });

  test('lines written between the copy and the truncation repeat nothing', async ({ box, expect }) => {
    box.write('a.log', numbered(1, 1000));
    const job = box.start("logkit tail 'a.log*'");
    await expect.poll(() => job.messages.length).toBe(1000);
    await box.sh('cp a.log a.log.1; sleep 0.1; echo between >> a.log');
    await expect.poll(() => job.messages.at(-1)).toBe('between');
    box.write('a.log', ['after']);
    await expect.poll(() => job.messages).toEqual([...numbered(1, 1000), 'between', 'after']);
  });

  test('rotation after rotation, with gzip, sends each line once', async ({ box, expect }) => {
    box.write('a.log', '');
    const job = box.start("logkit tail 'a.log*'");
    await box.sh(
      'for n in $(seq 1 30); do echo "line $n" >> a.log; sleep 0.05; mv a.log a.log.$n; gzip a.log.$n; done; echo "line 31" > a.log',
    );
    await expect.poll(() => job.messages.toSorted()).toEqual(numbered(1, 31).sort());
    await sleep(7000);
    expect(job.messages).toHaveLength(31);
  });

  test('a swapped link is followed, and a link and its target count once', async ({ box, expect }) => {
    box.write('v1/app.log', ['one']);
    box.write('v2/app.log', ['new']);
    const job = box.start("ln -s v1 current; logkit tail current/app.log 'v1/*.log'");
    await expect.poll(() => job.messages).toEqual(['one']);
    await box.sh('echo two >> v1/app.log; ln -sfn v2 current');
    await expect.poll(() => job.messages.toSorted()).toEqual(['new', 'one', 'two']);
  });

  test('a size that briefly looks smaller is no truncation', async ({ box, expect }) => {
    const text = asText(numbered(1, 1000));
    box.write('a.log', text);
    const job = box.start('logkit tail a.log');
    await expect.poll(() => job.messages.length).toBe(1000);
    box.write('a.log', text.slice(0, 5000));
    await sleep(30);
    box.append('a.log', `${text.slice(5000)}line 1001\n`);
    await expect.poll(() => job.messages).toEqual(numbered(1, 1001));
  });

  test('an unfinished archive is read on when it grows', async ({ box, expect }) => {
    const packed = gzipSync(asText(numbered(1, 50_000)));
    box.write('a.log.gz', packed.subarray(0, 40_000));
    const job = box.start('logkit tail a.log.gz');
    await expect.poll(() => job.stderr).toContain('unfinished');
    box.append('a.log.gz', packed.subarray(40_000));
    await expect.poll(() => job.messages).toEqual(numbered(1, 50_000));
  });
});

describe.concurrent('between two runs', () => {
  const ROTATIONS = {
    'a rename': 'mv a.log a.log.1',
    'a rename to any name': 'mv a.log kept',
    'a dated name': 'mv a.log a-2026-01-01.log; gzip a-2026-01-01.log',
    copytruncate: 'cp a.log a.log.1; : > a.log',
    gzip: 'gzip a.log',
  };
  const cases = Object.keys(ROTATIONS).flatMap((name) => [
    [name, 2],
    [name, 2000],
  ]);
  test.for(cases)('%s of a file of %i lines loses and repeats nothing', async ([name, size], { box, expect }) => {
    box.write('a.log', numbered(1, size));
    await box.sh(`${once()}; echo unread >> a.log; ${ROTATIONS[name]}`);
    box.append('a.log', numbered(1, 3000, 'new'));
    expect(await box.sh(`${once()}; ${once()}`)).toMatchObject({ status: 0, stderr: '' });
    expect(box.messages('out')).toEqual([...numbered(1, size), 'unread', ...numbered(1, 3000, 'new')]);
  });

  test.for(['a.log', 'a.log*'])(
    'two rotations of files with one banner are read oldest first, under %s',
    async (glob, { box, expect }) => {
      const generation = (name) => [...BANNER, ...numbered(1, 5, name)];
      box.write('a.log', generation('first'));
      await box.sh(`${once(glob)}; echo unread >> a.log; mv a.log a.log.2; gzip a.log.2; sleep 0.05`);
      box.write('a.log.1', generation('second'));
      await sleep(50);
      box.write('a.log', generation('third'));
      await box.sh(`${once(glob)}; ${once(glob)}`);
      expect(box.messages('out')).toEqual([
        ...generation('first'),
        'unread',
        ...generation('second'),
        ...generation('third'),
      ]);
    },
  );

  test('generations from before the first run stay unread', async ({ box, expect }) => {
    await box.sh(
      `echo current > a.log; echo ancient > a.log.1; ${once()}; mv a.log.1 a.log.2; gzip a.log.2; mv a.log a.log.1; echo new > a.log; ${once()}`,
    );
    expect(box.messages('out')).toEqual(['current', 'new']);
  });

  test('a file made again is read from its start, and the gap is named', async ({ box, expect }) => {
    box.write('a.log', ['fatal']);
    const { stderr } = await box.sh(`${once()}; rm a.log; printf 'fatal\\nagain\\n' > a.log; ${once()}`);
    expect(box.messages('out')).toEqual(['fatal', 'fatal', 'again']);
    expect(stderr).toMatch(/a.log was truncated or deleted.*after byte 6/);
  });

  test('files side by side with the same content all ship', async ({ box, expect }) => {
    for (const name of ['a.log', 'b.log', 'a.log.1']) box.write(name, BANNER);
    await box.sh(once('*.log*'));
    expect(box.messages('out')).toHaveLength(3 * BANNER.length);
  });

  test('a move to another disk keeps the position', async ({ box, expect }) => {
    box.write('a.log', numbered(1, 1000));
    await box.sh(`${once()}; cp a.log copy; mv copy a.log; echo more >> a.log; ${once()}`);
    expect(box.messages('out')).toEqual([...numbered(1, 1000), 'more']);
  });

  test('unconfirmed bytes that are gone are counted', async ({ box, expect }) => {
    box.write('a.log', numbered(1, 1000));
    const job = box.start('logkit tail --state s a.log | sleep 100');
    await expect.poll(() => box.read('s')).toContain('a.log');
    await job.kill();
    expect(await box.sh(`echo new > a.log; ${once()}`)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/lost 8,893 bytes of .*a.log/),
    });
    expect((await box.sh('logkit status --state s --output prometheus')).stdout).toContain('logkit_lost_bytes 8893\n');
  });
});

describe.concurrent('a new file named after the log', () => {
  /** Rotates twice while tail is down, so that the generation in `second` is one that it never saw. */
  const rotateTwice = (first, second) =>
    `echo one > a.log; ${once()}; mv a.log '${first}'; echo two > a.log; sleep 0.02; mv a.log '${second}'
     echo three > a.log; ${once()}`;

  test.for([
    ['a.log.20260101T100000Z', 'a.log.20260101T100000Z-0001'],
    ['a.log.Mon', 'a.log.Tue'],
    ['elsewhere', 'a.log@2026-Jan-02'],
    ['elsewhere', 'a.log~2~'],
    ['elsewhere', '2026-01-02-a.log'],
    ['elsewhere', 'a_2026-01-02_10h00.log'],
    ['a.2.log', 'a.1.log'],
    ['a.log.3fa9c', 'a.log.b71e0'],
    ['a.2', 'a.1'],
  ])('is sent if it is a generation: %s, then %s', async ([first, second], { box, expect }) => {
    expect(await box.sh(rotateTwice(first, second))).toMatchObject({ status: 0, stderr: '' });
    expect(box.messages('out')).toEqual(['one', 'two', 'three']);
  });

  test.for(['a.log.saved', 'a-b.log', 'a.1.log', 'a.7'])(
    'is reported if it may be: %s',
    async (name, { box, expect }) => {
      const reported = { status: 1, stderr: expect.stringContaining(`${name} is not sent`) };
      expect(await box.sh(rotateTwice('a.log.1', name))).toMatchObject(reported);
      expect(await box.sh('logkit status --state s')).toMatchObject(reported);
      expect(await box.sh(`logkit tail --once --state s a.log ${name} >> out`)).toMatchObject({ status: 0 });
      expect(box.messages('out')).toEqual(['one', 'three', 'two']);
    },
  );

  test('is mentioned once if the log was not rotated, and never if it is another log', async ({ box, expect }) => {
    box.write('a.log', ['one']);
    box.write('a-errors.log', ['other']);
    const { stderr, status } = await box.sh(`${once()}; echo x > a.log.notes; ${once()}; ${once()}
      for log in a a-errors; do mv $log.log $log.log.1; echo $log > $log.log; done; ${once()}`);
    expect([status, stderr]).toEqual([0, expect.stringMatching(/^[^\n]*a.log.notes is new and is not sent[^\n]*\n$/)]);
    expect(box.messages('out')).toEqual(['one', 'a']);
  });

  test.for(['', '--gzip'])('is read in order if to-file %s rolled it', async (flag, { box, expect }) => {
    const roll = (lines) => `seq ${lines} | logkit to-file a.log --value '{message}' --roll-size 1KB ${flag}`;
    const all = numbered(1, 2000, '').map((line) => line.trim());
    await box.sh(`${roll('100')}; ${once()}; ${roll('101 2000')}; ${once()}`);
    expect(box.messages('out')).toEqual(all);
    expect((await box.sh("logkit tail --once 'a.log*'")).messages).toEqual(all);
  });
});

test.concurrent('finishes a log that was rotated into a folder beside it while tail was down', async ({
  box,
  expect,
}) => {
  const once = 'touch -d -1min logs/a.log; logkit tail --once --state s logs/a.log >> out';
  box.write('logs/a.log', ['one']);
  const job = await box.sh(
    `${once}; echo two >> logs/a.log; mkdir logs/old; mv logs/a.log logs/old/a.log.1; echo three > logs/a.log; ${once}`,
  );
  expect([job.status, box.messages('out')]).toEqual([0, ['one', 'two', 'three']]);
});

test.concurrent('follows a deleted file for as long as a program has it open', async ({ box, expect }) => {
  box.start('exec 3>> a.log; echo one >&3; until [ -s out ]; do sleep .1; done; rm a.log; sleep 8; echo two >&3');
  box.start('logkit tail --state s a.log > out');
  await expect.poll(() => box.messages('out')).toEqual(['one', 'two']);
});

test.concurrent('sends a log once that zstd has packed and left in place', async ({ box, expect }) => {
  const zstd = program('zstd', { conda: 'zstd', debian: 'zstd' });
  const once = 'touch -d -1min a.log; logkit tail --once --state s a.log >> out';
  box.write('a.log', ['one']);
  await box.sh(`${once}; echo two >> a.log; mv a.log a.log.1; ${zstd} -q a.log.1; echo three > a.log; ${once}`);
  expect(box.messages('out')).toEqual(['one', 'two', 'three']);
});
