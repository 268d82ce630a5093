import { gzipSync } from 'node:zlib';
import { describe } from 'vitest';
import { asText, numbered, sleep, test } from '../../../support/sandbox.js';

describe.concurrent('tail finds files', () => {
  test('by wildcards in folders, ** and regular expressions, less those excluded', async ({ box, expect }) => {
    for (const name of ['a/1/app.log', 'a/2/app.log', 'a/x/y/app.log', 'a/1/gc.log']) box.write(name, [name]);
    const found = async (args) => (await box.sh(`logkit tail --once ${args}`)).messages.sort();
    expect(await found("'a/*/app.log'")).toEqual(['a/1/app.log', 'a/2/app.log']);
    expect(await found("'a/**/*.log' --exclude 'gc.*' --exclude 'a/2/*'")).toEqual(['a/1/app.log', 'a/x/y/app.log']);
    expect(await found(`--path-regex '${box.folder}/a/\\d+/(app|gc)\\.log'`)).toEqual([
      'a/1/app.log',
      'a/1/gc.log',
      'a/2/app.log',
    ]);
  });

  test('and gives each line its full path and an id that survives a rename', async ({ box, expect }) => {
    box.write('a [1].log', ['one', 'two']);
    const { stdout, records } = await box.sh("logkit tail --once 'a [1].log'");
    expect(stdout.split('\n')[1]).toMatch(/^\{"message":"two","file":"\/.*\/a \[1\].log","@id":"[0-9a-f]{16}:4"\}$/);
    const again = await box.sh("mv 'a [1].log' b.log; echo three >> b.log; logkit tail --once b.log --file-key path");
    expect(again.records[1]).toEqual({ message: 'two', path: box.path('b.log'), '@id': records[1]['@id'] });
  });

  test('that appear later, from their first line, even with --from end', async ({ box, expect }) => {
    box.write('logs/20260101/app.log', ['old']);
    const job = box.start("logkit tail --from end --state s 'logs/*/app.log' > out");
    await expect.poll(() => box.read('s')).toContain('app.log');
    box.append('logs/20260101/app.log', ['new']);
    box.write('logs/20260102/app.log', ['first']);
    await expect.poll(() => box.messages('out').sort()).toEqual(['first', 'new']);
    await job.kill('SIGTERM');
    box.write('logs/20260103/app.log', ['while down']);
    expect((await box.sh("logkit tail --once --from end --state s 'logs/*/app.log' --confirm")).messages).toEqual([
      'while down',
    ]);
  });

  test('and starts at the last lines when asked', async ({ box, expect }) => {
    box.write('a.log', numbered(1, 100_000));
    box.write('b.log.gz', gzipSync(asText(numbered(1, 100_000))));
    for (const name of ['a.log', 'b.log.gz'])
      expect((await box.sh(`logkit tail --once -n 3 ${name}`)).messages).toEqual(numbered(99_998, 100_000));
  });

  test('and says when there are none, or one cannot be read', async ({ box, expect }) => {
    expect(await box.sh("logkit tail --once 'nothing/*.log'")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('no file matches'),
    });
    box.write('good.log', ['fine']);
    const { status, stderr, messages } = await box.sh(
      "ln -s loop.log loop.log; echo x | xz > packed.log; logkit tail --once '*.log'",
    );
    expect({ status, messages }).toEqual({ status: 1, messages: ['fine'] });
    expect(stderr).toMatch(/loop.log: too many symbolic links/);
    expect(stderr).toMatch(/packed.log: it is compressed with xz/);
  });

  test('but never reads its own output or state', async ({ box, expect }) => {
    box.write('a.log', ['one']);
    await box.sh("for run in 1 2 3; do logkit tail --once --state s '*' >> out; done");
    expect(box.messages('out')).toEqual(['one']);
  });

  test('by the ten thousand, with few descriptors', async ({ box, expect }) => {
    for (let file = 0; file < 10_000; file++) box.write(`logs/${file}.log`, [`first ${file}`]);
    const job = box.start("ulimit -n 256; logkit tail --state s 'logs/*.log' > out");
    await expect.poll(() => box.messages('out').length, { timeout: 60_000 }).toBe(10_000);
    box.append('logs/17.log', ['second']);
    await expect.poll(() => box.messages('out').at(-1)).toBe('second');
    expect((await job.kill('SIGTERM')).stderr).toBe('');
  });

  test('and a busy one starves neither the others nor a signal', async ({ box, expect }) => {
    box.write('quiet.log', '');
    box.write('hot.log', asText(numbered(1, 1000, 'x'.repeat(1000))).repeat(300));
    const job = box.start(
      "logkit tail '*.log' | { head -c 1 > /dev/null; echo needle >> quiet.log; grep -n -m1 needle; }",
    );
    await expect.poll(() => job.stdout).toContain('needle');
    expect(Number.parseInt(job.stdout, 10)).toBeLessThan(200_000);
    expect((await job.kill('SIGTERM')).stderr).toBe('');
  });
});

