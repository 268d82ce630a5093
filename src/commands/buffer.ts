import { Trouble } from '../base/errors.ts';
import { parseSize, within } from '../base/units.ts';
import { defineCommand, nonEmpty, value } from '../cli/declaration.ts';
import { KIND_FLAGS, stateFlags } from '../cli/flags/common.ts';
import { recordView } from '../cli/terminal/record-view.ts';
import { checkQueue, openQueue } from '../delivery/buffer/queue.ts';
import { textSink } from '../delivery/standard-output.ts';

export default defineCommand({
  name: 'buffer',
  kind: 'transform',
  summary: 'pass records through a queue on disk',
  description: `
Writes its input to DIR, confirms it once it is synced, and gives it out in the same order as fast as the next command
takes it. Space is freed as the last command confirms. When the queue is full, the input waits.

Use it behind a source that cannot wait or replay, such as exec or from-avro, or where logs are deleted sooner than an
outage ends. Put merge-lines before it. A new run first gives out what the last one left; with an empty input it does
only that.`,
  args: [{ name: '<DIR>', help: "the queue's folder, which is made if need be" }],
  flags: {
    maxSize: value('SIZE', 'the most to keep on disk', within(parseSize, '1MiB', '16TiB'), { default: '1GiB' }),
    noConfirm: stateFlags.noConfirm,
    output: KIND_FLAGS.transform.output,
  },
  examples: [
    [
      'Ride out an outage',
      'logkit tail --state app.state app.log | logkit buffer queue --max-size 10GB | logkit to-kafka',
    ],
    ['Send what is left in a queue', 'logkit buffer queue < /dev/null | logkit to-file rest.ndjson'],
  ],
  sections: {
    Delivery: `
At least once. A write that a crash cut short was never confirmed, and is skipped. Bytes that fail their checksum are
copied to a .damaged file, the records after them go on, and the exit status is 1. A stop leaves the rest on disk.`,
    Limits: `
Memory does not grow with the queue. A stop may take it over --max-size by what was on its way, and so may one record
that is larger. If it is full and a later command, such as stats, holds all its records, it fails after 10 seconds.`,
  },
  check: ({ args: [folder = ''], report }) => checkQueue(nonEmpty(folder), report),
  async build({ args: [folder = ''], flags, report, terminal }) {
    if (folder === '') throw new Trouble('the folder is empty text. Is a shell variable unset?');
    const asText = flags.output === 'text' || (flags.output === 'auto' && terminal);
    const relaySink = asText ? textSink(await recordView()) : undefined;
    return { ...(await openQueue(folder, flags.maxSize, report)), relaySink };
  },
});
