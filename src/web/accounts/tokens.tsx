import type { Token } from '../../server/shapes.ts';
import { api, type Loading, useLoad } from '../api.ts';
import { counted } from '../common/format.ts';
import { Ask } from '../common/forms.tsx';
import { Check, Empty, Failure, Table } from '../common/parts.tsx';
import { clock } from '../common/zone.ts';

/** `path` is where the API lists them. */
export function TokenList({ path, data, error, reload }: Loading<Token[]> & { path: string }) {
  if (!data) return <Failure error={error} />;
  if (data.length === 0) {
    return (
      <Empty title="No API tokens">
        <p>
          A token lets a script use <a href="api/openapi.json">the API</a> with its user's rights.
        </p>
      </Empty>
    );
  }
  return (
    <Table columns={['API token', 'Created', '']}>
      {data.map(({ id, label, created }) => (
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
              onSubmit={() => api('DELETE', `${path}/${id}`).then(reload)}
            >
              <p>Scripts that use “{label}” stop working.</p>
            </Ask>
          </td>
        </tr>
      ))}
    </Table>
  );
}

/** For a form that sets a password, which tokens outlive. */
export function RevokeToo({ path }: { path: string }) {
  const { length = 0 } = useLoad<Token[]>(path).data ?? {};
  return length > 0 ? (
    <Check name="revoke">Revoke {counted(length, 'API token')} too. A new password does not end a token.</Check>
  ) : null;
}

/** Revokes them if asked to, and says what has become of them. */
export async function afterPassword(path: string, revoke: boolean): Promise<string> {
  const tokens = await api<Token[]>('GET', path);
  for (const { id } of revoke ? tokens : []) await api('DELETE', `${path}/${id}`);
  return tokens.length === 0 ? '' : ` ${revoke ? 'Revoked' : 'Still working'}: ${counted(tokens.length, 'API token')}.`;
}
