import { useState } from 'preact/hooks';
import type { Token, User } from '../../server/shapes.ts';
import { api, useLoad } from '../api.ts';
import { Ask, Dialog } from '../common/forms.tsx';
import { Copyable, Field, Head } from '../common/parts.tsx';
import { say } from '../common/toast.tsx';
import { NewPassword } from './login.tsx';
import { afterPassword, RevokeToo, TokenList } from './tokens.tsx';

const TOKENS = 'account/tokens';

export function AccountPage({ user }: { user: User }) {
  const tokens = useLoad<Token[]>(TOKENS);
  const [secret, setSecret] = useState<string>();
  return (
    <div class="page">
      <Head title={user.name} about={user.admin ? 'Admin' : 'User'}>
        <Ask
          button="Change password"
          title="Change your password"
          action="Change"
          onSubmit={async ({ revoke, ...values }) => {
            await api('PUT', 'account/password', values);
            say(
              `Your password is changed, and your other sessions have ended.${await afterPassword(TOKENS, !!revoke)}`,
            );
            tokens.reload();
          }}
        >
          <Field label="Current password" name="current" type="password" autocomplete="current-password" required />
          <NewPassword label="New password" />
          <RevokeToo path={TOKENS} />
        </Ask>
        <Ask
          kind="primary"
          button="New API token"
          title="New API token"
          action="Create"
          onSubmit={async (values) => {
            setSecret((await api<{ secret: string }>('POST', TOKENS, values)).secret);
            tokens.reload();
          }}
        >
          <Field label="What it is for" name="label" required maxLength={100} />
        </Ask>
      </Head>
      <section class="card">
        <TokenList path={TOKENS} {...tokens} />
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
