import { seeded } from '../support/random.js';
import { sleep, test } from '../support/sandbox.js';

const ROUNDS = 6;
const EVENTS_A_ROUND = 3000;

const line = (seq) => {
  const time = new Date(Date.UTC(2026, 0, 1) + ((seq * 7919) % 10_000) * 1000).toISOString();
  return `${time} INFO seq=${seq} ${'padding '.repeat(20)}${seq % 50 === 0 ? '\n\tat a.B.c(B.java:1)' : ''}`;
};
const seqsOf = ({ messages }) => messages.map((message) => Number(/seq=(\d+)/.exec(message)[1]));

test('killing writers and compaction leaves one copy of each event', { timeout: 400_000 }, async ({ box, expect }) => {
  const { below } = seeded(6);
  box.env.LOGKIT_STORE = 'store';
  const ship = (state) =>
    `logkit tail --once --state ${state} app.log | logkit merge-lines --pattern '^\\d' | logkit to-store`;
  const all = [];
  const grow = () => {
    const lines = Array.from({ length: EVENTS_A_ROUND }, (_, at) => line(all.length + at));
    all.push(...lines);
    box.append('app.log', lines);
    return box.sh("touch -d '1 minute ago' app.log");
  };

  // The kills are spread over the time that a run takes on this machine.
  await grow();
  const startedAt = performance.now();
  await Promise.all([box.sh(ship('a')), box.sh(`${ship('b')}; logkit store compact`)]);
  const span = performance.now() - startedAt;

  let visible = EVENTS_A_ROUND;
  for (let round = 1; round < ROUNDS; round++) {
    await grow();
    const victims = [ship('a'), ship('b'), 'while :; do logkit store compact; done'].map((script) => box.start(script));
    const [read] = await Promise.all([
      box.sh('logkit query'),
      ...victims.map((job) => sleep(span / 2 + below(1.5 * span)).then(() => job.kill())),
    ]);
    expect(read).toMatchObject({ status: 0, stderr: '' });
    const seqs = seqsOf(read);
    expect(new Set(seqs).size).toBe(seqs.length);
    expect(seqs.length).toBeGreaterThanOrEqual(visible);
    visible = seqs.length;
  }

  expect(await box.sh(ship('a'))).toMatchObject({ status: 0 });
  expect((await box.sh('logkit query')).messages.sort()).toEqual(all.toSorted());
  await box.sh('logkit to-store app.log && logkit store compact');
  expect((await box.sh('logkit query')).messages.sort()).toEqual(all.toSorted());
  expect((await box.sh('logkit store list')).records).toMatchObject([{ events: all.length }]);
});
