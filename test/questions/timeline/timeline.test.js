import { gzipSync } from 'node:zlib';
import { describe } from 'vitest';
import { seeded } from '../../support/random.js';
import { asText, test } from '../../support/sandbox.js';

const iso = (second) => new Date(Date.UTC(2026, 0, 1) + second * 1000).toISOString();

describe.concurrent('timeline', () => {
  test('merges whole events of different formats and zones', async ({ box, expect }) => {
    box.write('app.log', ['2026-01-01 10:00:01 ERROR no', '\tat a.B', '2026-01-01 10:00:05 INFO late']);
    box.write('web.gz', gzipSync(asText(['::1 - - [01/Jan/2026:11:00:02 +0100] "GET / HTTP/1.1" 502 0'])));
    box.write('api.json', ['{"ts":1767261600,"msg":"first"}', '{"msg":"no time"}', '{"ts":1767261603,"msg":"é"}']);
    const job = await box.sh("logkit timeline --until '2026-01-01 10:00:05' app.log absent web.gz api.json");
    expect(job.records).toMatchObject([
      { msg: 'first', time: '2026-01-01T10:00:00.000Z', file: box.path('api.json') },
      { msg: 'no time' },
      { message: '2026-01-01 10:00:01 ERROR no\n\tat a.B' },
      { time: '2026-01-01T10:00:02.000Z', file: box.path('web.gz') },
      { msg: 'é' },
    ]);
    expect(job).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/1 event with no time.*\n.*absent: no such file/),
    });
  });

  test('sorts files that step back, and a stray date holds nothing up', async ({ box, expect }) => {
    const { below } = seeded(1);
    for (const name of 'abc')
      box.write(
        name,
        Array.from(
          { length: 8000 },
          (_, at) => `${at === 5 ? '2066-01-01 00:00:00' : iso(at - below(60))} INFO ${name}`,
        ),
      );
    const job = await box.sh('logkit timeline a b c');
    const times = job.records.map(({ time }) => time);
    expect(times).toHaveLength(24_000);
    expect(times.join()).toBe(times.toSorted().join());
    expect(job.stderr).toBe('');
  });

  test('counts the events that come too late for their place', async ({ box, expect }) => {
    box.write('a', [...Array.from({ length: 30_000 }, (_, at) => `${iso(at)} INFO x`), `${iso(1)} INFO late`]);
    expect(await box.sh('logkit timeline a | wc -l')).toMatchObject({
      stdout: '30001\n',
      stderr: expect.stringContaining('1 event came out of order'),
    });
  });

  test('takes more files than it may have open', async ({ box, expect }) => {
    for (let file = 0; file < 150; file++)
      box.write(
        `${file}.log`,
        [0, 1].map((at) => `${iso(150 * at + file)} INFO x`),
      );
    const { records } = await box.sh('ulimit -n 64; logkit timeline *.log');
    expect(records.map(({ time }) => time)).toEqual(Array.from({ length: 300 }, (_, at) => iso(at)));
  });

  test('shows every time on one clock, and the file of a record that came from another', async ({ box, expect }) => {
    box.write('ny.log', ['2026-01-01 05:00:00,000 INFO [main] a.B - first']);
    box.write('b.json', ['{"ts":1767261601,"msg":"second","n":1}', '{"msg":"third"}']);
    const line = 'logkit parse --tz -05:00 ny.log > ny.json; logkit timeline --output text --tz +01:00 ny.json b.json';
    expect((await box.sh(line)).stdout.split('\n')).toEqual([
      'ny.json 2026-01-01T11:00:00.000+01:00 INFO  first thread=main logger=a.B',
      'b.json  2026-01-01T11:00:01.000+01:00 second n=1',
      'b.json                                third',
      '',
    ]);
  });

  test('names the file on each line of text, in one column', async ({ box, expect }) => {
    box.write('支付/a.log', [`${iso(1)} WARN b`, `${iso(2)} INFO c`]);
    box.write('x/a.log', [`${iso(0)} ERROR a`]);
    expect((await box.sh("logkit timeline --output text --where 'level>=WARN' */a.log")).stdout).toBe(
      `x/a.log    ${iso(0)} ERROR a\n支付/a.log ${iso(1)} WARN  b\n`,
    );
  });
});
