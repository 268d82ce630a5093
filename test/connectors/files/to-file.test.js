import { readdirSync } from 'node:fs';
import { describe } from 'vitest';
import { numbered, parseLines, ROOT, test } from '../../support/sandbox.js';

describe.concurrent('to-file', () => {
  test('names files by fields and time, with few of them open', async ({ box, expect }) => {
    const records = numbered(1, 400).map((message, at) =>
      JSON.stringify({ message, host: `h${at % 200}`, time: '2026-01-01T23:30:00Z' }),
    );
    const job = await box.sh(
      "ulimit -n 64; logkit to-file '{host}/{time:%Y%m%d}.log' --value '{message}' --tz Asia/Tokyo --max-open 8",
      records,
    );
    expect([job.status, box.read('h7/20260102.log')]).toEqual([0, 'line 8\nline 208\n']);
  });

  test('lets no value lead out of its folder', async ({ box, expect }) => {
    const records = ['../up', '..', '/etc/x', '', 'a\0b', '.ssh'].map((name) => JSON.stringify({ name }));
    await box.sh("logkit to-file 'top/in/{name}/x.log'", records);
    expect(readdirSync(box.path('top'))).toEqual(['in']);
    expect(readdirSync(box.path('top/in')).sort()).toEqual(['_', '__', '___up', '_etc_x', '_ssh', 'a_b']);
  });

  test('sets aside what it cannot place, in a file that any sink replays byte for byte', async ({ box, expect }) => {
    const odd = `{"id":9007199254740993, "name":"${'x'.repeat(300)}"}`;
    const first = await box.sh("logkit to-file '{name}.log' --dead-letter dead", ['{"name":"a"}', '{}', odd]);
    expect(first).toMatchObject({ status: 1, stderr: expect.stringContaining('the record has no name') });
    await box.sh(`logkit to-file again dead ${ROOT}/test/fixtures/dead-letters-v1.ndjson`);
    expect(box.read('again')).toBe(
      `{}\n${odd}\n{"message":"too large","file":"/var/log/app/a.log","@id":"9f2c41d07a3be655:4096"}\n`,
    );
  });

  test('replays its own dead letters once, though they are set aside again', async ({ box, expect }) => {
    box.write('dead', numbered(1, 20_000));
    expect((await box.sh("logkit to-file '{absent}.log' --dead-letter dead dead")).status).toBe(1);
    expect(box.read('dead').split('\n')).toHaveLength(40_001);
  });

  test('keeps within ulimit -n whatever --max-open says, and keeps the order of each file', async ({ box, expect }) => {
    const records = numbered(0, 19_999).map((_, n) => `{"u":${n % 500},"n":${n}}`);
    const job = await box.sh("ulimit -n 200; logkit to-file 'o/{u}' --value '{n}' --max-open 500", records);
    expect([job.status, readdirSync(box.path('o')).length]).toEqual([0, 500]);
    expect(box.read('o/7')).toBe(numbered(0, 39).reduce((text, _, at) => `${text}${7 + 500 * at}\n`, ''));
  });

  test('repairs a torn last line', async ({ box, expect }) => {
    box.write('out', '{"message":"whole"}\n{"mess');
    expect((await box.sh('logkit to-file out', ['next'])).stderr).toContain('half a line');
    expect([box.messages('out'), box.read('out.torn')]).toEqual([['whole', 'next'], '{"mess\n']);
  });

  test('notices that its file was rotated or deleted', async ({ box, expect }) => {
    const job = box.start('logkit to-file out');
    for (const [line, then] of [
      ['one', 'mv out out.1'],
      ['two', 'rm out'],
      ['three', ':'],
    ]) {
      job.stdin.write(`${line}\n`);
      await expect.poll(() => box.messages('out')).toEqual([line]);
      await box.sh(then);
    }
  });

  test('rolls between records, by size and by age, and compresses', async ({ box, expect }) => {
    await box.sh('logkit to-file out --roll-size 5KB --gzip', numbered(1, 1000));
    expect(readdirSync(box.folder).filter((name) => name.endsWith('.gz'))).toHaveLength(4);
    expect((await box.sh('zcat $(ls -tr out.*.gz); cat out')).messages.sort()).toEqual(numbered(1, 1000).sort());
    await box.sh('echo a | logkit to-file aged --roll-age 1s; sleep 1.1; echo b | logkit to-file aged --roll-age 1s');
    expect([box.messages('aged'), (await box.sh('cat aged.*')).messages]).toEqual([['b'], ['a']]);
  });

  test.for(['| logkit to-file out', '>> out'])(
    'a full disk under %s exits 2 and loses nothing',
    async (sink, { box, expect }) => {
      box.write('a.log', numbered(1, 200_000));
      const pipeline = `logkit tail --once --state s a.log ${sink}`;
      expect(await box.sh(`ulimit -f 9000; ${pipeline}`)).toMatchObject({
        status: 2,
        stderr: expect.stringContaining('cannot write'),
      });
      expect((await box.sh(pipeline)).status).toBe(0);
      expect(new Set(parseLines(box.read('out')).map(({ message }) => message)).size).toBe(200_000);
    },
  );
});
