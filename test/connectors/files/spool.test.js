import { closeSync, openSync, readdirSync, statSync, writeSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe } from 'vitest';
import { StateFile } from '../../../src/delivery/state-file.ts';
import { audit, INTACT, killWhen, MERGE, noted, traces } from '../../support/killing.js';
import { asText, numbered, ROOT, test } from '../../support/sandbox.js';

const SPOOL = 'logkit spool in --settle 100ms';
const ONCE = `${SPOOL} --once --confirm`;
const names = (box) => readdirSync(box.path('in')).sort();

describe.concurrent('spool', () => {
  test('reads files as people save them, and finishes each', async ({ box, expect }) => {
    const files = { a: '\ufeffone\r\ntwo', b: '', c: gzipSync('three\n'), 'd.tmp': 'no', '.e': 'no', 'f.skip': 'no' };
    for (const [name, content] of Object.entries(files)) box.write(`in/${name}`, content);
    const { status, records } = await box.sh(`${ONCE} --order name --exclude '*.skip'`);
    expect([status, records.map(({ message }) => message)]).toEqual([0, ['one', 'two', 'three']]);
    expect(Object.keys(records[1])).toEqual(['message', 'file', '@id']);
    expect(names(box)).toEqual(['.e', 'a.COMPLETED', 'b.COMPLETED', 'c.COMPLETED', 'd.tmp', 'f.skip']);
  });

  test('goes on past bad files, and takes a name again', async ({ box, expect }) => {
    box.write('in/a.xz', Buffer.from('\xfd7zXZ\0\0\0', 'latin1'));
    box.write('in/b.gz', gzipSync(asText(numbered(1, 3))).subarray(0, -6));
    box.write('in/c', ['first']);
    const job = box.start(`${SPOOL} --order name --confirm`);
    await expect.poll(() => names(box)).toContain('c.COMPLETED');
    box.write('in/c', ['second']);
    await expect.poll(() => names(box).filter((name) => name.endsWith('.COMPLETED')).length).toBe(2);
    expect(await job.kill('SIGTERM')).toMatchObject({ status: 1, messages: [...numbered(1, 3), 'first', 'second'] });
    expect([box.read('in/c.COMPLETED'), job.stderr]).toEqual(['first\n', expect.stringMatching(/xz.*damaged arch/s)]);
    expect(names(box).slice(0, 2)).toEqual(['a.xz', 'b.gz']);
  });

  test('names an unreadable file, and remembers what it cannot rename', async ({ box, expect }) => {
    box.write('in/a', ['secret']);
    box.write('in/b', ['one']);
    // Root can read and rename anything, unless it gives up those powers.
    const asUser = process.getuid() === 0 ? 'setpriv --bounding-set -dac_override,-dac_read_search' : '';
    const run = () => box.sh(`chmod 000 in/a; chmod 555 in; ${asUser} ${ONCE}; status=$?; chmod 755 in; exit $status`);
    const stderr = expect.stringMatching(/cannot read .*a: permission denied.*cannot rename/s);
    expect(await run()).toMatchObject({ status: 1, messages: ['one'], stderr });
    expect((await run()).messages).toEqual([]);
  });

  test('leaves a file that its writer still has open', async ({ box, expect }) => {
    box.write('in/ready', ['ready']);
    const fd = openSync(box.path('in/slow'), 'w');
    writeSync(fd, 'half');
    expect(await box.sh(ONCE)).toMatchObject({ messages: ['ready'], stderr: expect.stringContaining('still being') });
    writeSync(fd, ' and half\n');
    closeSync(fd);
    expect((await box.sh(`${ONCE} --done delete`)).messages).toEqual(['half and half']);
    expect(names(box)).toEqual(['ready.COMPLETED']);
  });

  test('with --done keep, sends only what is added or written anew', async ({ box, expect }) => {
    const run = async () => (await box.sh(`${ONCE} --done keep`)).messages;
    box.write('in/a', ['one']);
    expect([await run(), await run()]).toEqual([['one'], []]);
    box.append('in/a', ['two']);
    expect(await run()).toEqual(['two']);
    box.write('in/a', ['three', 'four']);
    expect(await run()).toEqual(['three', 'four']);
  });

  test('finishes no file while its last event is held, or when the sink fails', async ({ box, expect }) => {
    box.write('in/a', ['1 whole', '2 open', '  at 1']);
    expect((await box.sh(`${SPOOL} --once | logkit to-exec -- false`)).status).toBe(2);
    const job = box.start(`trap : TERM; ${SPOOL} | logkit ${MERGE} --timeout 1h | logkit to-file out`);
    await expect.poll(() => box.messages('out')).toEqual(['1 whole']);
    await job.kill('SIGTERM');
    expect(names(box)).toEqual(['a']);
    await box.sh(`${SPOOL} --once | logkit ${MERGE} | logkit to-file out`);
    expect([box.messages('out'), names(box)]).toEqual([['1 whole', '2 open\n  at 1'], ['a.COMPLETED']]);
  });

  test.for(['spool', 'to-file'])('loses and splits nothing when %s is killed', async (victim, { box, expect }) => {
    const events = traces(60_000);
    for (const n of [0, 1, 2]) box.write(`in/${n}`, events.slice(n * 20_000, (n + 1) * 20_000));
    const pipeline = (flags) =>
      `${noted('spool', `spool in --settle 100ms --done delete ${flags}`)} | logkit ${MERGE} | ${noted('to-file', 'to-file out')}`;
    const job = box.start(pipeline(''));
    await killWhen(box, victim, () => box.read('out') !== '');
    await job.ended;
    expect((await box.sh(pipeline('--once'))).status).toBe(0);
    expect([audit(box, ['out'], events), names(box)]).toEqual([INTACT, []]);
  });

  test('changes nothing with --dry-run, and will not consume onto a terminal', async ({ box, expect }) => {
    box.write('in/sub/a.log', ['one']);
    box.write('in/b.log', ['two']);
    expect((await box.sh(`${SPOOL} --dry-run --path-regex '.*/sub/.*'`)).messages).toEqual(['one']);
    expect((await box.sh(`script -qec '${SPOOL}' /dev/null`)).stdout).toContain('--dry-run');
    expect(names(box)).toEqual(['b.log', 'sub']);
  });

  test('goes on from a state of version 1', async ({ box, expect }) => {
    box.write('in/a', ['one', 'two']);
    const { ino, birthtimeNs } = statSync(box.path('in/a'), { bigint: true });
    await box.sh(`cp ${ROOT}/test/fixtures/spool-state-v1.json s`);
    const state = new StateFile(box.path('s'), { name: 'spool', version: 1 }, console);
    const [file] = state.load().data.files;
    await state.save({ files: [{ ...file, path: box.path('in/a'), inode: `${ino}:${birthtimeNs}` }] });
    expect((await box.sh(`${ONCE} --state s`)).records).toMatchObject([{ message: 'two', '@id': `${file.stream}:4` }]);
  });
});

test('spool takes back a finished file that grows, and sends the rest', async ({ box, expect }) => {
  box.write('in/a.log', ['one']);
  const job = box.start('logkit spool --settle 0 in | logkit to-file out');
  await expect.poll(() => box.read('in/a.log.COMPLETED')).toBe('one\n');
  box.append('in/a.log.COMPLETED', ['two']);
  await expect.poll(() => box.messages('out')).toEqual(['one', 'two']);
  expect(job.stderr).toContain('written to after it was finished');
});

test('the next spool --once takes back a finished file that has grown', async ({ box, expect }) => {
  const once = 'logkit spool --once --settle 0 in | logkit to-file out';
  box.write('in/a.log', ['one']);
  await box.sh(`${once}; ${once}`);
  box.append('in/a.log.COMPLETED', ['two']);
  await box.sh(`logkit spool --dry-run in; ${once}`);
  expect(box.messages('out')).toEqual(['one', 'two']);
});
