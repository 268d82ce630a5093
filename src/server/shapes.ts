// What the API takes and gives. Requests are validated by these, and the OpenAPI document and the page's types come
// from them.
import { type Static, type TProperties, Type } from '@sinclair/typebox';

const text = (maxLength: number, description: string) => Type.String({ maxLength, description });
const optional = (maxLength: number, description: string) => Type.Optional(text(maxLength, description));
const among = <const Choice extends string>(choices: readonly Choice[], extras = {}) =>
  Type.Unsafe<Choice>({ type: 'string', enum: choices, ...extras });
export const strict = <P extends TProperties>(properties: P) =>
  Type.Object(properties, { additionalProperties: false });
export const Instant = Type.Integer({ minimum: -8e15, maximum: 8e15, description: 'epoch milliseconds' });
const Warnings = Type.Array(Type.String(), { description: 'what the commands would say on standard error' });
const Command = Type.String({ description: 'the shell pipeline that gives the same answer' });

export const Problem = Type.Object({
  error: Type.String(),
  start: Type.Optional(Type.Integer({ description: 'where the fault in a filter starts' })),
  end: Type.Optional(Type.Integer()),
});
export type Problem = Static<typeof Problem>;

export const Right = among(['view', 'edit']);
export type Right = Static<typeof Right>;
export const Grant = strict({
  kind: among(['source', 'dashboard']),
  target: text(100, "a source's name or a dashboard's id"),
  right: Right,
});
export type Grant = Static<typeof Grant>;
export const GrantChange = strict({ ...Grant.properties, right: among(['view', 'edit', 'none']) });
export type GrantChange = Static<typeof GrantChange>;

export const Name = text(100, 'a user');
export const Password = text(1000, 'at least 10 characters');
export const User = Type.Object({
  name: Name,
  admin: Type.Boolean(),
  created: Instant,
  grants: Type.Array(Grant),
});
export type User = Static<typeof User>;
export const Session = Type.Object({ user: Type.Optional(User), needsSetup: Type.Boolean() });
export type Session = Static<typeof Session>;
export const Token = Type.Object({ id: Type.String(), label: text(100, 'what it is for'), created: Instant });
export type Token = Static<typeof Token>;

/** What a source's editors may change. */
export const Treatment = strict({
  pattern: optional(2000, 'a regular expression for the first line of an event; without it, files are detected'),
  where: optional(10_000, 'a filter for the events to keep'),
  retain: optional(20, 'how long events are kept, such as 30d; without it, for ever'),
});
export type Treatment = Static<typeof Treatment>;
export const Intake = strict({
  name: text(100, 'the source'),
  kind: among(['files', 'kafka']),
  from: Type.String({ minLength: 1, maxLength: 4096, description: 'an absolute glob, or a topic' }),
  ...Treatment.properties,
});
export type Intake = Static<typeof Intake>;
export const Source = Type.Object({
  name: Type.String(),
  right: Right,
  intake: Type.Optional(Intake),
  events: Type.Optional(Type.Number()),
  bytes: Type.Optional(Type.Number()),
  newest: Type.Optional(Instant),
  lag: Type.Optional(Type.Number({ description: 'bytes of files, or records of a topic, that are not stored yet' })),
  state: among(['running', 'failing', 'external']),
  notes: Type.Array(Type.Object({ time: Instant, text: Type.String() })),
});
export type Source = Static<typeof Source>;
export const Sources = Type.Object({
  sources: Type.Array(Source),
  allowedPaths: Type.Array(Type.String(), { description: 'empty unless you are an admin' }),
  storedWindows: Type.Boolean({ description: "whether the store can hold a Spark job's results" }),
});
export type Sources = Static<typeof Sources>;

export const Scope = Type.Object({
  q: optional(10_000, 'a filter'),
  since: optional(50, 'such as 15m, 1h@h or ISO 8601'),
  until: optional(50, 'the end of the range, which is outside it'),
  tz: optional(60, "the zone of calendar windows and of times that name none; by default the server's"),
});
export type Scope = Static<typeof Scope>;

export const LogEvent = Type.Object({
  time: Instant,
  key: Type.String(),
  text: Type.Optional(Type.String({ description: 'the start of the message that parse would find in its line' })),
  record: Type.String({ description: 'the stored JSON text' }),
  fields: Type.Array(Type.Array(Type.String()), { description: 'names and values, with those read from the message' }),
});
export type LogEvent = Static<typeof LogEvent>;
export const Events = Type.Object({
  events: Type.Array(LogEvent),
  next: Type.Optional(Type.String({ description: 'give this as "after" for the next page' })),
  command: Command,
  warnings: Warnings,
});
export type Events = Static<typeof Events>;
export const Preview = Type.Object({ events: Type.Array(LogEvent), warnings: Warnings });
export type Preview = Static<typeof Preview>;

export const Histogram = Type.Object({
  total: Type.Integer(),
  step: Type.Integer({ description: 'milliseconds in a bar' }),
  start: Instant,
  counts: Type.Array(Type.Integer()),
  warnings: Warnings,
});
export type Histogram = Static<typeof Histogram>;
export const FieldSummary = Type.Object({
  sampled: Type.Integer({ description: 'how many of the newest matches were looked at' }),
  fields: Type.Array(
    Type.Object({
      name: Type.String(),
      count: Type.Integer(),
      numeric: Type.Boolean(),
      top: Type.Array(Type.Object({ value: Type.String(), count: Type.Integer() })),
    }),
  ),
});
export type FieldSummary = Static<typeof FieldSummary>;
export const Patterns = Type.Object({
  total: Type.Integer({ description: 'all matches, with those of rarer patterns' }),
  patterns: Type.Array(Type.Object({ pattern: Type.String(), count: Type.Integer(), example: Type.String() })),
  command: Command,
  warnings: Warnings,
});
export type Patterns = Static<typeof Patterns>;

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
  top: Type.Optional(Type.Integer({ minimum: 1, maximum: 1000, description: 'groups to keep, in each window' })),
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

const Title = Type.String({ minLength: 1, maxLength: 200 });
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
  reports: Type.Array(Panel),
});
export type Dashboard = Static<typeof Dashboard>;
