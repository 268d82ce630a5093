// Giving rights, from either side: all of a user's, or everyone's on one source or dashboard.
import { useState } from 'preact/hooks';
import type { Dashboard, Grant, Sources, User } from '../../server/shapes.ts';
import { api, useAction, useLoad } from '../api.ts';
import { Button, Dialog, Failure, type Options, Select, Table } from '../common/parts.tsx';

type Target = Pick<Grant, 'kind' | 'target'> & { title: string };

const RIGHTS: Options = [
  ['none', 'No access'],
  ['view', 'View'],
  ['edit', 'Edit'],
];

export const userPath = ({ name }: User): string => `users/${encodeURIComponent(name)}`;

function GrantRow({ user, kind, target, title, onChange }: Target & { user: User; onChange(): void }) {
  const { run, error } = useAction();
  const [chosen, setChosen] = useState<string>();
  const held = user.grants.find((grant) => grant.kind === kind && grant.target === target)?.right ?? 'none';
  const grant = (right: string) => {
    setChosen(right);
    run(() => api('PUT', `${userPath(user)}/grants`, { kind, target, right }).then(onChange));
  };
  return (
    <tr>
      <td>
        {title}
        <Failure error={error} />
      </td>
      <td class="number">
        {user.admin ? (
          <span class="faint">Admin</span>
        ) : (
          <Select label={title} options={RIGHTS} value={error ? held : (chosen ?? held)} onChange={grant} />
        )}
      </td>
    </tr>
  );
}

export function RightsOfUser({ user, onChange }: { user: User; onChange(): void }) {
  const sources = useLoad<Sources>('sources');
  const dashboards = useLoad<Dashboard[]>('dashboards');
  const granted = user.grants.flatMap(({ kind, target }) => (kind === 'source' ? target : []));
  const names = new Set([...(sources.data?.sources.map(({ name }) => name) ?? []), ...granted]);
  const lists: [string, Target[]][] = [
    ['Source', [...names].map((name) => ({ kind: 'source', target: name, title: name }))],
    ['Dashboard', dashboards.data?.map(({ id, title }) => ({ kind: 'dashboard', target: id, title })) ?? []],
  ];
  return (
    <>
      <p class="faint">Changes hold at once. A dashboard shows only the reports whose sources its viewer may see.</p>
      <Failure error={sources.error ?? dashboards.error} />
      {lists.map(
        ([heading, targets]) =>
          targets.length > 0 && (
            <Table key={heading} columns={[heading, '#Right']}>
              {targets.map((each) => (
                <GrantRow key={each.target} {...each} user={user} onChange={onChange} />
              ))}
            </Table>
          ),
      )}
    </>
  );
}

export function Share({ look, ...target }: Target & { look?: string }) {
  const [open, setOpen] = useState(false);
  const { data, error, reload } = useLoad<User[]>(open ? 'users' : undefined);
  return (
    <>
      <Button kind={look} onClick={() => setOpen(true)}>
        Share
      </Button>
      {open && (
        <Dialog title={`Who may use ${target.title}`} onClose={() => setOpen(false)}>
          <Failure error={error} />
          <Table columns={['User', '#Right']}>
            {data?.map((user) => (
              <GrantRow key={user.name} {...target} title={user.name} user={user} onChange={reload} />
            ))}
          </Table>
        </Dialog>
      )}
    </>
  );
}
