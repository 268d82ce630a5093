import { describe } from 'vitest';
import { ROOT, test } from '../support/sandbox.js';

const RECORDS = ['{"n":9007199254740993, "a":"x"}', '{"n":2}', '{"n":3}'];

describe.concurrent('dead-letters', () => {
  test('lists them by reason, and sends them again as they were, once', async ({ box, expect }) => {
    await box.sh("logkit to-file '{b}'", RECORDS);
    expect((await box.sh('logkit dead-letters')).records).toMatchObject([
      { count: 3, command: 'to-file', file: box.path('.state/logkit/to-file.dead.ndjson') },
    ]);
    expect(await box.sh(`logkit dead-letters --where @dead=* --resend "to-file '{a}'"`)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('2 were set aside anew'),
    });
    for (const n of [3, 2]) await box.sh(`logkit dead-letters --where n=${n} --resend 'to-file x'`);
    expect(box.read('x')).toBe(`${RECORDS[0]}\n${RECORDS[2]}\n${RECORDS[1]}\n`);
    expect(await box.sh('logkit dead-letters')).toMatchObject({ status: 0, stdout: '' });
  });

  test('does not send the letters of one destination to another unasked', async ({ box, expect }) => {
    for (const [at, team] of ['ours', 'theirs'].entries()) await box.sh(`logkit to-file '${team}-{b}'`, [RECORDS[at]]);
    expect(await box.sh(`logkit dead-letters --resend "to-file 'ours-{b|x}'"`)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('left 1 record for theirs-{b}'),
    });
    expect(box.read('ours-x')).toBe(`${RECORDS[0]}\n`);
    expect((await box.sh('logkit dead-letters')).records).toMatchObject([{ count: 1, to: 'theirs-{b}' }]);
  });

  test('keeps them if the sink fails, for the next try', async ({ box, expect }) => {
    await box.sh(`cp ${ROOT}/test/fixtures/dead-letters-v1.ndjson dead`);
    expect((await box.sh("logkit dead-letters dead --resend 'to-exec -- false'")).status).toBe(2);
    expect((await box.sh("logkit dead-letters dead --where '@dead.reason~LARGE'")).records).toMatchObject([
      { count: 1 },
    ]);
    expect((await box.sh("logkit dead-letters dead --resend 'to-file out'")).status).toBe(0);
    expect(box.messages('out')).toEqual(['too large']);
  });

  test.for([
    ['{"@dead":{"command":"replace","reason":"slow"},"message":"secret"}', 'to-file out', 'Put replace into'],
    ['{"@dead":{"command":"to-file","reason":"odd"}}', 'filter x', 'ends in a sink'],
    ['an ordinary log', 'to-file out', 'not a dead-letter file'],
  ])('leaves %s alone when asked for %s', async ([line, pipeline, words], { box, expect }) => {
    box.write('dead', [line]);
    expect(await box.sh(`logkit dead-letters dead --resend '${pipeline}'`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(words),
    });
    expect([box.read('dead'), box.read('out')]).toEqual([`${line}\n`, '']);
  });
});
