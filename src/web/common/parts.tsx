// The small pieces that every view is made of.
import type { ComponentChildren, InputHTMLAttributes } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { useAction } from '../api.ts';
import { sentence } from './format.ts';

interface Parent {
  children?: ComponentChildren;
}

export function Failure({ error }: { error: Error | undefined }) {
  return error ? (
    <p class="notice failure" role="alert">
      {sentence(error.message)}
    </p>
  ) : null;
}

export function Warnings({ warnings = [] }: { warnings: string[] | undefined }) {
  return warnings.map((text) => (
    <p key={text} class="notice">
      {sentence(text)}
    </p>
  ));
}

export function Empty({ title, children }: Parent & { title: string }) {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Head({ title, about, children }: Parent & { title: string; about?: string }) {
  return (
    <div class="head">
      <div>
        <h1>{title}</h1>
        {about && <p class="faint">{about}</p>}
      </div>
      {children}
    </div>
  );
}

type Act = { onClick(): void; kind?: string; label?: string; disabled?: boolean; pressed?: boolean };

export function Button({ kind, label, pressed, ...rest }: Parent & Act) {
  return <button type="button" class={kind} aria-label={label} title={label} aria-pressed={pressed} {...rest} />;
}

export function Field({ label, hint, ...input }: InputHTMLAttributes & { label: string; hint?: string }) {
  return (
    <label class="field">
      <span>{label}</span>
      <input spellcheck={false} autocomplete="off" {...input} />
      {hint && <small>{hint}</small>}
    </label>
  );
}

export type Options = readonly (readonly [value: string, label: string])[];

interface SelectProps {
  label: string;
  options: Options;
  value: string;
  onChange(value: string): void;
  /** Shows the label above it. */
  titled?: boolean;
}

/** A value that is not among the options, as from a URL, becomes one. */
export function Select({ label, options, value, onChange, titled }: SelectProps) {
  const all = options.some(([each]) => each === value) ? options : [...options, [value, value]];
  const select = (
    <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
      {all.map(([each, text]) => (
        <option key={each} value={each}>
          {text}
        </option>
      ))}
    </select>
  );
  return titled ? (
    <div class="field">
      <span>{label}</span>
      {select}
    </div>
  ) : (
    select
  );
}

export function Tabs({ options, value, onChange }: Pick<SelectProps, 'options' | 'value' | 'onChange'>) {
  return (
    <div class="tabs">
      {options.map(([each, text]) => (
        <Button key={each} pressed={each === value} onClick={() => onChange(each)}>
          {text}
        </Button>
      ))}
    </div>
  );
}

/** A heading that starts with # is of a column of numbers. */
export function Table({ columns, children }: Parent & { columns: string[] }) {
  return (
    <div class="table">
      <table>
        <thead>
          <tr>
            {columns.map((name) => (
              <th key={name} class={name.startsWith('#') ? 'number' : undefined}>
                {name.replace(/^#/, '')}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}

export type Values = Record<string, string>;

interface FormProps extends Parent {
  action: string;
  onSubmit(values: Values): Promise<unknown>;
  onCancel?: () => void;
  danger?: boolean;
}

export function Form({ action, onSubmit, onCancel, danger, children }: FormProps) {
  const { run, busy, error } = useAction();
  return (
    <form
      class="form"
      onSubmit={(event) => {
        event.preventDefault();
        const values = Object.fromEntries(new FormData(event.currentTarget)) as Values;
        run(() => onSubmit(values));
      }}
    >
      {children}
      <Failure error={error} />
      <div class="actions">
        {onCancel && <Button onClick={onCancel}>Cancel</Button>}
        <button type="submit" class={danger ? 'primary danger' : 'primary'} disabled={busy}>
          {action}
        </button>
      </div>
    </form>
  );
}

export function Dialog({
  title,
  onClose,
  wide,
  children,
}: Parent & { title: string; onClose(): void; wide?: boolean }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class={wide ? 'wide' : undefined} aria-label={title} onClose={onClose}>
      <h2>{title}</h2>
      {children}
      <Button kind="quiet close" label="Close" onClick={onClose}>
        ✕
      </Button>
    </dialog>
  );
}

/** A button that opens a form in a dialog, which closes once the form has done its work. */
export function Ask({
  button,
  kind,
  title,
  onSubmit,
  ...form
}: FormProps & { button: string; kind?: string; title: string }) {
  const [open, setOpen] = useState(false);
  const close = () => setOpen(false);
  return (
    <>
      <Button kind={kind} onClick={() => setOpen(true)}>
        {button}
      </Button>
      {open && (
        <Dialog title={title} onClose={close}>
          <Form {...form} onCancel={close} onSubmit={(values) => onSubmit(values).then(close)} />
        </Dialog>
      )}
    </>
  );
}

/** Text to be copied, such as the shell pipeline that gives the same answer. */
export function Copyable({ text, prompt }: { text: string | undefined; prompt?: boolean }) {
  const [copied, setCopied] = useState<string>();
  if (!text) return null;
  return (
    <div class={prompt ? 'copyable prompt' : 'copyable'}>
      <code>{text}</code>
      {isSecureContext && (
        <Button kind="quiet" onClick={() => navigator.clipboard.writeText(text).then(() => setCopied(text))}>
          {copied === text ? 'Copied' : 'Copy'}
        </Button>
      )}
    </div>
  );
}
