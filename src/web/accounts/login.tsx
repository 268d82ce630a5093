import { api } from '../api.ts';
import { Form, type Values } from '../common/forms.tsx';
import { Field } from '../common/parts.tsx';
import { link } from '../place.ts';

export function NewPassword({ label = 'Password' }: { label?: string }) {
  return (
    <Field
      label={label}
      name="password"
      type="password"
      autocomplete="new-password"
      minLength={10}
      required
      placeholder="At least 10 characters"
    />
  );
}

export function Login({
  needsSetup,
  token,
  onDone,
}: {
  needsSetup: boolean;
  token: string | undefined;
  onDone(): void;
}) {
  const submit = async (values: Values) => {
    await (needsSetup ? api('POST', 'setup', { ...values, token }) : api('POST', 'session', values));
    if (token) location.replace(link(needsSetup ? 'sources' : 'search'));
    onDone();
  };
  return (
    <main class="card login">
      <h1>
        <img src="icon.svg" alt="" width="24" height="24" /> logkit
      </h1>
      {needsSetup && (
        <p class="faint">
          {token
            ? 'Choose a name and a password for the first admin.'
            : 'Open the set-up link that the server printed.'}
        </p>
      )}
      {!needsSetup && token && <p class="faint">This set-up link has been used. Log in, or ask an admin for a name.</p>}
      {(!needsSetup || token) && (
        <Form action={needsSetup ? 'Set up' : 'Log in'} onSubmit={submit}>
          <Field label="Name" name="name" autocomplete="username" required autofocus />
          {needsSetup ? (
            <NewPassword />
          ) : (
            <Field label="Password" name="password" type="password" autocomplete="current-password" required />
          )}
        </Form>
      )}
    </main>
  );
}
