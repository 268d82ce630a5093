import { readFileSync, rmSync } from 'node:fs';
import { describe } from 'vitest';
import { writeJournal } from '../../support/journal.js';
import { audit, INTACT, killWhen, MERGE, noted } from '../../support/killing.js';
import { must, numbered, ROOT, test } from '../../support/sandbox.js';

const entries = (messages, more = {}) =>
  messages.map((MESSAGE) => ({ MESSAGE, _SYSTEMD_UNIT: 'pay.service', ...more }));
const COPY = 'logkit from-journal --directory j --once --state s | logkit to-file out';

describe.concurrent('from-journal', () => {
  test('gives the usual names, whole values, and a stream for each process', async ({ box, expect }) => {
    const from = (_PID) => ({ _PID, _HOSTNAME: 'web1', SYSLOG_IDENTIFIER: 'pay', PRIORITY: '4' });
    const long = `2 \x1b[31m转账\x1b[0m ${'x'.repeat(9000)}`;
    writeJournal(box.path('j/a.journal'), [
      ...entries(['1 failed'], from('7')),
      ...entries([long], from('8')),
      ...entries(['  at a'], from('7')),
      ...entries(['3 other'], { _SYSTEMD_UNIT: 'cron.service' }),
    ]);
    const { records } = await must(box, `logkit from-journal --directory j --once -u pay | logkit ${MERGE}`);
    expect(records.sort((a, b) => a.pid - b.pid)).toMatchObject([
      { message: '1 failed\n  at a', host: 'web1', program: 'pay', pid: 7, unit: 'pay.service' },
      { message: long, time: expect.stringMatching(/^2026-03-01T10:00:00\.\d{6}Z$/) },
    ]);
    const asked = await must(box, "logkit from-journal --directory j --once _PID=7 | logkit filter 'level=WARN'");
    expect(asked.messages.join('\n')).toBe('1 failed\n  at a');
  });

  test('resumes from its cursor, also when that entry has been deleted', async ({ box, expect }) => {
    writeJournal(box.path('j/a.journal'), entries(numbered(1, 3)));
    await must(box, COPY);
    writeJournal(box.path('j/a.journal'), entries(numbered(4, 5)));
    expect((await must(box, `${COPY}; ${COPY}`)).stderr).toBe('');
    rmSync(box.path('j/a.journal'));
    writeJournal(box.path('j/b.journal'), entries(numbered(6, 7)));
    expect(await box.sh(COPY)).toMatchObject({ status: 1, stderr: expect.stringContaining('is not found') });
    expect(box.messages('out')).toEqual(numbered(1, 7));
  });

  test('opens a state of version 1', async ({ box, expect }) => {
    box.write('s', readFileSync(`${ROOT}/test/fixtures/from-journal-1.state`));
    writeJournal(box.path('j/a.journal'), entries(['later']));
    expect(await box.sh(COPY)).toMatchObject({ status: 1, stderr: expect.stringContaining('is not found') });
    expect(box.messages('out')).toEqual(['later']);
  });

  test('says so if the folder has no journal', async ({ box, expect }) => {
    box.write('j/app.log', ['one']);
    expect((await must(box, COPY)).stderr).toContain('has no journal files');
  });

  test('follows, and loses nothing when killed', async ({ box, expect }) => {
    const source = noted('source', 'from-journal --directory j --state s');
    const line = `rm -f pid-*; ${source} | ${noted('sink', 'to-file out')}`;
    const all = [];
    const add = () => {
      const more = numbered(all.length + 1, all.length + 1000);
      all.push(...more);
      writeJournal(box.path('j/a.journal'), entries(more));
    };
    add();
    for (const victim of ['source', 'sink']) {
      const [job, before] = [box.start(line), all.length];
      await expect.poll(() => box.read('out')).toContain(`"line ${before}"`);
      add();
      await killWhen(box, victim, () => box.read('out').includes(`"line ${before + 1}"`));
      await job.ended;
      add();
    }
    await must(box, COPY);
    expect(audit(box, ['out'], all)).toEqual(INTACT);
    expect(new Set(box.read('out').match(/"@id":"[^"]*/g)).size).toBe(all.length);
  });
});
