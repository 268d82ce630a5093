// The settings of a source, as the fields of a form.
import type { SourceSpec, Sources } from '../../server/shapes.ts';
import { Check, Field, Select } from '../common/parts.tsx';
import { zoneNames } from '../common/zone.ts';

export interface Drafting {
  draft: SourceSpec;
  known: Sources;
  edit(change: Partial<SourceSpec>): void;
}

type TextKey = { [Key in keyof SourceSpec]-?: string extends SourceSpec[Key] ? Key : never }[keyof SourceSpec];

const HOSTS = "Another address than 127.0.0.1 needs the server's --allow-listen.";
const ENCODINGS = ['utf-8', 'gbk', 'gb18030', 'big5', 'shift_jis', 'euc-kr', 'latin1', 'utf-16le'];

export const bound = ({ draft, edit }: Drafting, key: TextKey) => ({
  value: draft[key] ?? '',
  onInput: (event: Event) => edit({ [key]: (event.target as HTMLInputElement).value || undefined }),
});

function Offers({ id, values }: { id: string; values: string[] }) {
  return (
    <datalist id={id}>
      {values.map((value) => (
        <option key={value} value={value} />
      ))}
    </datalist>
  );
}

function Several({ label, name, draft, known, edit }: Drafting & { label: string; name: 'masks' | 'presets' }) {
  const chosen = draft[name] ?? [];
  const toggle = (each: string) =>
    edit({ [name]: chosen.includes(each) ? chosen.filter((other) => other !== each) : [...chosen, each] });
  return (
    <fieldset class="several">
      <legend>{label}</legend>
      {known.choices[name].map((each) => (
        <Check key={each} checked={chosen.includes(each)} onChange={() => toggle(each)}>
          {each}
        </Check>
      ))}
    </fieldset>
  );
}

export function OriginField(props: Drafting) {
  const { allowedPaths } = props.known;
  const allowed =
    allowedPaths.length > 0 ? `Under ${allowedPaths.join(' or ')}` : 'The server needs --allow-path to read files';
  const about = {
    files: { label: 'Glob', placeholder: `${allowedPaths[0] ?? '/var/log'}/*.log`, hint: allowed },
    kafka: { label: 'Topic', placeholder: 'logs', hint: "On the server's --brokers" },
    syslog: {
      label: 'Listen on',
      placeholder: 'udp://127.0.0.1:5514 tcp://127.0.0.1:5514',
      hint: `One or more of udp://, tcp:// and tls://. ${HOSTS}`,
    },
    http: {
      label: 'Listen on',
      placeholder: '127.0.0.1:4318',
      hint: `Senders need the token that the source will show. ${HOSTS}`,
    },
  }[props.draft.kind];
  return <Field required {...about} {...bound(props, 'from')} />;
}

/** What a source's editors may change. */
export function TreatmentFields(props: Drafting) {
  return (
    <div class="columns">
      <Field label="Keep for" placeholder="for ever" hint="Such as 30d or 1y" {...bound(props, 'retain')} />
      <Field
        label="Multi-line pattern"
        placeholder={props.draft.kind === 'files' ? 'detect' : 'none'}
        hint="An event's first line, such as ^\d"
        {...bound(props, 'pattern')}
      />
      <Field
        label="Keep only"
        placeholder="everything"
        hint="A filter, such as level>=INFO"
        {...bound(props, 'where')}
      />
    </div>
  );
}

/** What only an admin may change. */
export function ReadingFields({ isNew, ...props }: Drafting & { isNew: boolean }) {
  const { draft, known, edit } = props;
  const files = draft.kind === 'files';
  const pick = (key: 'format' | 'role', label: string, [usual = '', ...others]: string[]) => (
    <Select
      titled
      label={label}
      options={[['', usual], ...others.map((name) => [name, name] as const)]}
      value={draft[key] ?? ''}
      onChange={(value) => edit({ [key]: value || undefined })}
    />
  );
  return (
    <>
      <div class="columns">
        {pick('format', 'Format', known.choices.formats)}
        <Field
          label="Time zone"
          list="zones"
          placeholder="the server's"
          hint="Of times that name none"
          {...bound(props, 'zone')}
        />
        {(files || draft.kind === 'syslog') && (
          <Field label="Encoding" list="encodings" placeholder="utf-8" {...bound(props, 'encoding')} />
        )}
        <Offers id="zones" values={zoneNames()} />
        <Offers id="encodings" values={ENCODINGS} />
      </div>
      <Several label="Mask before storing" name="masks" {...props} />
      <details class="further">
        <summary>More ways to read it</summary>
        <div class="columns">
          <Field
            label="Time format"
            placeholder="detect"
            hint="Such as dd/MM/yyyy HH:mm"
            {...bound(props, 'timeFormat')}
          />
          <Field label="Language" placeholder="detect" hint="Of month names, such as de" {...bound(props, 'locale')} />
          <Field
            label="Year"
            placeholder="the nearest"
            hint="In which a log without years starts"
            {...bound(props, 'year')}
          />
          <Field label="Layout" hint="The log4j pattern or nginx log_format" {...bound(props, 'layout')} />
          <Field label="Separator" hint="Between key=value pairs" {...bound(props, 'separator')} />
          {pick('role', "The pattern's line is", known.choices.roles)}
          <Field label="Regular expression" hint="Its named groups become fields" {...bound(props, 'regex')} />
          <Field label="Grok pattern" hint="Such as %{IP:client}" {...bound(props, 'grok')} />
          {files && <Field label="Leave out" hint="A glob, such as *.gz" {...bound(props, 'exclude')} />}
        </div>
        <Several label="Join and unwrap only these" name="presets" {...props} />
        {isNew && (files || draft.kind === 'kafka') && (
          <Check checked={draft.newOnly} onChange={() => edit({ newOnly: !draft.newOnly })}>
            Skip what is there already
          </Check>
        )}
      </details>
    </>
  );
}
