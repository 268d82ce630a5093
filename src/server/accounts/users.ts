// Users and their rights, as plain changes to the server's data. The API and `logkit users` both go through these.
import { Trouble } from '../../base/errors.ts';
import { sourceName } from '../../store/store.ts';
import type { Account, Data } from '../data.ts';
import { checkRoom, Refusal } from '../refusal.ts';
import type { Grant, GrantChange, Right, Token, User } from '../shapes.ts';
import { digest, newId, newSecret } from './secrets.ts';

const MAX_USERS = 1000;
const MAX_SESSIONS = 20;
const MAX_TOKENS = 50;

export function findUser({ users }: Data, name: string): Account | undefined {
  return users.find((user) => user.name.toLowerCase() === name.trim().toLowerCase());
}

export function userNamed(data: Data, name: string): Account {
  const user = findUser(data, name);
  if (!user) throw new Refusal(404, `there is no user '${name}'`);
  return user;
}

export function addUser(data: Data, typed: string, passwordHash: string, admin: boolean): Account {
  const name = typed.trim();
  if (!/^[\p{L}\p{N}][\p{L}\p{N}._@-]{0,63}$/u.test(name))
    throw new Trouble("a user's name is up to 64 letters, digits and . _ @ -, and starts with a letter or a digit");
  if (findUser(data, name)) throw new Refusal(409, `there is a user '${name}' already`);
  checkRoom(data.users, MAX_USERS, 'users');
  const user = { name, admin, created: Date.now(), grants: [], password: passwordHash, sessions: [], tokens: [] };
  data.users.push(user);
  return user;
}

export function setAdmin(data: Data, user: Account, admin: boolean): void {
  if (user.admin && !admin && !data.users.some((other) => other !== user && other.admin))
    throw new Refusal(409, `${user.name} is the only admin. Make another one first.`);
  user.admin = admin;
}

export function removeUser(data: Data, user: Account): void {
  setAdmin(data, user, false);
  data.users = data.users.filter((other) => other !== user);
  // A later user of the same name must not inherit the right to change them.
  for (const alert of data.alerts) if (alert.creator === user.name) alert.creator = `${user.name} (removed)`;
}

export function setPassword(user: Account, passwordHash: string): void {
  user.password = passwordHash;
  user.sessions = [];
}

export function rightOf(user: User, kind: Grant['kind'], target: string): Right | undefined {
  return user.admin ? 'edit' : user.grants.find((grant) => grant.kind === kind && grant.target === target)?.right;
}

/** A source need not exist yet, since `to-store` may make it later. */
export function setGrant(data: Data, user: Account, { kind, target, right }: GrantChange): void {
  if (kind === 'source') sourceName(target);
  else if (!data.dashboards.some(({ id }) => id === target))
    throw new Refusal(404, `there is no dashboard '${target}'`);
  user.grants = user.grants.filter((grant) => grant.kind !== kind || grant.target !== target);
  if (right !== 'none') user.grants.push({ kind, target, right });
}

export function endGrants(data: Data, kind: Grant['kind'], target: string): void {
  for (const user of data.users) setGrant(data, user, { kind, target, right: 'none' });
}

/** Returns the secret. The oldest session makes room for it. */
export function startSession(user: Account, lifetime: number): string {
  const secret = newSecret();
  const others = user.sessions.filter(({ expires }) => expires > Date.now()).slice(1 - MAX_SESSIONS);
  user.sessions = [...others, { hash: digest(secret), expires: Date.now() + lifetime }];
  return secret;
}

export function addToken(user: Account, label: string): Token & { secret: string } {
  checkRoom(user.tokens, MAX_TOKENS, 'tokens for a user');
  const [token, secret] = [{ id: newId(), label, created: Date.now() }, `logkit_${newSecret()}`];
  user.tokens.push({ ...token, hash: digest(secret) });
  return { ...token, secret };
}

export function removeToken(user: Account, id: string): void {
  if (!user.tokens.some((token) => token.id === id)) throw new Refusal(404, `${user.name} has no token '${id}'`);
  user.tokens = user.tokens.filter((token) => token.id !== id);
}

export function ownerOfSession({ users }: Data, secret: string): Account | undefined {
  const wanted = digest(secret);
  return users.find((user) => user.sessions.some(({ hash, expires }) => hash === wanted && expires > Date.now()));
}

export function ownerOfToken({ users }: Data, secret: string): Account | undefined {
  const wanted = digest(secret);
  return users.find((user) => user.tokens.some(({ hash }) => hash === wanted));
}
