import { Trouble } from '../base/errors.ts';
import { compileRegex } from '../base/regex.ts';
import { parseCount, parseDuration, parseSize, within } from '../base/units.ts';
import { choice, defineCommand, list, nonEmpty, oneOf, value } from '../cli/declaration.ts';
import { FILES, KIND_FLAGS } from '../cli/flags/common.ts';
import { formatsFlags } from '../cli/flags/reading.ts';
import { fileSource } from '../input/file-arguments.ts';
import { ROLES } from '../reading/events/rules.ts';
import { mergeStages, PRESETS } from '../reading/events/stages.ts';

export default defineCommand({
  name: 'merge-lines',
  kind: 'transform',
  summary: 'join the lines of stack traces and other events',
  description: `
Joins consecutive messages with newlines into one record, which keeps the other fields of its first line. Each file,
host and container output has its own open event, so interleaved logs never mix. With no --pattern and no --preset,
a line that opens with a time or a level starts an event, and CRI and Docker lines are unwrapped.

--role says what a line that matches the pattern is:

    start         the first line of an event; lines before any match stay single
    continuation  part of the event before it
    end           the last line of an event
    prefix        continued by the next line`,
  args: [FILES],
  flags: {
    ...formatsFlags,
    pattern: value('RE', 'a regular expression, held against each message', (text) => compileRegex(nonEmpty(text))),
    role: choice(ROLES, 'what a matching line is (default: start)'),
    preset: { ...list('NAME,...', 'known kinds of trace or wrapper', oneOf(PRESETS)), choices: PRESETS },
    timeout: value('DURATION', 'pass an open event on when its source has been silent this long', parseDuration, {
      default: '2s',
    }),
    maxLines: value('N', 'the most lines in one record', within(parseCount, '1', '1000000'), { default: '3000' }),
    maxBytes: value('SIZE', 'the most text in one record', within(parseSize, '1', '8MiB'), { default: '512KiB' }),
    raw: KIND_FLAGS.transform.raw,
  },
  examples: [
    ['Events start with a digit', "logkit merge-lines --pattern '^\\d' app.log"],
    ['Indented lines belong to the line before', "logkit merge-lines --pattern '^\\s' --role continuation app.log"],
    ['Unwrap Kubernetes logs, then join Java traces', 'logkit merge-lines --preset cri,java app.log'],
  ],
  sections: {
    Limits: `
At --max-lines or --max-bytes the rest of an event goes on in a further record, marked @continued, and no byte is
lost. All open events together hold 64 MiB at most. A record with no message passes unchanged.`,
    Delivery: `
Behind tail --state, the saved position stays at the first line of an open event, so a restart never splits one. The
timeout measures a silent source, and not a blocked pipeline. Behind tail --once --state, the last event of a file
that was written to within the timeout is left for the next run.`,
  },
  build({ args, flags, report }) {
    const { pattern, role, preset: presets, raw } = flags;
    if (role && !pattern) throw new Trouble('--role says what a line that matches --pattern is. Give a pattern too.');
    const stages = mergeStages({ pattern, role, presets, limits: flags }, report);
    return {
      source: fileSource(args, { raw, report }),
      stages: stages.map((stage) => Object.assign(stage, { timeout: flags.timeout })),
    };
  },
});
