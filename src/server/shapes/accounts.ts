import { type Static, Type } from '@sinclair/typebox';
import { among, Instant, strict, text } from './basics.ts';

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
