import { useState } from 'preact/hooks';
import type { Alert, AlertSpec } from '../../server/shapes.ts';
import { api, sourcePath } from '../api.ts';
import { Ask, type Values } from '../common/forms.tsx';
import { Check, Field } from '../common/parts.tsx';
import { zoneName } from '../common/zone.ts';
import { go } from '../place.ts';

export function specOf({ title = '', window = '', newPatterns, ...rest }: Values, tz = zoneName()): AlertSpec {
  const filled = Object.entries(rest).flatMap(([name, value]) => (value.trim() ? [[name, value.trim()]] : []));
  return { title, window: window.trim(), tz, ...Object.fromEntries(filled), ...(newPatterns && { newPatterns: true }) };
}

export function AlertFields({ spec }: { spec: Partial<AlertSpec> }) {
  const [{ title, q, window = '5m', above, below, by }] = useState(spec);
  const [patterns, setPatterns] = useState(!!spec.newPatterns);
  return (
    <>
      <Field label="Title" name="title" required maxLength={200} defaultValue={title} />
      <Field label="Count the events that match" name="q" placeholder="all" defaultValue={q} />
      <Field label="Within" name="window" required hint="From 10s to 1w" defaultValue={window} />
      {!patterns && (
        <>
          <Field
            label="Fire above"
            name="above"
            hint="A number, or a share such as 5%. With no limit, one event is enough."
            defaultValue={above}
          />
          <Field label="Fire below" name="below" hint="1 fires when they stop coming" defaultValue={below} />
          <Field label="For each value of" name="by" placeholder="a field" defaultValue={by} />
        </>
      )}
      <Check name="newPatterns" checked={patterns} onChange={() => setPatterns(!patterns)}>
        Fire for each new kind of message instead
      </Check>
    </>
  );
}

export function SaveAlert({ source, q }: { source: string; q: string | undefined }) {
  const save = async (values: Values) =>
    go(`alerts/${(await api<Alert>('POST', sourcePath(source, '/alerts'), specOf(values))).id}`);
  return (
    <Ask kind="quiet" button="Save as an alert" title={`An alert on ${source}`} action="Save" onSubmit={save}>
      <AlertFields spec={{ q, title: q?.slice(0, 200) }} />
    </Ask>
  );
}
