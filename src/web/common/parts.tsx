// The small pieces that every view is made of.
import type { ComponentChildren, InputHTMLAttributes } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { sentence, visible } from './format.ts';

export interface Parent {
  children?: ComponentChildren;
}

export function Failure({ error }: { error: Error | undefined }) {
  const notice = useRef<HTMLParagraphElement>(null);
  useEffect(() => {
    if (notice.current?.closest('dialog')) notice.current.scrollIntoView({ block: 'nearest' });
  }, [error?.message]);
  return error ? (
    <p ref={notice} class="notice failure" role="alert">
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

export function Check({
  children,
  ...input
}: Pick<InputHTMLAttributes, 'name' | 'required' | 'checked' | 'onChange'> & Parent) {
  return (
    <label class="check">
      <input {...input} type="checkbox" />
      <span>{children}</span>
    </label>
  );
}

/** A value in a narrow place. A path is cut at its start, since its end tells it from others. */
export function Cut({ text }: { text: string | undefined }) {
  return (
    <span class={text?.startsWith('/') ? 'cut path' : 'cut'} title={text}>
      <bdi>{visible(text)}</bdi>
    </span>
  );
}

export type Options = readonly (readonly [value: string, label: string])[];

interface SelectProps {
  label: string;
  options: Options;
  value: string;
  onChange(value: string): void;
  /** Its name in a form. */
  name?: string;
  /** Shows the label above it. */
  titled?: boolean;
}

/** A value that is not among the options, as from a URL, becomes one. */
export function Select({ label, options, value, onChange, name, titled }: SelectProps) {
  const all = options.some(([each]) => each === value) ? options : [...options, [value, value]];
  const select = (
    <select name={name} aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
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

interface TableProps extends Parent {
  /** A heading that starts with # is of a column of numbers. A last one that is empty is of actions. */
  columns: string[];
  /** On a narrow screen each row is a block. So is any row with actions. */
  stacks?: boolean;
}

export function Table({ columns, stacks = columns.at(-1) === '', children }: TableProps) {
  return (
    <div class={stacks ? 'table stacks' : 'table'}>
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
