// Flags and arguments that several commands share, so that they mean the same in each.
import { parseDuration } from '../../base/units.ts';
import { Zone } from '../../base/zone.ts';
import { type Argument, type Command, choice, type Flags, nonEmpty, toggle, value } from '../declaration.ts';

export { kafkaFlags } from './kafka.ts';

export const FILES: Argument = {
  name: '[FILE...]',
  help: 'files to read, plain, gzip or zstd, or folders or quoted globs; with none, or -, standard input',
};

export const zoneFlags = {
  tz: value(
    'ZONE',
    'the zone of times that are typed, shown, or logged with none, such as UTC or Europe/Berlin',
    Zone.named,
    { default: 'local' },
  ),
};

export const rangeFlags = {
  since: value(
    'TIME',
    "keep events from this time on: 15m, 1h@h, 14:00, 'yesterday 14:00', '2026-01-01 10:00:00'",
    nonEmpty,
  ),
  until: value('TIME', 'keep events before this time', nonEmpty),
  ...zoneFlags,
};

/** For sources that can start again where they left off. */
export const stateFlags = {
  state: value('FILE', 'save in FILE how far delivery is confirmed, and start from there', nonEmpty),
  noConfirm: toggle('count a record as delivered once it is written, for pipelines that do not end in logkit'),
};

export const deadLetterFlags = {
  deadLetter: value(
    'FILE',
    'where refused records go (default: COMMAND.dead.ndjson in $XDG_STATE_HOME/logkit)',
    nonEmpty,
  ),
};

export const retryFlags = {
  retryFor: value(
    'DURATION',
    'give up after an outage this long (default: never, or 30s if the input ends)',
    parseDuration,
  ),
};

const verbose = toggle('say more on standard error, and end with the counts of records');
const raw = toggle('take every input line as text, even one that is a JSON object');
const confirm = toggle('confirm delivery once output is written, even into a pipe; use it before a foreign command');
const recordOutput = choice(['auto', 'json', 'text'], 'the form of the output; auto is text on a terminal', {
  default: 'auto',
});
const summaryOutput = choice(
  ['auto', 'table', 'json', 'csv'],
  'the form of the output; auto is a table on a terminal',
  {
    default: 'auto',
  },
);

/** Every command of a kind has these. A command spreads them into its own flags if it reads their values. */
export const KIND_FLAGS = {
  source: { output: recordOutput, confirm, verbose },
  transform: { output: recordOutput, raw, confirm, verbose },
  summary: { output: summaryOutput, raw, confirm, verbose },
  sink: { raw, verbose },
  operation: { verbose },
} satisfies Record<Command['kind'], Flags>;

/** A command's own flags and those of its kind, each with its long name. */
export function flagsOf(command: Command) {
  return Object.entries<Flags[string]>({ ...command.flags, ...KIND_FLAGS[command.kind], ...command.flags }).map(
    ([key, flag]) => ({
      ...flag,
      key,
      long: `--${key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`,
    }),
  );
}
