// The import rule. docs/code.md says what each room is for.

/** Each room imports only from itself and from those before it. */
const ROOMS = [
  'base',
  'records',
  'delivery',
  'reading',
  'language',
  'input',
  'transforms',
  'questions',
  'connectors',
  'store',
  'cli',
  'pipelines',
  'server',
  'web',
  'commands',
];

/** Files above `reading` that handle a record as it is written, and never ask what it means. */
const AS_WRITTEN = [
  'transforms/(constants|replace)',
  'questions/patterns/tag-stage',
  'connectors/(avro/events|kafka/consume/messages)',
  'store/(row|embedded/(segment|key))',
  'cli/terminal/(rows|record-view)',
  'pipelines/(route/(modes|backlog)|dead-letters/letters)',
  'server/(reports/summaries|search/events)',
];

const within = (rooms) => `^src/(${rooms.join('|')})/`;

module.exports = {
  forbidden: [
    ...ROOMS.slice(0, -1).map((room, at) => ({
      name: `${room}-imports-a-later-room`,
      severity: 'error',
      from: { path: within([room]) },
      to: { path: within(ROOMS.slice(at + 1)) },
    })),
    { name: 'in-no-room', severity: 'error', from: {}, to: { path: '^src/', pathNot: within(ROOMS) } },
    { name: 'command-imports-a-command', severity: 'error', from: {}, to: { path: within(['commands']) } },
    {
      name: 'reads-the-bare-record',
      comment: 'Read fields, time and level through Event, in src/reading/event.ts.',
      severity: 'error',
      from: {
        path: within(ROOMS.slice(ROOMS.indexOf('reading') + 1)),
        pathNot: `^src/(${AS_WRITTEN.join('|')})\\.ts$`,
      },
      to: { path: '^src/records/record\\.ts$' },
    },
  ],
  // The parser cannot read the page's .tsx files. The page is the last room but one, so little is left unchecked.
  options: { parser: 'swc', includeOnly: '^src/', exclude: '\\.tsx$' },
};
