import { useState } from 'preact/hooks';
import type { Intake, Source, Sources, User } from '../../server/shapes.ts';
import { Share } from '../accounts/grants.tsx';
import { api, sourcePath, useLoad } from '../api.ts';
import { clock, counted, figure, size } from '../common/format.ts';
import { Ask, Button, Empty, Failure, Head, Table } from '../common/parts.tsx';
import { amend, link } from '../place.ts';
import { SourceForm } from './source-form.tsx';

const REFRESH_MS = 3000;

function lagOf({ lag, intake }: Source): string {
  if (lag === undefined) return '';
  return lag === 0 ? 'none' : intake?.kind === 'kafka' ? counted(lag, 'record') : size(lag);
}

function Origin({ source: { name, intake, notes } }: { source: Source }) {
  const { from = 'written from outside the server', where, retain } = intake ?? {};
  return (
    <td class="origin">
      <a href={link('search', { source: name })}>{name}</a>
      <div class="faint">
        {[from, where && `only ${where}`, retain && `kept for ${retain}`].filter(Boolean).join(' · ')}
      </div>
      {notes.length > 0 && (
        <details>
          <summary>{notes[0]!.text}</summary>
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

export function SourcesPage({ user, adding }: { user: User; adding: boolean }) {
  const { data, error, reload } = useLoad<Sources>('sources?detail=true', { every: REFRESH_MS });
  const [editing, setEditing] = useState<Intake>();
  const close = () => {
    setEditing(undefined);
    amend({ add: undefined });
    reload();
  };
  return (
    <div class="page">
      <Head title="Sources">
        {user.admin && (
          <Button kind="primary" onClick={() => amend({ add: true })}>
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
                  ? 'Add files or a Kafka topic, or pipe events into logkit to-store.'
                  : 'Ask an admin to let you see one.'}
              </p>
            </Empty>
          ) : (
            <Table columns={['Source', 'State', '#Events', '#Size', '#Lag', 'Newest event', '']}>
              {data.sources.map((source) => {
                const { name, state, events, bytes, newest, intake, right } = source;
                return (
                  <tr key={name}>
                    <Origin source={source} />
                    <td class="whole state" data-state={state}>
                      {state}
                    </td>
                    <td class="number">{events !== undefined && figure(events)}</td>
                    <td class="number">{bytes !== undefined && size(bytes)}</td>
                    <td class="number">{lagOf(source)}</td>
                    <td class="whole">{newest !== undefined && clock(newest)}</td>
                    <td class="number">
                      {user.admin && <Share look="quiet" kind="source" target={name} title={name} />}
                      {intake && right === 'edit' && (
                        <Button kind="quiet" onClick={() => setEditing(intake)}>
                          Change
                        </Button>
                      )}
                      {intake && user.admin && (
                        <Ask
                          kind="quiet"
                          button="Remove"
                          title={`Stop reading ${name}?`}
                          action="Remove"
                          danger
                          onSubmit={() => api('DELETE', sourcePath(name, '')).then(reload)}
                        >
                          <p>
                            Nothing more is read from {intake.from}. The events that are stored stay, and can be
                            searched.
                          </p>
                        </Ask>
                      )}
                    </td>
                  </tr>
                );
              })}
            </Table>
          )}
        </section>
      )}
      {(editing || (adding && user.admin)) && (
        <SourceForm saved={editing} allowedPaths={data?.allowedPaths ?? []} onClose={close} />
      )}
    </div>
  );
}
