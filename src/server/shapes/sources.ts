import { type Static, Type } from '@sinclair/typebox';
import { Right } from './accounts.ts';
import { among, Instant, optional, Revision, strict, text } from './basics.ts';

/** What a source's editors may change. */
export const Treatment = strict({
  pattern: optional(2000, 'a regular expression for the first line of an event; without it, files are detected'),
  where: optional(10_000, 'a filter for the events to keep'),
  retain: optional(20, 'how long events are kept, such as 30d; without it, for ever'),
});
export type Treatment = Static<typeof Treatment>;
/** How a source is read, which only an admin may change. Each is the flag of that name of a command. */
export const Reading = strict({
  from: Type.String({ minLength: 1, maxLength: 4096, description: 'an absolute glob, a topic, or where to listen' }),
  exclude: optional(4096, 'a glob of files to leave out'),
  encoding: optional(40, 'of the files, such as gbk'),
  zone: optional(60, "the zone of times that name none; by default the server's"),
  role: optional(20, 'what a line that matches the pattern is; by default the start of an event'),
  presets: Type.Optional(Type.Array(text(20, 'a known kind of trace or wrapper'), { maxItems: 20 })),
  format: optional(100, 'the one format to try'),
  layout: optional(2000, 'the log4j pattern or nginx log_format that wrote the log'),
  regex: optional(2000, 'a regular expression whose named groups become fields'),
  grok: optional(2000, 'a grok pattern'),
  separator: optional(20, 'what stands between key=value pairs'),
  timeFormat: optional(200, 'how times are written'),
  locale: optional(20, 'the language of month names'),
  year: optional(10, 'the year in which a log starts whose times name none'),
  masks: Type.Optional(Type.Array(text(20, 'a kind of secret to mask'), { maxItems: 50 })),
  newOnly: Type.Optional(Type.Boolean({ description: 'at the very first start, skip what is there already' })),
  paused: Type.Optional(Type.Boolean({ description: 'reads nothing, and keeps its position' })),
  ...Treatment.properties,
});
export type Reading = Static<typeof Reading>;
export const SourceSpec = strict({
  name: text(100, 'the source'),
  kind: among(['files', 'kafka', 'syslog', 'http']),
  ...Reading.properties,
});
export type SourceSpec = Static<typeof SourceSpec>;

export const Source = Type.Object({
  name: Type.String(),
  right: Right,
  intake: Type.Optional(SourceSpec),
  revision: Type.Optional(Revision),
  token: Type.Optional(Type.String({ description: 'what the senders of an HTTP source give; only for admins' })),
  events: Type.Optional(Type.Number()),
  bytes: Type.Optional(Type.Number()),
  newest: Type.Optional(Instant),
  lag: Type.Optional(Type.Number({ description: 'bytes of files, or records of a topic, that are not stored yet' })),
  state: among(['running', 'waiting', 'failing', 'paused', 'removed', 'external']),
  problem: Type.Optional(Type.String({ description: 'why it is waiting or failing now' })),
  notes: Type.Array(Type.Object({ time: Instant, text: Type.String() }), { description: 'what it has said lately' }),
});
export type Source = Static<typeof Source>;

const Names = Type.Array(Type.String());
export const Sources = Type.Object({
  sources: Type.Array(Source),
  allowedPaths: Type.Array(Type.String(), { description: 'empty unless you are an admin' }),
  storedWindows: Type.Boolean({ description: "whether the store can hold a Spark job's results" }),
  choices: Type.Object({ formats: Names, masks: Names, presets: Names, roles: Names }),
});
export type Sources = Static<typeof Sources>;
