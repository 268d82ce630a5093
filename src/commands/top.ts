import { existsSync } from 'node:fs';
import { Trouble } from '../base/errors.ts';
import { defineCommand, toggle } from '../cli/declaration.ts';
import { FILES } from '../cli/flags/common.ts';
import { summaryFlags, summaryInput, summaryPart } from '../cli/flags/summary.ts';
import { rankedBy } from '../cli/terminal/arrangements.ts';
import { topStage } from '../questions/top.ts';

const MOST = 100_000;
const USAGE = 'as in: logkit top 5 duration app.log';

export default defineCommand({
  name: 'top',
  kind: 'summary',
  summary: 'the records with the largest value of a field',
  description: `
Gives the N records whose FIELD is largest, the largest first; of equals, the earlier. They leave as they came, but
that a FIELD read from the message is added. Durations such as 13ms and 1.2s, sizes such as 4KiB, and times are compared by
what they mean. Other values are left out, and reported.

For the most frequent values of a field, use stats --by FIELD --top N.`,
  args: [{ name: '<N>', help: 'how many records' }, { name: '<FIELD>', help: 'the field that ranks them' }, FILES],
  flags: { smallest: toggle('the smallest values instead'), ...summaryFlags },
  examples: [
    ['The five slowest requests', 'logkit top 5 latency_ms app.json'],
    ['The slowest failures', 'logkit top 3 latency_ms --where level=ERROR app.json'],
  ],
  sections: {
    Limits: 'N is at most 100,000. Memory holds twice N records.',
    Delivery: 'Behind a source with --state, the position is saved once the answer is written.',
  },
  async build(call) {
    const { args, flags, report } = call;
    const [number = '', field = '', ...files] = args;
    const count = /^\d+$/.test(number) ? Number(number) : 0;
    if (count < 1 || count > MOST) throw new Trouble(`expected a number from 1 to ${MOST} first, ${USAGE}`);
    if (field === '' || (files.length === 0 && /[./]/.test(field) && existsSync(field)))
      throw new Trouble(`expected a field after the number, ${USAGE}`);
    const input = await summaryInput(files, flags, report);
    const stage = topStage({ ...input, count, field, smallest: flags.smallest }, report);
    return summaryPart(call, input, stage, {
      arrange: rankedBy(field, flags.tz),
      advice: 'On a terminal, the table is redrawn as it goes.',
    });
  },
});
