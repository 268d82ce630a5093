import { Type } from '@sinclair/typebox';
import { type App, type Context, Done, route } from '../context.ts';
import { GrantChange, Name, Password, strict, Token, User } from '../shapes.ts';
import { hashPassword } from './secrets.ts';
import { addUser, removeToken, removeUser, setAdmin, setGrant, setPassword, userNamed } from './users.ts';

export function userRoutes(app: App, { file }: Context): void {
  const params = Type.Object({ user: Name });
  const admin = Type.Optional(Type.Boolean());

  app.get('/users', route('admin', 'The users and their rights', Type.Array(User)), async () => file.now.users);

  app.post(
    '/users',
    route('admin', 'Add a user', User, { body: strict({ name: Name, password: Password, admin }) }),
    async ({ body }) => {
      const hash = await hashPassword(body.password);
      return file.change((data) => addUser(data, body.name, hash, body.admin ?? false));
    },
  );

  app.patch(
    '/users/:user',
    route('admin', "Set a user's password, or whether they are an admin", User, {
      params,
      body: strict({ password: Type.Optional(Password), admin }),
    }),
    async ({ params, body }) => {
      const hash = body.password === undefined ? undefined : await hashPassword(body.password);
      return file.change((data) => {
        const user = userNamed(data, params.user);
        if (hash) setPassword(user, hash);
        if (body.admin !== undefined) setAdmin(data, user, body.admin);
        return user;
      });
    },
  );

  app.put(
    '/users/:user/grants',
    route('admin', "Set a user's right on a source or a dashboard", User, { params, body: GrantChange }),
    ({ params, body }) =>
      file.change((data) => {
        const user = userNamed(data, params.user);
        setGrant(data, user, body);
        return user;
      }),
  );

  app.get(
    '/users/:user/tokens',
    route('admin', "A user's API tokens", Type.Array(Token), { params }),
    async (request) => userNamed(file.now, request.params.user).tokens,
  );

  app.delete(
    '/users/:user/tokens/:token',
    route('admin', "Revoke a user's token", Done, { params: Type.Object({ user: Name, token: Type.String() }) }),
    async ({ params }) => {
      await file.change((data) => removeToken(userNamed(data, params.user), params.token));
      return {};
    },
  );

  app.delete('/users/:user', route('admin', 'Remove a user', Done, { params }), async ({ params }) => {
    await file.change((data) => removeUser(data, userNamed(data, params.user)));
    return {};
  });
}