describe.concurrent('tail reads lines', () => {
  test('and holds half of one until it is whole, or has waited long enough', async ({ box, expect }) => {
    box.write('a.log', '{"a":');
    const job = box.start('logkit tail a.log --partial-wait 4s');
    await sleep(1000);
    box.append('a.log', '1}\nlast');
    await expect.poll(() => job.messages).toEqual(['{"a":1}', 'last']);
    box.append('a.log', ' words\nnext\n');
    await expect.poll(() => job.messages.length).toBe(4);
    expect(job.records).toMatchObject([
      {},
      { '@partial': true },
      { message: ' words', '@continued': true },
      { message: 'next' },
    ]);
  });

  test('and leaves half of one for the next run of --once --state', async ({ box, expect }) => {
    box.write('a.log', 'one\ntw');
    expect((await box.sh('logkit tail --once --state s a.log >> out')).stderr).toContain('half a line');
    await box.sh('echo o >> a.log; logkit tail --once --state s a.log >> out');
    expect(box.messages('out')).toEqual(['one', 'two']);
  });

  test('of any length, split at characters and losing no byte', async ({ box, expect }) => {
    const long = `a${'转账😀'.repeat(1_000_000)}`;
    box.write('a.log', [long, 'normal']);
    const { records, messages, stderr } = await box.sh('logkit tail --once a.log');
    expect(records.map((record) => [record['@partial'], record['@continued']])).toEqual([
      [true, undefined],
      [true, true],
      [undefined, true],
      [undefined, undefined],
    ]);
    expect(messages.slice(0, 3).join('') === long).toBe(true);
    expect(stderr).toContain('a line of over 4 MiB');
  });

  test('less a BOM and the CR of CRLF', async ({ box, expect }) => {
    box.write('a.log', '\ufeff{"a":1}\r\n\r\ntwo\r\n');
    const { records } = await box.sh('logkit tail --once a.log');
    expect(records.map((record) => [record.message, record['@id'].split(':')[1]])).toEqual([
      ['{"a":1}', '0'],
      ['', '12'],
      ['two', '14'],
    ]);
  });

  test('with bad bytes replaced and named', async ({ box, expect }) => {
    box.write('a.log', Buffer.from('caf\xe9 ok\nnext\n', 'latin1'));
    expect(await box.sh('logkit tail --once a.log')).toMatchObject({
      messages: ['caf\ufffd ok', 'next'],
      stderr: expect.stringContaining('--encoding'),
    });
    expect((await box.sh('logkit tail --once a.log --encoding latin1')).messages).toEqual(['café ok', 'next']);
  });

  test('in windows-1252, with the signs that ISO 8859-1 lacks', async ({ box, expect }) => {
    box.write('a.log', Buffer.from('\xff \x80 5 \x93paid\x94\n', 'latin1'));
    expect((await box.sh('logkit tail --once a.log --encoding windows-1252')).messages).toEqual(['ÿ € 5 “paid”']);
  });

  test('in GBK, with a character split over two writes', async ({ box, expect }) => {
    box.write('a.log', Buffer.of(0x61, 0x0a, 0xd6));
    const job = box.start('logkit tail a.log --encoding GBK');
    await expect.poll(() => job.messages).toEqual(['a']);
    box.append('a.log', Buffer.of(0xd0, 0xce, 0xc4, 0x0a));
    await expect.poll(() => job.messages).toEqual(['a', '中文']);
  });

  test.for(['utf-16le', 'utf-16be'])('in %s, across a restart', async (encoding, { box, expect }) => {
    const bytes = (text) =>
      encoding === 'utf-16le' ? Buffer.from(text, 'utf16le') : Buffer.from(text, 'utf16le').swap16();
    box.write('a.log', bytes('\ufeff上\u0a41\u0100\u0a41\r\n'));
    expect((await box.sh('logkit tail --once a.log')).stderr).toContain(`--encoding ${encoding}`);
    await box.sh(`logkit tail --once --state s a.log --encoding ${encoding} >> out`);
    box.append('a.log', bytes('two\r\n'));
    await box.sh(`logkit tail --once --state s a.log --encoding ${encoding} >> out`);
    expect(box.messages('out')).toEqual(['上\u0a41\u0100\u0a41', 'two']);
  });

  test('past a hole, at offsets beyond 2^32', async ({ box, expect }) => {
    const { records, stderr } = await box.sh(
      'echo before > a.log; truncate -s 4300000000 a.log; echo after >> a.log; logkit tail --once a.log',
    );
    expect(records).toMatchObject([
      { message: 'before' },
      { message: 'after', '@id': expect.stringMatching(/:4300000000$/) },
    ]);
    expect(stderr.match(/hole of .* NUL/g)).toEqual(['hole of 4,299,999,993 NUL']);
  });

  test('where zeros at the end later become text', async ({ box, expect }) => {
    box.write('a.log', `one\n${'\0'.repeat(12)}`);
    const job = box.start('logkit tail a.log');
    await expect.poll(() => job.messages).toEqual(['one']);
    box.write('a.log', 'one\nhello world\n', 'r+');
    await expect.poll(() => job.messages).toEqual(['one', 'hello world']);
  });
});
