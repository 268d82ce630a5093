import { useState } from 'preact/hooks';
import type { Token, User } from '../../server/shapes.ts';
import { api, useLoad } from '../api.ts';
import { clock } from '../common/format.ts';
import { Ask, Copyable, Dialog, Empty, Failure, Field, Head, Table } from '../common/parts.tsx';
import { NewPassword } from './login.tsx';

export function AccountPage({ user }: { user: User }) {
  const { data: tokens, error, reload } = useLoad<Token[]>('account/tokens');
  const [secret, setSecret] = useState<string>();
  const [changed, setChanged] = useState(false);
  return (
    <div class="page">
      <Head title={user.name} about={user.admin ? 'Admin' : 'User'}>
        <Ask
          button="Change password"
          title="Change your password"
          action="Change"
          onSubmit={(values) => api('PUT', 'account/password', values).then(() => setChanged(true))}
        >
          <Field label="Current password" name="current" type="password" autocomplete="current-password" required />
          <NewPassword label="New password" />
        </Ask>
        <Ask
          kind="primary"
          button="New API token"
          title="New API token"
          action="Create"
          onSubmit={async (values) => {
            setSecret((await api<{ secret: string }>('POST', 'account/tokens', values)).secret);
            reload();
          }}
        >
          <Field label="What it is for" name="label" required maxLength={100} />
        </Ask>
      </Head>
      {changed && <p class="notice">Your password is changed, and your other sessions have ended.</p>}
      <Failure error={error} />
      <section class="card">
        {tokens?.length === 0 ? (
          <Empty title="No API tokens">
            <p>
              A token lets a script use <a href="api/openapi.json">the API</a> with your rights.
            </p>
          </Empty>
        ) : (
          <Table columns={['API token', 'Created', '']}>
            {tokens?.map(({ id, label, created }) => (
              <tr key={id}>
                <td>{label}</td>
                <td class="whole">{clock(created, 16)}</td>
                <td class="number">
                  <Ask
                    kind="quiet"
                    button="Revoke"
                    title="Revoke the token?"
                    action="Revoke"
                    danger
                    onSubmit={() => api('DELETE', `account/tokens/${id}`).then(reload)}
                  >
                    <p>Scripts that use “{label}” stop working.</p>
                  </Ask>
                </td>
              </tr>
            ))}
          </Table>
        )}
      </section>
      {secret && (
        <Dialog title="Your new token" onClose={() => setSecret(undefined)}>
          <p class="faint">It is shown only now. Send it as the header Authorization: Bearer TOKEN.</p>
          <Copyable text={secret} />
        </Dialog>
      )}
    </div>
  );
}
