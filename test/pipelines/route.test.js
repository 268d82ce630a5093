import { describe } from 'vitest';
import { audit, INTACT, killWhen, MERGE, noted, traces } from '../support/killing.js';
import { numbered, test } from '../support/sandbox.js';

const saved = (box) => Number(/"saved":(\d+)/.exec(box.read('s'))?.[1]);
/** A branch that is kept in a script, which saves quoting it twice. */
function branch(box, name, line) {
  box.write(`${name}.sh`, line);
  return `--to '. ./${name}.sh'`;
}

describe.concurrent('route', () => {
  test('copies, chooses by --when, and gives the rest to --else', async ({ box, expect }) => {
    const flags = "--to 'cat > all' --when 'message>3' --to 'cat > high' --else --to 'cat > low'";
    expect((await box.sh(`seq 5 | logkit route ${flags}`)).status).toBe(0);
    expect(['all', 'high', 'low'].map((file) => box.messages(file).join(''))).toEqual(['12345', '45', '123']);
    expect((await box.sh("seq 5 | logkit route --when 3 --to 'cat > high'")).stderr).toContain('match no --when');
  });

  test('saves no further than the event that one branch holds', async ({ box, expect }) => {
    box.write('a.log', ['1 whole', '2 open', '  at 1']);
    const merging = branch(box, 'b', `logkit ${MERGE} --timeout 1h | logkit to-file merged`);
    const pipeline = (flags) =>
      `logkit tail ${flags} --state s a.log | ${noted('route', `route --to 'logkit to-file lines' ${merging}`)}`;
    const job = box.start(pipeline(''));
    await killWhen(box, 'route', () => saved(box) > 0, 'SIGTERM');
    expect([(await job.ended).status, job.stderr, saved(box)]).toEqual([0, '', 8]);
    await box.sh(`echo '  at 2' >> a.log; touch -d '2 hours ago' a.log; ${pipeline('--once')}`);
    expect(box.messages('merged')).toEqual(['1 whole', '2 open\n  at 1\n  at 2']);
  });

  test.for(['route', 'branch'])('loses and splits nothing when the %s is killed', async (victim, { box, expect }) => {
    const events = traces(40_000);
    box.write('a.log', events);
    const flags = [
      branch(box, 'one', `logkit ${MERGE} | ${noted('branch', 'to-file one')}`),
      branch(box, 'two', `logkit ${MERGE} | logkit to-file two`),
    ].join(' ');
    const pipeline = (once) => `logkit tail ${once} --state s a.log | ${noted('route', `route ${flags}`)}`;
    const job = box.start(pipeline(''));
    await killWhen(box, victim, () => box.read('one') !== '');
    expect((await job.ended).status).not.toBe(0);
    expect((await box.sh(pipeline('--once'))).status).toBe(0);
    expect([audit(box, ['one'], events), audit(box, ['two'], events)]).toEqual([INTACT, INTACT]);
  });

  test('balances by stream, and by turns without one', async ({ box, expect }) => {
    for (const name of ['a', 'b']) box.write(`${name}.log`, numbered(1, 3, name));
    const route = (to) => `logkit route --mode balance --to 'logkit to-file ${to}1' --to 'logkit to-file ${to}2'`;
    await box.sh(`logkit tail --once a.log b.log | ${route('x')}; seq 4 | ${route('y')}`);
    const shares = ['x1', 'x2', 'y1', 'y2'].map((file) => box.messages(file));
    expect(shares).toEqual([numbered(1, 3, 'a'), numbered(1, 3, 'b'), ['1', '3'], ['2', '4']]);
  });

  test('fails over with the event that a killed branch held, and comes back', async ({ box, expect }) => {
    box.write('a.log', ['1 whole', '2 open', '  at 1']);
    const flags = [
      branch(box, 'one', `test -e down && exit 3; logkit ${MERGE} --timeout 1h | ${noted('branch', 'to-file one')}`),
      branch(box, 'two', `logkit ${MERGE} | logkit to-file two`),
    ].join(' ');
    const job = box.start(`logkit tail --state s a.log | logkit route --mode failover --timeout 1m ${flags}`);
    await expect.poll(() => saved(box)).toBe(8);
    box.write('down', '');
    await killWhen(box, 'branch', () => true);
    await expect.poll(() => box.messages('two')).toEqual(['2 open\n  at 1']);
    await box.sh('rm down');
    const feed = () => {
      box.append('a.log', ['3 more']);
      return box.messages('one');
    };
    await expect.poll(feed, { interval: 200 }).toContain('3 more');
    await expect.poll(() => job.stderr).toContain('is delivering again');
  });

  test('stops cleanly when only a stage of a branch gets a signal', async ({ box, expect }) => {
    box.write('a.log', ['one']);
    const to = branch(box, 'one', noted('branch', 'to-file one'));
    const job = box.start(`logkit run "tail --state s a.log | route ${to}"`);
    await killWhen(box, 'branch', () => box.read('one') !== '', 'SIGTERM');
    expect([(await job.ended).status, job.stderr, saved(box)]).toEqual([0, '', 4]);
  });

  test('fails over from a branch that hangs', async ({ box, expect }) => {
    const flags = "--mode failover --timeout 5s --to 'sleep 600' --to 'logkit to-file two'";
    const { status, stderr } = await box.sh(`seq 1000 | logkit route ${flags}`);
    expect([status, new Set(box.messages('two')).size]).toEqual([0, 1000]);
    expect(stderr).toContain('has confirmed nothing for 5s');
  });

  test.for([
    ["--to 'cat > /dev/null'", 'confirmed nothing'],
    ["--to 'logkit to-file out' --to 'exit 3'", 'ended with status 3'],
    ["--mode failover --to no-such-program --to 'sleep 600'", 'status 127'],
    ["--mode failover --retry-for 2s --to 'exit 3' --to 'exit 4'", 'every branch is down'],
    ['--to cat --when a', 'go before the --to'],
  ])('saves nothing with %s', async ([flags, words], { box, expect }) => {
    box.write('a.log', ['one']);
    const { status, stderr } = await box.sh(`logkit tail --once --state s a.log | logkit route ${flags}`);
    expect([status, stderr, saved(box) || 0]).toEqual([2, expect.stringContaining(words), 0]);
  });

  test('gives a foreign command no marks with --no-confirm', async ({ box, expect }) => {
    box.write('a.log', ['one']);
    const { stdout } = await box.sh("logkit tail --once --state s a.log | logkit route --no-confirm --to 'wc -l'");
    expect([stdout.trim(), saved(box)]).toEqual(['1', 4]);
  });
});
