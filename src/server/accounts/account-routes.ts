// Setting up, logging in and out, and a user's own password and tokens.
import { Type } from '@sinclair/typebox';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { type App, type Context, Done, route } from '../context.ts';
import type { Data } from '../data.ts';
import { Refusal } from '../refusal.ts';
import { Name, Password, Session, strict, Token, User } from '../shapes.ts';
import { SESSION_COOKIE } from './access.ts';
import { digest, hashPassword, isPassword } from './secrets.ts';
import { addToken, addUser, findUser, removeToken, setPassword, startSession, userNamed } from './users.ts';

/** In a minute. One address uses up only a tenth of a name's tries, so it cannot lock that user out. */
const TRIES = { address: 60, pair: 10, name: 100 };

export const needsSetup = ({ users }: Data): boolean => !users.some((user) => user.admin);

export function accountRoutes(app: App, { file, settings, setupToken, report }: Context): void {
  const nameIn = ({ body, user }: FastifyRequest) =>
    ((body as { name?: string }).name ?? user?.name)?.trim().toLowerCase();
  const limitBy = (max: number, keyGenerator: (request: FastifyRequest) => string) =>
    app.createRateLimit({ max, timeWindow: 60_000, keyGenerator });
  const limits = [
    limitBy(TRIES.address, ({ ip }) => ip),
    limitBy(TRIES.pair, (request) => `${request.ip} ${nameIn(request)}`),
    limitBy(TRIES.name, (request) => `${nameIn(request)}`),
  ];
  const limitTries = async (request: FastifyRequest, reply: FastifyReply) => {
    for (const check of limits) {
      const limit = await check(request);
      if (limit.isAllowed || !limit.isExceeded) continue;
      reply.header('retry-after', limit.ttlInSeconds);
      throw new Refusal(429, `too many tries. Wait ${limit.ttlInSeconds} seconds.`);
    }
  };
  const setCookie = (reply: FastifyReply, secret: string) =>
    reply.setCookie(SESSION_COOKIE, secret, {
      path: '/',
      httpOnly: true,
      sameSite: 'strict',
      secure: 'auto',
      maxAge: Math.ceil(settings.sessionLength / 1000),
    });
  /** `change` runs under the lock, and gives the user whose session starts. */
  const enter = async (reply: FastifyReply, change: (data: Data) => ReturnType<typeof userNamed>) => {
    const [user, secret] = await file.change((data) => {
      const user = change(data);
      return [user, startSession(user, settings.sessionLength)] as const;
    });
    setCookie(reply, secret);
    return user;
  };

  app.get('/session', route('anyone', 'Who is logged in', Session), async ({ user }) => ({
    user,
    needsSetup: needsSetup(file.now),
  }));

  const setup = strict({ token: Type.String({ maxLength: 100 }), name: Name, password: Password });
  app.post('/setup', route('anyone', 'Make the first admin', User, { body: setup }), async (request, reply) => {
    const { token, name, password } = request.body;
    await limitTries(request, reply);
    const check = (data: Data) => {
      if (!needsSetup(data) || digest(token) !== digest(setupToken))
        throw new Refusal(403, 'this set-up link is used or out of date. The server prints a new one if it needs it.');
    };
    check(file.now);
    const hash = await hashPassword(password);
    return enter(reply, (data) => {
      check(data);
      return addUser(data, name, hash, true);
    });
  });

  const login = strict({ name: Name, password: Password });
  app.post('/session', route('anyone', 'Log in', User, { body: login }), async (request, reply) => {
    const { name, password } = request.body;
    await limitTries(request, reply);
    const hash = findUser(file.now, name)?.password;
    const wrong = new Refusal(401, 'wrong name or password');
    if (!(await isPassword(password, hash))) {
      report.warn(`refused a login as ${hash ? name : 'an unknown user'} from ${request.ip}`);
      throw wrong;
    }
    return enter(reply, (data) => {
      if (findUser(data, name)?.password !== hash) throw wrong;
      return userNamed(data, name);
    });
  });

  app.delete('/session', route('user', 'Log out', Done), async ({ user, cookies }, reply) => {
    await file.change((data) => {
      const account = userNamed(data, user!.name);
      account.sessions = account.sessions.filter(({ hash }) => hash !== digest(cookies[SESSION_COOKIE] ?? ''));
    });
    reply.clearCookie(SESSION_COOKIE, { path: '/' });
    return {};
  });

  app.put(
    '/account/password',
    route('user', 'Change your password, which ends your other sessions', User, {
      body: strict({ current: Password, password: Password }),
    }),
    async (request, reply) => {
      const { user, body } = request;
      await limitTries(request, reply);
      if (!(await isPassword(body.current, user!.password))) throw new Refusal(400, 'the current password is wrong');
      const hash = await hashPassword(body.password);
      return enter(reply, (data) => {
        const account = userNamed(data, user!.name);
        setPassword(account, hash);
        return account;
      });
    },
  );

  app.get('/account/tokens', route('user', 'Your API tokens', Type.Array(Token)), async ({ user }) => user!.tokens);

  app.post(
    '/account/tokens',
    route(
      'user',
      'Make a token, whose secret is given only now',
      Type.Object({ ...Token.properties, secret: Type.String() }),
      {
        body: strict({ label: Token.properties.label }),
      },
    ),
    ({ user, body }) => file.change((data) => addToken(userNamed(data, user!.name), body.label)),
  );

  app.delete(
    '/account/tokens/:token',
    route('user', 'Revoke a token', Done, { params: Type.Object({ token: Type.String() }) }),
    async ({ user, params }) => {
      await file.change((data) => removeToken(userNamed(data, user!.name), params.token));
      return {};
    },
  );
}
