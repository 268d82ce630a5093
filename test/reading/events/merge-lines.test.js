import { describe } from 'vitest';
import { Report } from '../../../src/base/report.ts';
import { LineMatcher } from '../../../src/reading/events/matcher.ts';
import { mergeStages } from '../../../src/reading/events/stages.ts';
import { Batch } from '../../../src/records/batch.ts';
import { LogRecord } from '../../../src/records/record.ts';
import { awkwardText, seeded } from '../../support/random.js';
import { numbered, parseLines, test } from '../../support/sandbox.js';

const JAVA =
  'java.lang.IllegalStateException: locked\n\tat a.B.c(B.java:1)\nCaused by: java.io.IOException: no\n\t... 3 more';
const PYTHON =
  'Traceback (most recent call last):\n  File "a.py", line 1, in <module>\n    1/0\nZeroDivisionError: division by zero';
const GO = 'panic: boom\n\ngoroutine 1 [running]:\nmain.main()\n\t/app/main.go:5 +0x18';
const NODE = 'Error: boom\n    at run (/app/a.js:1:7) {\n  code: 1\n}';

/** The events that each command line must make of their own lines. */
const CASES = {
  "--pattern '^\\d'": ['before', ' any match', '1 one\n more\n', '2 two'],
  "--pattern '^\\s' --role continuation": ['one\n a\n b', 'two'],
  "--pattern ';$' --role end": ['select\n1;', 'commit;'],
  "--pattern '\\\\$' --role prefix": ['a\\\nb\\\nc', 'd'],
  "--pattern '^日志'": ['日志 1\n续', '日志 2'],
  '--preset java': ['started', `failed\n${JAVA}`, 'done'],
  '--preset python': ['started', `failed\n${PYTHON}`, 'done'],
  '--preset go': ['started', GO, 'done'],
  '--preset node': ['started', NODE, 'done'],
  '': [
    `2026-01-01 10:00:00,123 ERROR failed\n${JAVA}`,
    'Jan  1 10:00:01 host app: query\nselect 1',
    `[2026-01-01T10:00:02] x\n${PYTHON}`,
  ],
};

describe.concurrent('merge-lines', () => {
  test.for(Object.keys(CASES))('forms events with: %s', async (flags, { box, expect }) => {
    expect(await box.sh(`logkit merge-lines ${flags}`, CASES[flags])).toMatchObject({
      messages: CASES[flags],
      stderr: '',
    });
  });

  test('joins container fragments by stream, then traces, and flushes a dangling one', async ({ box, expect }) => {
    const lines = ['stdout P a', 'stderr F x', 'stdout F b', 'stderr F \tat a.B.c(B.java:1)', 'stdout P end'].map(
      (line) => `2026-01-01T10:00:00.123456789Z ${line}`,
    );
    const { records } = await box.sh('logkit merge-lines --preset cri,java', lines);
    expect(records.map(({ stream, message }) => `${stream} ${message}`).sort()).toEqual([
      'stderr x\n\tat a.B.c(B.java:1)',
      'stdout ab',
      'stdout end',
    ]);
    box.write('c.log', [
      '{"log":"a","stream":"stdout","time":"2026-01-01T10:00:00Z"}',
      '{"log":"b\\n","stream":"stdout","time":"2026-01-01T10:00:00Z"}',
    ]);
    for (const input of ['cat c.log', 'logkit tail --once c.log'])
      expect((await box.sh(`${input} | logkit merge-lines --preset docker`)).messages).toEqual(['ab']);
  });

  test('leaves a list of bare messages single, though some look like first lines', async ({ box, expect }) => {
    const mentions = ['login from gate at 10:00:00', 'left', 'locked since 10:00:01', 'left'];
    const lines = [...mentions, ...numbered(1, 30), 'ERROR in job', 'ERROR in job', ...numbered(31, 40)];
    expect((await box.sh('logkit merge-lines', lines)).messages).toEqual(lines);
  });

  test('goes on in flagged records at a cap', async ({ box, expect }) => {
    const lines = ['1 start', ...numbered(1, 4, ' at')];
    for (const cap of ['--max-lines 2', '--max-bytes 13']) {
      const { records, messages } = await box.sh(`logkit merge-lines --pattern '^\\d' ${cap}`, lines);
      expect([messages.join('\n'), records.map((record) => record['@continued'])]).toEqual([
        lines.join('\n'),
        [undefined, true, true],
      ]);
    }
  });

  test('holds a line of megabytes until its event ends', async ({ box, expect }) => {
    const event = `1 ${'x'.repeat(2_000_000)}\n more`;
    const { status, stderr, messages } = await box.sh("logkit merge-lines --pattern '^\\d' --max-bytes 8M", [event]);
    expect([status, stderr, messages.map((message) => message === event)]).toEqual([0, '', [true]]);
  });

  test('warns of a pattern that never matches', async ({ box, expect }) => {
    expect(await box.sh('logkit merge-lines --pattern ^X', ['a', 'b'])).toMatchObject({
      messages: ['a', 'b'],
      stderr: expect.stringContaining('matched no line'),
    });
  });

  test('passes on the last event of a silent pipe', async ({ box, expect }) => {
    const job = box.start("logkit merge-lines --pattern '^\\d' --timeout 200ms");
    job.stdin.write('1 one\n more\n');
    await expect.poll(() => job.messages).toEqual(['1 one\n more']);
  });

  test('stops and names a pattern that backtracks for ever', async ({ box, expect }) => {
    const job = await box.sh("logkit merge-lines --pattern '^(\\w+\\s?)*$'", ['fine', `${'a'.repeat(50)}!`, 'next']);
    expect(job).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('(\\w+\\s?)*'),
      records: [{}, { '@stuck': true }, { message: 'next' }],
    });
  });
});

