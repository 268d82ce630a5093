// Who is asking, and whether they may. Every route declares what it needs, and one hook holds requests to that.
import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Account, DataFile } from '../data.ts';
import { Refusal } from '../refusal.ts';
import type { Grant, Right, User } from '../shapes.ts';
import { ownerOfSession, ownerOfToken, rightOf } from './users.ts';

export const SESSION_COOKIE = 'logkit_session';

/** A right on a source or a dashboard is held against the route's parameter of that name. */
export type Access = 'anyone' | 'user' | 'admin' | `${Grant['kind']}:${Right}`;

declare module 'fastify' {
  interface FastifySchema {
    'x-access'?: Access;
  }
  interface FastifyRequest {
    user: Account | undefined;
  }
}

export function demand(user: User, kind: Grant['kind'], target: string, needed: Right): void {
  const right = rightOf(user, kind, target);
  if (right !== 'edit' && right !== needed) throw new Refusal(403, `you may not ${needed} this ${kind}. Ask an admin.`);
}

export function guardRoutes(app: FastifyInstance, file: DataFile): void {
  app.decorateRequest('user');
  app.addHook('onRoute', ({ url, schema }) => {
    if (!schema?.['x-access']) throw new Error(`${url} does not say who may use it`);
  });
  app.addHook('onRequest', async (request, reply) => {
    reply.header('cache-control', 'no-store');
    const token = /^Bearer (\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
    const session = request.cookies[SESSION_COOKIE];
    if (token) request.user = ownerOfToken(file.now, token);
    else if (session) request.user = ownerOfSession(file.now, session);
    if (!token) refuseForgery(request);

    const { user, params } = request;
    const access = request.routeOptions.schema?.['x-access'];
    if (access === 'anyone') return;
    if (!user) throw new Refusal(401, 'log in, or send a token as Authorization: Bearer TOKEN');
    if (access === 'user' || user.admin) return;
    if (access === 'admin' || !access) throw new Refusal(403, 'only an admin may do this');
    const [kind, needed] = access.split(':') as [Grant['kind'], Right];
    demand(user, kind, (params as Record<Grant['kind'], string>)[kind], needed);
  });
}

/** Another site's page cannot add a header without asking first, and this server never agrees. */
function refuseForgery({ method, headers }: FastifyRequest): void {
  if (method === 'GET' || method === 'HEAD') return;
  if (!headers['x-requested-with'] || (headers['sec-fetch-site'] ?? 'same-origin') !== 'same-origin')
    throw new Refusal(403, 'a change needs a token, or the header X-Requested-With from this site');
}
