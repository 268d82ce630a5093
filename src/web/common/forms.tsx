// Forms, and the dialogs that hold them.
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useAction } from '../api.ts';
import { Button, Failure, type Parent } from './parts.tsx';

export type Values = Record<string, string>;

interface FormProps extends Parent {
  action: string;
  onSubmit(values: Values): Promise<unknown>;
  onCancel?: () => void;
  /** The focus then starts on Cancel, so that no stray Enter does harm. */
  danger?: boolean;
  disabled?: boolean;
}

export function Form({ action, onSubmit, onCancel, danger, disabled, children }: FormProps) {
  const { run, busy, error } = useAction();
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => {
    if (danger) form.current?.querySelector<HTMLElement>('.actions > button')?.focus();
  }, [danger]);
  return (
    <form
      ref={form}
      class="form"
      onSubmit={(event) => {
        event.preventDefault();
        if (busy) return;
        const values = Object.fromEntries(new FormData(event.currentTarget)) as Values;
        run(() => onSubmit(values));
      }}
    >
      {children}
      <Failure error={error} />
      <div class="actions">
        {onCancel && <Button onClick={onCancel}>Cancel</Button>}
        <button
          type="submit"
          class={`primary${danger ? ' danger' : ''}${busy ? ' waiting' : ''}`}
          aria-disabled={busy}
          disabled={disabled}
        >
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
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current?.showModal();
    // What opened it may go with it, as the button of a deleted row does.
    return () =>
      void setTimeout(() => {
        if (document.activeElement === document.body)
          (opener?.isConnected ? opener : document.querySelector('main'))?.focus();
      });
  }, []);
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

/** A hidden value that stays as it was when its form opened, whatever is loaded behind it. */
export function Opened({ name, value }: { name: string; value: string | undefined }) {
  const [first] = useState(value);
  return <input type="hidden" name={name} value={first} />;
}
