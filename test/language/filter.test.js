import { gzipSync } from 'node:zlib';
import { describe } from 'vitest';
import { asText, test } from '../support/sandbox.js';

const EVENTS = [
  '2026-01-01 10:00:00 INFO one',
  '2026-01-01 10:00:01 ERROR a.b\n\tat Timeout.java',
  '2026-01-01 10:00:02 INFO three',
  '2026-01-01 10:00:03 INFO four',
];

describe.concurrent('filter', () => {
  test.for([
    ['timeout', [1]],
    ['-v timeout', [0, 2, 3]],
    ['-C 1 timeout', [0, 1, 2]],
    ['-A 2 timeout', [1, 2, 3]],
    ["-F a.b --regex 'f..r$'", [1, 3]],
    ['-i -F ONE -e three', [0, 2]],
  ])('%s gives whole events of a gzip file', async ([flags, picked], { box, expect }) => {
    box.write('a.log.gz', gzipSync(asText(EVENTS)));
    expect((await box.sh(`logkit filter ${flags} a.log.gz`)).messages).toEqual(picked.map((at) => EVENTS[at]));
  });

  test('counts, and reports through its status and --verbose', async ({ box, expect }) => {
    box.write('a.log', EVENTS);
    expect(
      (await box.sh('logkit filter -c info a.log; logkit filter -c --lines -v zzz a.log; logkit filter -c zzz a.log'))
        .stdout,
    ).toBe('3\n5\n0\n');
    expect((await box.sh('logkit filter --exit-status zzz a.log')).status).toBe(1);
    expect((await box.sh('logkit filter --verbose a', ['a', 'b', 'c'])).stderr).toContain('in 3, out 1, dropped 2');
  });

  test('keeps a range of time, also when inverted', async ({ box, expect }) => {
    const records = [1, 2, 3].map((hour) => `{"time":"2026-01-01T0${hour}:00:00Z","message":"${hour}"}`);
    expect(
      (await box.sh("logkit filter -v zzz --since '2026-01-01 03:00' --until 2026-01-01T03:00Z --tz +01:00", records))
        .messages,
    ).toEqual(['2']);
  });

  test('answers from the files that it can read, and exits 2', async ({ box, expect }) => {
    box.write('cut.gz', gzipSync(asText(EVENTS)).subarray(0, -8));
    const job = await box.sh('logkit filter one absent.log cut.gz');
    expect(job).toMatchObject({
      status: 2,
      messages: [EVENTS[0]],
      stderr: expect.stringMatching(/absent.log: no such file.*\n.*cut.gz: unexpected end/),
    });
  });

  test('suggests a near name for a field that no record has', async ({ box, expect }) => {
    expect((await box.sh('logkit filter staus=500', ['{"status":500}'])).stderr).toContain('Did you mean status?');
  });

  test('reads a field from the text, and suggests names from there too', async ({ box, expect }) => {
    box.write('a.log', EVENTS);
    expect((await box.sh("logkit filter 'level>=WARN' a.log")).messages).toEqual([EVENTS[1]]);
    expect((await box.sh('logkit filter levl=ERROR a.log')).stderr).toContain('Did you mean level?');
  });

  test('says so when a file stands where the filter should', async ({ box, expect }) => {
    box.write('a.log', EVENTS);
    const hint = expect.stringContaining('the filter comes first');
    expect(await box.sh('logkit filter a.log timeout')).toMatchObject({ status: 2, stderr: hint });
    expect(await box.sh('logkit filter a.log', ['see a.log'])).toMatchObject({ messages: ['see a.log'], stderr: hint });
  });

  test('highlights what matched, and lets no text drive the terminal', async ({ box, expect }) => {
    const job = await box.sh("FORCE_COLOR=1 logkit filter --output text 'time not zzz'", ['a TIME \x1b[2J zz']);
    expect(job.stdout).toBe('a \x1b[7mTIME\x1b[27m \\x1b[2J zz\n');
  });

  test('stops and names a regular expression that backtracks for ever', async ({ box, expect }) => {
    const job = await box.sh("logkit filter --regex '^(\\w+\\s?)*$'", [`${'a'.repeat(50)}!`, 'no!', 'yes']);
    expect(job).toMatchObject({
      status: 1,
      records: [{ '@stuck': true }, { message: 'yes' }],
      stderr: expect.stringContaining('stopped'),
    });
  });
});
