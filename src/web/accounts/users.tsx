import { useState } from 'preact/hooks';
import type { Grant, Token, User } from '../../server/shapes.ts';
import { api, useLoad } from '../api.ts';
import { counted } from '../common/format.ts';
import { Ask, Dialog } from '../common/forms.tsx';
import { Button, Failure, Field, Head, Table } from '../common/parts.tsx';
import { say } from '../common/toast.tsx';
import { clock } from '../common/zone.ts';
import { go } from '../place.ts';
import { RightsOfUser, userPath } from './grants.tsx';
import { NewPassword } from './login.tsx';
import { afterPassword, RevokeToo, TokenList } from './tokens.tsx';

const tokensOf = (user: User) => `${userPath(user)}/tokens`;

function rightsInBrief({ grants }: User): string {
  const count = (wanted: Grant['kind']) => counted(grants.filter(({ kind }) => kind === wanted).length, wanted);
  return `${count('source')}, ${count('dashboard')}`;
}

function Tokens({ user }: { user: User }) {
  const [open, setOpen] = useState(false);
  const tokens = useLoad<Token[]>(open ? tokensOf(user) : undefined);
  return (
    <>
      <Button kind="quiet" onClick={() => setOpen(true)}>
        Tokens
      </Button>
      {open && (
        <Dialog title={`API tokens of ${user.name}`} onClose={() => setOpen(false)}>
          <TokenList path={tokensOf(user)} {...tokens} />
        </Dialog>
      )}
    </>
  );
}

function Role({ user, own, onChange }: { user: User; own: boolean; onChange(admin: boolean): Promise<void> }) {
  const [action, title] = user.admin
    ? ['End admin rights', `End the admin rights of ${user.name}?`]
    : ['Make an admin', `Make ${user.name} an admin?`];
  return (
    <Ask kind="quiet" button={action} title={title} action={action} danger onSubmit={() => onChange(!user.admin)}>
      <p>
        {user.admin
          ? `${own ? 'You' : 'They'} will have only what is granted: ${rightsInBrief(user)}.${own ? ' Only another admin can undo this.' : ''}`
          : 'They will read every source, delete events, and change every user, you too. So will their tokens.'}
      </p>
    </Ask>
  );
}

export function UsersPage({ me, onSession }: { me: User; onSession(): void }) {
  const { data: users, error, reload } = useLoad<User[]>('users');
  const [granting, setGranting] = useState<string>();
  const chosen = users?.find(({ name }) => name === granting);
  const setRole = async (user: User, admin: boolean) => {
    await api('PATCH', userPath(user), { admin });
    say(`${user.name} is now ${admin ? 'an admin' : 'a user'}.`);
    if (user.name !== me.name) return reload();
    go('search');
    onSession();
  };
  const setPassword = async (user: User, password: string | undefined, revoke: boolean) => {
    await api('PATCH', userPath(user), { password });
    say(
      `The password of ${user.name} is set, and their sessions have ended.${await afterPassword(tokensOf(user), revoke)}`,
    );
  };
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
      <Failure error={error} />
      {users && (
        <section class="card">
          <Table columns={['Name', 'Role', 'May use', 'Added', '']}>
            {users.map((user) => (
              <tr key={user.name}>
                <td class="whole">
                  <b>{user.name}</b>
                </td>
                <td>{user.admin ? 'Admin' : 'User'}</td>
                <td class="whole">{user.admin ? 'Everything' : rightsInBrief(user)}</td>
                <td class="whole">{clock(user.created, 16)}</td>
                <td class="number">
                  {!user.admin && (
                    <Button kind="quiet" onClick={() => setGranting(user.name)}>
                      Rights
                    </Button>
                  )}
                  <Role user={user} own={user.name === me.name} onChange={(admin) => setRole(user, admin)} />
                  <Tokens user={user} />
                  {user.name !== me.name && (
                    <Ask
                      kind="quiet"
                      button="Set password"
                      title={`A new password for ${user.name}`}
                      action="Set"
                      onSubmit={({ password, revoke }) => setPassword(user, password, !!revoke)}
                    >
                      <NewPassword />
                      <p class="faint">Their sessions end.</p>
                      <RevokeToo path={tokensOf(user)} />
                    </Ask>
                  )}
                  <Ask
                    kind="quiet"
                    button="Remove"
                    title={`Remove ${user.name}?`}
                    action="Remove"
                    danger
                    onSubmit={() => api('DELETE', userPath(user)).then(reload)}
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
        <RightsOfUser
          user={chosen}
          onClose={() => {
            setGranting(undefined);
            reload();
          }}
        />
      )}
    </div>
  );
}
