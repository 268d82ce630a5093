import { type Static, Type } from '@sinclair/typebox';
import { Command, Instant, optional, Warnings } from './basics.ts';

export const Scope = Type.Object({
  q: optional(100_000, 'a filter'),
  since: optional(50, 'such as 15m, 1h@h or ISO 8601'),
  until: optional(50, 'the end of the range, which is outside it'),
  tz: optional(60, "the zone of calendar windows and of times that name none; by default the server's"),
});
export type Scope = Static<typeof Scope>;

/** A scope that may be narrowed to the events of one pattern. */
export const Search = Type.Object({
  ...Scope.properties,
  pattern: optional(50, 'only the events that the pattern of this id counted'),
  among: optional(100_000, 'with pattern: the "among" of the answer that had it'),
});
export type Search = Static<typeof Search>;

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
  edges: Type.Array(Instant, { description: "where each bar starts, by the zone's calendar, and where the last ends" }),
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
      top: Type.Array(
        Type.Object({
          value: Type.String(),
          count: Type.Integer(),
          q: Type.String({ description: 'the filter that finds it' }),
        }),
      ),
    }),
  ),
});
export type FieldSummary = Static<typeof FieldSummary>;
export const Patterns = Type.Object({
  total: Type.Integer({ description: 'all matches, with those of rarer patterns' }),
  patterns: Type.Array(
    Type.Object({ pattern: Type.String(), count: Type.Integer(), example: Type.String(), pattern_id: Type.String() }),
  ),
  among: Type.String({ description: 'the events that were mined, as a query string of q, since and until' }),
  command: Command,
  warnings: Warnings,
});
export type Patterns = Static<typeof Patterns>;

export const Explanation = Type.Object({
  matching: Type.Integer({ description: 'how many events are explained' }),
  rest: Type.Integer({ description: 'how many they are compared with' }),
  findings: Type.Array(
    Type.Object({
      field: Type.String(),
      value: Type.Optional(Type.String({ description: 'absent for events that lack the field' })),
      share: Type.Number(),
      baseline_share: Type.Number(),
      count: Type.Integer({ description: 'how many of the explained events the filter finds' }),
      filter: Type.String(),
    }),
  ),
  command: Command,
  warnings: Warnings,
});
export type Explanation = Static<typeof Explanation>;
