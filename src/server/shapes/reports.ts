import { type Static, Type } from '@sinclair/typebox';
import { Name, Right } from './accounts.ts';
import { among, Command, Instant, optional, Revision, strict, Title, text, Warnings } from './basics.ts';
import { Scope } from './search.ts';

export const Question = Type.Object({
  ...Scope.properties,
  measure: Type.Optional(
    Type.String({
      pattern: '^(count|sum|min|max|mean|p(100|\\d\\d?(\\.\\d{0,2}[1-9])?))$',
      description: 'count (the default), sum, min, max, mean, or a percentile such as p99',
    }),
  ),
  of: optional(200, 'the numeric field that is measured'),
  by: optional(200, 'the field to group by'),
  top: Type.Optional(
    Type.Integer({
      minimum: 1,
      maximum: 1000,
      description: 'groups to keep: for stats in each window, and for a chart of the whole range',
    }),
  ),
  window: optional(20, 'such as 1m, 1h, 1d, 1w, 1mo or 1y'),
  stored: Type.Optional(Type.Boolean({ description: 'read the windows that the Spark job keeps, not the events' })),
});
export type Question = Static<typeof Question>;
export const Answer = Type.Object({
  column: Type.String({ description: 'what logkit stats calls the figure' }),
  window: Type.Optional(Type.String({ description: 'how long each window is' })),
  rows: Type.Array(
    Type.Object({
      time: Type.Optional(Instant),
      group: Type.Optional(Type.String({ description: 'absent for events that lack the field' })),
      count: Type.Integer(),
      value: Type.Optional(Type.Number()),
    }),
  ),
  command: Command,
  warnings: Warnings,
});
export type Answer = Static<typeof Answer>;

const Figure = { count: Type.Integer(), value: Type.Optional(Type.Number()) };
export const Chart = Type.Object({
  column: Answer.properties.column,
  window: Answer.properties.window,
  since: Type.Optional(Instant),
  until: Instant,
  edges: Type.Array(Instant, { description: 'the start of each window, silent ones too, and the end of the last' }),
  groups: Type.Array(
    Type.Object({
      label: Type.String(),
      other: Type.Optional(Type.Boolean({ description: 'all the groups outside the top, together' })),
      q: Type.String({ description: 'the filter that finds its events' }),
      ...Figure,
    }),
    { description: 'the top of the whole range, largest figure first' },
  ),
  cells: Type.Array(Type.Object({ window: Type.Integer(), group: Type.Integer(), ...Figure }), {
    description: 'by position in edges and groups; one with no events is left out',
  }),
  command: Command,
  warnings: Warnings,
});
export type Chart = Static<typeof Chart>;

export const ReportSpec = strict({
  title: Title,
  source: text(100, 'the source'),
  ...Question.properties,
  chart: among(['bar', 'line', 'pie', 'scatter', 'table'], { default: 'bar' }),
  wide: Type.Optional(Type.Boolean({ description: 'takes a whole row' })),
});
export type ReportSpec = Static<typeof ReportSpec>;
export const Panel = Type.Object({
  id: Type.String(),
  revision: Type.Optional(Revision),
  report: Type.Optional({ ...ReportSpec, description: 'absent if you may not see its source' }),
});
export type Panel = Static<typeof Panel>;
export const Heading = strict({ title: Title, description: Type.String({ maxLength: 2000, default: '' }) });
export type Heading = Static<typeof Heading>;
export const Dashboard = Type.Object({
  id: Type.String(),
  ...Heading.properties,
  creator: Name,
  created: Instant,
  right: Right,
  revision: { ...Revision, description: 'of its title, its description and the order of its reports' },
  reports: Type.Array(Panel),
});
export type Dashboard = Static<typeof Dashboard>;
