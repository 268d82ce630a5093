// Giving rights, from either side: all of a user's, or everyone's on one source or dashboard.
import { useState } from 'preact/hooks';
import type { Dashboard, Grant, Sources, User } from '../../server/shapes.ts';
import { api, useLoad } from '../api.ts';
import { counted } from '../common/format.ts';
import { Dialog, Form } from '../common/forms.tsx';
import { Button, Failure, type Options, Select, Table } from '../common/parts.tsx';
import { say } from '../common/toast.tsx';

type Target = Pick<Grant, 'kind' | 'target'> & { title: string };
type Entry = Target & { user: User };

const RIGHTS: Options = [
  ['none', 'No access'],
  ['view', 'View'],
  ['edit', 'Edit'],
];

export const userPath = ({ name }: User): string => `users/${encodeURIComponent(name)}`;

const heldBy = ({ user, kind, target }: Omit<Entry, 'title'>) =>
  user.grants.find((grant) => grant.kind === kind && grant.target === target)?.right ?? 'none';
const keyOf = ({ user, kind, target }: Entry) => `${user.name} ${kind} ${target}`;

/** The names of the users who were given a right on a source. */
export function useGrantees(target: string, asks = true): string[] {
  const users = useLoad<User[]>(asks ? 'users' : undefined).data ?? [];
  return users
    .filter((user) => !user.admin && heldBy({ user, kind: 'source', target }) !== 'none')
    .map(({ name }) => name);
}

/** Nothing changes until it is saved, and then only the rights that were chosen anew. */
function GrantForm({ lists, onClose }: { lists: [heading: string, entries: Entry[]][]; onClose(): void }) {
  const [chosen, setChosen] = useState<Record<string, string>>({});
  const rightOf = (entry: Entry) => chosen[keyOf(entry)] ?? heldBy(entry);
  const changed = lists.flatMap(([, entries]) => entries).filter((entry) => rightOf(entry) !== heldBy(entry));
  const save = async () => {
    for (const entry of changed)
      await api('PUT', `${userPath(entry.user)}/grants`, {
        kind: entry.kind,
        target: entry.target,
        right: rightOf(entry),
      });
    say(`Changed ${counted(changed.length, 'right')}.`);
    onClose();
  };
  return (
    <Form
      action={changed.length > 0 ? `Change ${counted(changed.length, 'right')}` : 'Change'}
      disabled={changed.length === 0}
      onSubmit={save}
      onCancel={onClose}
    >
      {lists.map(
        ([heading, entries]) =>
          entries.length > 0 && (
            <Table key={heading} columns={[heading, '#Right']}>
              {entries.map((entry) => (
                <tr key={keyOf(entry)} class={changed.includes(entry) ? 'changed' : undefined}>
                  <td>{entry.title}</td>
                  <td class="number">
                    {entry.user.admin ? (
                      <span class="faint">Admin</span>
                    ) : (
                      <Select
                        label={entry.title}
                        options={RIGHTS}
                        value={rightOf(entry)}
                        onChange={(right) => setChosen({ ...chosen, [keyOf(entry)]: right })}
                      />
                    )}
                  </td>
                </tr>
              ))}
            </Table>
          ),
      )}
    </Form>
  );
}

export function RightsOfUser({ user, onClose }: { user: User; onClose(): void }) {
  const sources = useLoad<Sources>('sources');
  const dashboards = useLoad<Dashboard[]>('dashboards');
  const granted = user.grants.flatMap(({ kind, target }) => (kind === 'source' ? target : []));
  const names = new Set([...(sources.data?.sources.map(({ name }) => name) ?? []), ...granted]);
  const lists: [string, Entry[]][] = [
    ['Source', [...names].map((name) => ({ user, kind: 'source', target: name, title: name }))],
    ['Dashboard', dashboards.data?.map(({ id, title }) => ({ user, kind: 'dashboard', target: id, title })) ?? []],
  ];
  return (
    <Dialog title={`Rights of ${user.name}`} onClose={onClose}>
      <p class="faint">A dashboard shows only the reports whose sources its viewer may see.</p>
      <Failure error={sources.error ?? dashboards.error} />
      <GrantForm lists={lists} onClose={onClose} />
    </Dialog>
  );
}

export function Share({ look, ...target }: Target & { look?: string }) {
  const [open, setOpen] = useState(false);
  const { data = [], error } = useLoad<User[]>(open ? 'users' : undefined);
  const close = () => setOpen(false);
  return (
    <>
      <Button kind={look} onClick={() => setOpen(true)}>
        Share
      </Button>
      {open && (
        <Dialog title={`Who may use ${target.title}`} onClose={close}>
          <Failure error={error} />
          <GrantForm lists={[['User', data.map((user) => ({ ...target, title: user.name, user }))]]} onClose={close} />
        </Dialog>
      )}
    </>
  );
}
