import { useState } from 'preact/hooks';
import type { Grant, User } from '../../server/shapes.ts';
import { api, useAction, useLoad } from '../api.ts';
import { clock, counted } from '../common/format.ts';
import { Ask, Button, Dialog, Failure, Field, Head, type Options, Select, Table } from '../common/parts.tsx';
import { RightsOfUser, userPath } from './grants.tsx';
import { NewPassword } from './login.tsx';

const ROLES: Options = [
  ['user', 'User'],
  ['admin', 'Admin'],
];

function rightsInBrief({ admin, grants }: User): string {
  const count = (wanted: Grant['kind']) => counted(grants.filter(({ kind }) => kind === wanted).length, wanted);
  return admin ? 'Everything' : `${count('source')}, ${count('dashboard')}`;
}

export function UsersPage() {
  const { data: users, error, reload } = useLoad<User[]>('users');
  const action = useAction();
  const [granting, setGranting] = useState<string>();
  const chosen = users?.find(({ name }) => name === granting);
  const change = (method: string, user: User, body?: unknown) => api(method, userPath(user), body).then(reload);
  return (
    <div class="page">
      <Head title="Users">
        <Ask
          kind="primary"
          button="Add a user"
          title="Add a user"
          action="Add"
          onSubmit={async (values) => {
            setGranting((await api<User>('POST', 'users', values)).name);
            reload();
          }}
        >
          <Field label="Name" name="name" required />
          <NewPassword />
        </Ask>
      </Head>
      <Failure error={error ?? action.error} />
      {users && (
        <section class="card">
          <Table columns={['Name', 'Role', 'May use', 'Added', '']}>
            {users.map((user) => (
              <tr key={user.name}>
                <td class="whole">
                  <b>{user.name}</b>
                </td>
                <td>
                  <Select
                    label={`Role of ${user.name}`}
                    options={ROLES}
                    value={user.admin ? 'admin' : 'user'}
                    onChange={(role) => action.run(() => change('PATCH', user, { admin: role === 'admin' }))}
                  />
                </td>
                <td class="whole">{rightsInBrief(user)}</td>
                <td class="whole">{clock(user.created, 16)}</td>
                <td class="number">
                  {!user.admin && (
                    <Button kind="quiet" onClick={() => setGranting(user.name)}>
                      Rights
                    </Button>
                  )}
                  <Ask
                    kind="quiet"
                    button="Set password"
                    title={`A new password for ${user.name}`}
                    action="Set"
                    onSubmit={(values) => change('PATCH', user, values)}
                  >
                    <NewPassword />
                    <p class="faint">Their sessions end.</p>
                  </Ask>
                  <Ask
                    kind="quiet"
                    button="Remove"
                    title={`Remove ${user.name}?`}
                    action="Remove"
                    danger
                    onSubmit={() => change('DELETE', user)}
                  >
                    <p>Their sessions and tokens end. Their dashboards stay.</p>
                  </Ask>
                </td>
              </tr>
            ))}
          </Table>
        </section>
      )}
      {chosen && (
        <Dialog title={`Rights of ${chosen.name}`} onClose={() => setGranting(undefined)}>
          <RightsOfUser user={chosen} onChange={reload} />
        </Dialog>
      )}
    </div>
  );
}
