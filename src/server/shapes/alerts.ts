import { type Static, Type } from '@sinclair/typebox';
import { Name, Right } from './accounts.ts';
import { among, Instant, optional, Revision, strict, Title, text } from './basics.ts';
import { Scope } from './search.ts';

/** Each is the flag of that name of `logkit alert`. */
export const AlertSpec = strict({
  title: Title,
  q: Scope.properties.q,
  tz: Scope.properties.tz,
  window: text(20, 'how far back to count, from 10s to 1w'),
  above: optional(20, 'fire at more than this many events, or a share such as 5%; with no limit, one is enough'),
  below: optional(20, 'fire at fewer than this many events, or a share'),
  by: optional(200, 'watch each value of this field by itself'),
  newPatterns: Type.Optional(Type.Boolean({ description: 'fire for each kind of message that is new' })),
});
export type AlertSpec = Static<typeof AlertSpec>;

export const AlertChange = Type.Object({
  time: Instant,
  alert: among(['firing', 'resolved']),
  message: Type.String(),
  q: Type.String({ description: 'with since and until, the search for the events that were counted' }),
  since: Instant,
  until: Instant,
  delivery: Type.Optional(among(['waiting', 'sent', 'refused', 'withdrawn'], { description: 'to the webhook' })),
});
export type AlertChange = Static<typeof AlertChange>;

export const Webhook = strict({ url: optional(2000, 'where each change is posted; without it, nowhere') });

export const Alert = Type.Object({
  id: Type.String(),
  source: Type.String(),
  spec: AlertSpec,
  revision: Revision,
  creator: Name,
  right: Right,
  hasWebhook: Type.Boolean(),
  webhook: Type.Optional(Type.String({ description: 'only for admins, since such an address is often a secret' })),
  state: among(['starting', 'quiet', 'firing', 'failing']),
  problem: Type.Optional(Type.String({ description: 'why it cannot be judged, or its webhook called' })),
  judged: Type.Optional(Instant),
  last: Type.Optional(AlertChange),
  command: Type.String({ description: 'the shell pipeline that watches for the same' }),
});
export type Alert = Static<typeof Alert>;
