import { useEffect, useState } from 'preact/hooks';
import type { Alert, Source, Sources, User } from '../../server/shapes.ts';
import { Share, useGrantees } from '../accounts/grants.tsx';
import { api, sourcePath, useLoad } from '../api.ts';
import { counted, figure, listed, sentence, size } from '../common/format.ts';
import { Ask } from '../common/forms.tsx';
import { Button, Check, Copyable, Empty, Failure, Head, Table } from '../common/parts.tsx';
import { say } from '../common/toast.tsx';
import { clock } from '../common/zone.ts';
import { link, settle } from '../place.ts';
import { SourceForm } from './source-form.tsx';

const REFRESH_MS = 3000;

function lagOf({ lag, intake }: Source): string {
  if (lag === undefined) return '';
  return lag === 0 ? 'none' : intake?.kind === 'kafka' ? counted(lag, 'record') : size(lag);
}

function Origin({ source, onChange }: { source: Source; onChange(): void }) {
  const { name, intake, state, problem, notes, token } = source;
  const unread = state === 'removed' ? 'no longer read; its events are kept' : 'written from outside the server';
  const { from = unread, where, retain, masks = [] } = intake ?? {};
  const about = [
    intake?.kind === 'http' ? `HTTP on ${from}` : from,
    where && `only ${where}`,
    masks.length > 0 && `masks ${listed(masks)}`,
    retain && `kept for ${retain}`,
  ];
  return (
    <td class="origin">
      <a href={link('search', { source: name })}>{name}</a>
      <div class="faint">{about.filter(Boolean).join(' · ')}</div>
      {problem && <div class="problem">{sentence(problem)}</div>}
      {token && (
        <details>
          <summary class="faint">The senders' token</summary>
          <Copyable text={`Authorization: Bearer ${token}`} />
          <Ask
            kind="quiet"
            button="Replace the token"
            title={`Replace the token of ${name}?`}
            action="Replace"
            danger
            onSubmit={() => api('POST', sourcePath(name, '/token')).then(onChange)}
          >
            <p>Its senders are refused until they have the new one.</p>
          </Ask>
        </details>
      )}
      {notes.length > 0 && (
        <details>
          <summary class="faint">
            {counted(notes.length, 'message')}, the last at {clock(notes[0]!.time)}
          </summary>
          {notes.map(({ time, text }) => (
            <p key={text}>
              <span class="faint">{clock(time)}</span> {text}
            </p>
          ))}
        </details>
      )}
    </td>
  );
}

/** What removing a source costs. */
function Loss({ source: { name, intake, state } }: { source: Source }) {
  const { data, error } = useLoad<{ events: number }>(sourcePath(name, '/expiring'));
  const grantees = useGrantees(name);
  const alerts = useLoad<Alert[]>('alerts').data?.filter(({ source }) => source === name).length;
  const events = `Delete its ${data ? counted(data.events, 'event') : 'events'}, which cannot be brought back`;
  return (
    <>
      {intake && <p>Nothing more is read from {intake.from}. To stop for a while, pause it instead.</p>}
      {state === 'external' && <p>If something still writes to it, it will appear again.</p>}
      {grantees.length > 0 && <p>The rights of {listed(grantees)} on it end.</p>}
      {!!alerts && <p>This also deletes {counted(alerts, 'alert')}.</p>}
      <Failure error={error} />
      <Check name="events" required={!intake}>
        {events}
      </Check>
    </>
  );
}

function Actions({ source, user, onEdit, onChange }: { source: Source; user: User; onEdit(): void; onChange(): void }) {
  const { name, intake, right, revision } = source;
  const pause = () => {
    const { name: _, kind, ...reading } = intake!;
    api('PUT', sourcePath(name, '/reading', { revision }), { ...reading, paused: !reading.paused })
      .catch(say)
      .then(onChange);
  };
  const removal = intake ? 'Remove' : 'Delete';
  return (
    <td class="number">
      {user.admin && <Share look="quiet" kind="source" target={name} title={name} />}
      {intake && right === 'edit' && (
        <Button kind="quiet" onClick={onEdit}>
          Change
        </Button>
      )}
      {intake && user.admin && (
        <Button kind="quiet" onClick={pause}>
          {intake.paused ? 'Resume' : 'Pause'}
        </Button>
      )}
      {user.admin && (
        <Ask
          kind="quiet"
          button={removal}
          title={`${removal} ${name}?`}
          action={removal}
          danger
          onSubmit={({ events }) => api('DELETE', sourcePath(name, '', { events: !!events })).then(onChange)}
        >
          <Loss source={source} />
        </Ask>
      )}
    </td>
  );
}

export function SourcesPage({ user, adding }: { user: User; adding: boolean }) {
  const { data, error, reload } = useLoad<Sources>('sources?detail=true', { every: REFRESH_MS });
  const [form, setForm] = useState<{ saved?: Source; known: Sources }>();
  useEffect(() => {
    if (!adding || !data) return;
    if (user.admin) setForm({ known: data });
    settle({ add: undefined });
  }, [adding, data]);
  const close = () => {
    setForm(undefined);
    reload();
  };
  return (
    <div class="page">
      <Head title="Sources">
        {user.admin && (
          <Button kind="primary" disabled={!data} onClick={() => setForm({ known: data! })}>
            Add a source
          </Button>
        )}
      </Head>
      <Failure error={error} />
      {data && (
        <section class="card">
          {data.sources.length === 0 ? (
            <Empty title="No sources yet">
              <p>
                {user.admin
                  ? 'Add files, a Kafka topic, syslog or HTTP, or pipe events into logkit to-store.'
                  : 'Ask an admin to let you see one.'}
              </p>
            </Empty>
          ) : (
            <Table columns={['Source', 'State', '#Events', '#Size', '#Lag', 'Newest event', '']}>
              {data.sources.map((source) => {
                const { name, state, events, bytes, newest } = source;
                return (
                  <tr key={name}>
                    <Origin source={source} onChange={reload} />
                    <td class="whole state" data-state={state}>
                      {state}
                    </td>
                    <td class="number" data-label="Events">
                      {events !== undefined && (
                        <a href={link('search', { source: name, since: 'all' })}>{figure(events)}</a>
                      )}
                    </td>
                    <td class="number" data-label="Size">
                      {bytes !== undefined && size(bytes)}
                    </td>
                    <td class="number" data-label="Lag">
                      {lagOf(source) || undefined}
                    </td>
                    <td class="whole" data-label="Newest">
                      {newest !== undefined && clock(newest)}
                    </td>
                    <Actions
                      source={source}
                      user={user}
                      onEdit={() => setForm({ saved: source, known: data })}
                      onChange={reload}
                    />
                  </tr>
                );
              })}
            </Table>
          )}
        </section>
      )}
      {form && <SourceForm saved={form.saved} known={data ?? form.known} admin={user.admin} onClose={close} />}
    </div>
  );
}
