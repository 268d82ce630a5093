import { test } from '../support/sandbox.js';

const JOB = `logkit tail --once a.log | logkit merge-lines | logkit annotate-host --no-ip | logkit filter --verbose 'level>=WARN' --output json | grep -v @mark`;

test.for(['export NODE_OPTIONS=--jitless', 'ulimit -v 4000000'])(
  'where WebAssembly cannot start (%s), the answer is the same and --verbose says why it is slower',
  async (limit, { box, expect }) => {
    box.write('a.log', [
      '2026-01-01 10:00:00 ERROR "转账"',
      '\tat a.B',
      '2026-01-01 10:00:01 INFO fine',
      '{"level":"warn"}',
    ]);
    const [usual, plain] = await Promise.all([box.sh(JOB), box.sh(`${limit}; ${JOB}`)]);
    expect(usual.stdout).toContain('\\"转账\\"\\n\\tat a.B');
    expect([plain.status, plain.stdout]).toEqual([0, usual.stdout]);
    expect(plain.stderr).toContain('WebAssembly cannot start');
    expect(usual.stderr).not.toContain('WebAssembly');
  },
);
