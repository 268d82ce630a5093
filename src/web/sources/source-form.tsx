import { useEffect, useRef, useState } from 'preact/hooks';
import type { Preview, Source, SourceSpec, Sources } from '../../server/shapes.ts';
import { useGrantees } from '../accounts/grants.tsx';
import { api, sourcePath, withParams } from '../api.ts';
import { counted, listed } from '../common/format.ts';
import { Dialog, Form, type Values } from '../common/forms.tsx';
import { Button, Check, Failure, Field, type Options, Select, Warnings } from '../common/parts.tsx';
import { EventRows } from '../search/rows.tsx';
import { bound, OriginField, ReadingFields, TreatmentFields } from './source-fields.tsx';

const KINDS: Options = [
  ['files', 'Files'],
  ['kafka', 'A Kafka topic'],
  ['syslog', 'Syslog'],
  ['http', 'HTTP or OTLP'],
];

/** A preview is of the draft as it was asked for, and ends when that changes. */
function usePreview(draft: SourceSpec) {
  const [state, setState] = useState<{ busy?: boolean; preview?: Preview }>({});
  const asking = useRef(new AbortController());
  useEffect(() => {
    setState({});
    asking.current = new AbortController();
    return () => asking.current.abort();
  }, [JSON.stringify({ ...draft, name: undefined })]);
  const load = async () => {
    const { signal } = asking.current;
    setState({ busy: true });
    try {
      setState({ preview: await api<Preview>('POST', 'preview', draft, signal) });
    } catch (error) {
      if (signal.aborted) return;
      setState({});
      throw error;
    }
  };
  return { ...state, load };
}

function PreviewPanel({ busy, preview }: { busy?: boolean; preview?: Preview }) {
  const panel = useRef<HTMLElement>(null);
  useEffect(() => void panel.current?.scrollIntoView({ block: 'nearest' }), [preview]);
  if (busy)
    return (
      <p class="faint" role="status">
        Reading the first events. This takes up to 15 seconds.
      </p>
    );
  return preview ? (
    <section ref={panel} class="preview" aria-label="Preview">
      <p class="faint">
        {preview.events.length > 0 ? `The first ${counted(preview.events.length, 'event')}` : 'No events so far'}
      </p>
      <Warnings warnings={preview.warnings} />
      <EventRows events={preview.events} />
    </section>
  ) : null;
}

/** What a new source would inherit with its name. */
function Inheritance({ name, namesake }: { name: string; namesake: Source | undefined }) {
  const grantees = useGrantees(name);
  const events = namesake?.events === undefined ? 'the events' : `the ${counted(namesake.events, 'event')}`;
  if (namesake?.intake) return <Failure error={new Error(`there is a source '${name}' already`)} />;
  return (
    <>
      {namesake?.state === 'removed' && (
        <p class="notice">
          This goes on where the removed source {name} stopped, and adds to {events} of it.
        </p>
      )}
      {namesake?.state === 'external' && (
        <Check key={name} name="join" required>
          Something else stores events as {name}. Add to {events} there, under one retention and the same rights.
        </Check>
      )}
      {grantees.length > 0 && (
        <Check name="keepRights">
          Let {listed(grantees)} keep the right that they have on the name {name}. Otherwise it ends.
        </Check>
      )}
    </>
  );
}

interface Props {
  /** The source to change, as it was when the form opened; without it, one is added. */
  saved: Source | undefined;
  known: Sources;
  admin: boolean;
  onClose(): void;
}

/** A new source is previewed before it can be added. A retention that would delete events says how many, and asks. */
export function SourceForm({ saved, known, admin, onClose }: Props) {
  const [draft, setDraft] = useState<SourceSpec>(saved?.intake ?? { name: '', kind: 'files', from: '' });
  const [doomed, setDoomed] = useState<{ events: number; values: Values }>();
  const [failure, setFailure] = useState<Error>();
  const preview = usePreview(draft);
  const { name, kind, ...reading } = draft;
  const { pattern, where, retain } = reading;
  // Nobody sends to a port before it is there, and once it is, it is taken.
  const listens = kind === 'syslog' || kind === 'http';
  const ready = listens || !!preview.preview;
  const namesake = saved ? undefined : known.sources.find((source) => source.name === name);
  const drafting = { draft, known, edit: (change: Partial<SourceSpec>) => setDraft({ ...draft, ...change }) };

  const save = async ({ join, keepRights }: Values) => {
    const { revision } = saved ?? {};
    if (!saved) await api('POST', withParams('sources', { join: !!join, endRights: !keepRights }), draft);
    else
      await api(
        'PUT',
        sourcePath(name, admin ? '/reading' : '', { revision }),
        admin ? reading : { pattern, where, retain },
      );
    onClose();
  };
  const submit = async (values: Values) => {
    if (!saved && !ready) return preview.load();
    const shortens = retain && retain !== saved?.intake?.retain;
    const { events = 0 } = shortens
      ? await api<{ events: number }>('GET', sourcePath(name, '/expiring', { retain }))
      : {};
    return events > 0 ? setDoomed({ events, values }) : save(values);
  };
  const spare = () => setDoomed(undefined);

  return (
    <Dialog wide title={saved ? `Change ${name}` : 'Add a source'} onClose={onClose}>
      <Form
        action={saved ? 'Save' : ready ? 'Add' : 'Preview'}
        disabled={!!namesake?.intake}
        onSubmit={submit}
        onCancel={onClose}
      >
        {saved ? (
          admin && <OriginField {...drafting} />
        ) : (
          <>
            <div class="columns">
              <Field label="Name" required placeholder="payments" {...bound(drafting, 'name')} />
              <Select
                titled
                label="Read from"
                options={KINDS}
                value={kind}
                onChange={(next) => drafting.edit({ kind: next as SourceSpec['kind'] })}
              />
              <OriginField {...drafting} />
            </div>
            <Inheritance name={name} namesake={namesake} />
          </>
        )}
        <TreatmentFields {...drafting} />
        {admin && <ReadingFields isNew={!saved} {...drafting} />}
        {saved && (
          <p class="faint">
            A shorter time deletes older events. All else holds for events that are read from now on.{' '}
            {admin && !listens && (
              <Button kind="quiet" onClick={() => preview.load().then(() => setFailure(undefined), setFailure)}>
                Preview
              </Button>
            )}
          </p>
        )}
        <Failure error={failure} />
        <PreviewPanel {...preview} />
      </Form>
      {doomed && (
        <Dialog title={`Delete ${counted(doomed.events, 'event')}?`} onClose={spare}>
          <Form
            danger
            action={`Delete ${counted(doomed.events, 'event')}`}
            onSubmit={() => save(doomed.values)}
            onCancel={spare}
          >
            <p>
              So many events of {name} are older than {retain}. They are deleted for everyone, and cannot be brought
              back.
            </p>
          </Form>
        </Dialog>
      )}
    </Dialog>
  );
}
