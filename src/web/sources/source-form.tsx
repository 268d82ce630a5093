import { useState } from 'preact/hooks';
import type { Intake, Preview } from '../../server/shapes.ts';
import { api, sourcePath } from '../api.ts';
import { counted } from '../common/format.ts';
import { Dialog, Field, Form, type Options, Select, Warnings } from '../common/parts.tsx';
import { EventRows } from '../search/rows.tsx';

const KINDS: Options = [
  ['files', 'Files'],
  ['kafka', 'A Kafka topic'],
];

interface Props {
  /** The source to change; without it, one is added. */
  saved: Intake | undefined;
  allowedPaths: string[];
  onClose(): void;
}

/** A new source is previewed before it can be added, and again after every change. */
export function SourceForm({ saved, allowedPaths, onClose }: Props) {
  const [draft, setDraft] = useState<Intake>(saved ?? { name: '', kind: 'files', from: '' });
  const [preview, setPreview] = useState<Preview>();
  const edit = (key: keyof Intake, value: string) => {
    setDraft({ ...draft, [key]: value });
    if (key !== 'name' && key !== 'retain') setPreview(undefined);
  };
  const bound = (key: keyof Intake) => ({
    value: draft[key] ?? '',
    onInput: (event: Event) => edit(key, (event.target as HTMLInputElement).value),
  });
  const submit = async () => {
    const { name, kind, from, ...treatment } = draft;
    if (!saved && !preview) return setPreview(await api<Preview>('POST', 'preview', draft));
    await (saved ? api('PUT', sourcePath(name, ''), treatment) : api('POST', 'sources', draft));
    onClose();
  };
  const files = draft.kind === 'files';
  const allowed =
    allowedPaths.length > 0 ? `Under ${allowedPaths.join(' or ')}` : 'The server needs --allow-path to read files';

  return (
    <Dialog wide title={saved ? `Change ${saved.name}` : 'Add a source'} onClose={onClose}>
      <Form action={saved ? 'Save' : preview ? 'Add' : 'Preview'} onSubmit={submit} onCancel={onClose}>
        {!saved && (
          <div class="columns">
            <Field label="Name" required placeholder="payments" {...bound('name')} />
            <Select
              titled
              label="Read from"
              options={KINDS}
              value={draft.kind}
              onChange={(kind) => edit('kind', kind)}
            />
            <Field
              label={files ? 'Glob' : 'Topic'}
              required
              placeholder={files ? `${allowedPaths[0] ?? '/var/log'}/*.log` : 'logs'}
              hint={files ? allowed : "On the server's --brokers"}
              {...bound('from')}
            />
          </div>
        )}
        <div class="columns">
          <Field label="Keep for" placeholder="for ever" hint="Such as 30d or 1y" {...bound('retain')} />
          <Field
            label="Multi-line pattern"
            placeholder={files ? 'detect' : 'none'}
            hint="An event's first line, such as ^\d"
            {...bound('pattern')}
          />
          <Field label="Keep only" placeholder="everything" hint="A filter, such as level>=INFO" {...bound('where')} />
        </div>
        {saved && (
          <p class="faint">A shorter time deletes older events. The pattern and the filter hold from now on.</p>
        )}
        {preview && (
          <section class="preview" aria-label="Preview">
            <p class="faint">
              {preview.events.length > 0 ? `The first ${counted(preview.events.length, 'event')}` : 'No events so far'}
            </p>
            <Warnings warnings={preview.warnings} />
            <EventRows events={preview.events} />
          </section>
        )}
      </Form>
    </Dialog>
  );
}