test('interleaved files merge as each would alone, in batches of any size', ({ expect }) => {
  const dice = seeded(1);
  for (let run = 0; run < 500; run++) {
    const input = dice.times(40, (at) => {
      const file = dice.pick(['a', 'ab', 'b']);
      return {
        message: dice.pick(['1', ' ']) + awkwardText(dice, 5),
        file,
        '@id': `${file}:${at}`,
        ...(dice.chance(0.1) && { extra: at }),
      };
    });
    const plain = [];
    for (const record of input) {
      const open = plain.findLast(({ file }) => file === record.file);
      if (record.message[0] !== '1' && open?.message[0] === '1') open.message += `\n${record.message}`;
      else plain.push({ ...record });
    }
    const [stage] = mergeStages({ pattern: /^\d/ }, new Report('test', false, () => {}));
    let text = '';
    while (input.length > 0)
      text += stage.push(Batch.of(input.splice(0, 1 + dice.below(9)).map((record) => JSON.stringify(record)))).bytes;
    text += stage.end({ keeps: () => false }).bytes;
    const byFile = (records) => records.toSorted((a, b) => a.file.localeCompare(b.file));
    expect(byFile(parseLines(text))).toEqual(byFile(plain));
  }
});

test('judging a line by its first byte agrees with the pattern', ({ expect }) => {
  const dice = seeded(2);
  const lines = Array.from({ length: 300 }, () => awkwardText(dice, 3));
  const batch = Batch.of(lines.map((message) => JSON.stringify({ message })));
  const slots = Int32Array.from(lines, (_, number) => new LogRecord(batch, number).find('message'));
  for (let run = 0; run < 500; run++) {
    const first = dice.pick(['\\d', '\\s', '\\S', '\\t', '[^\\t"]', '[A-Z\\]]', '\\\\', '\\{', 'A', ' ', '"', '.']);
    const pattern = new RegExp(
      `^${first}${dice.pick(['', '', '+', '*', '?', '{0,2}', '{2}', '+?', '$', '|7', 'a', '(a|7)'])}`,
      dice.pick(['', 'i', 'm']),
    );
    const matches = new LineMatcher(pattern, new Report('test', false, () => {})).match(batch, slots);
    expect([...matches], String(pattern)).toEqual(lines.map((line) => Number(pattern.test(line))));
  }
});
