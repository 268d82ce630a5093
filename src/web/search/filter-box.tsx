import { useEffect, useRef, useState } from 'preact/hooks';
import { spelled, spelledField } from '../../server/search/terms.ts';
import type { FieldSummary, Problem } from '../../server/shapes.ts';
import { sentence } from '../common/format.ts';

const MAX_OFFERS = 8;

/** What could complete the field's name, or its value, that ends at the caret. */
function offersAt(before: string, fields: FieldSummary['fields']) {
  const [, name, typed = ''] = /(?:([^\s()=<>~!"']+)(?:!=|[<>]=?|=))?([^\s()=<>~!"']*)$/.exec(before.slice(-200)) ?? [];
  const all = name
    ? (fields.find((field) => field.name === name)?.top.map(({ value }) => `${spelled(value)} `) ?? [])
    : fields.map((field) => `${spelledField(field.name)}=`);
  const fitting = all.filter((text) => text.replace(/^"/, '').toLowerCase().startsWith(typed.toLowerCase()));
  return { start: before.length - typed.length, offers: name || typed ? fitting.slice(0, MAX_OFFERS) : [] };
}

interface Props {
  /** The filter that is applied, and what the box holds. */
  value: string;
  text: string;
  setText(text: string): void;
  fields: FieldSummary['fields'];
  /** What is wrong with `value`, if it has a place in it. */
  problem: Problem | undefined;
  onSubmit(value: string): void;
}

export function FilterBox({ value, text, setText, fields, problem, onSubmit }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const [caret, setCaret] = useState<number>();
  const [chosen, setChosen] = useState(-1);
  useEffect(() => {
    const onSlash = (event: KeyboardEvent) => {
      if (event.key !== '/' || event.target instanceof HTMLInputElement) return;
      event.preventDefault();
      input.current?.select();
    };
    addEventListener('keydown', onSlash);
    return () => removeEventListener('keydown', onSlash);
  }, []);

  const { start, offers } = offersAt(text.slice(0, caret ?? 0), fields);
  const typed = () => {
    setText(input.current!.value);
    setCaret(input.current!.selectionStart ?? undefined);
    setChosen(-1);
  };
  const accept = (offer: string) => {
    input.current!.setRangeText(offer, start, caret!, 'end');
    typed();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const offer = event.shiftKey ? undefined : offers[event.key === 'Tab' ? Math.max(0, chosen) : chosen];
    if (step && offers.length > 0) setChosen((Math.max(chosen, -step) + step + offers.length) % offers.length);
    else if (offer && (event.key === 'Tab' || event.key === 'Enter')) accept(offer);
    else return ['Escape', 'ArrowLeft', 'ArrowRight'].includes(event.key) && setCaret(undefined);
    event.preventDefault();
  };
  const fault = problem?.start !== undefined && text === value ? problem : undefined;

  return (
    <form
      class="filter"
      onSubmit={(event) => {
        event.preventDefault();
        setCaret(undefined);
        onSubmit(text.trim());
      }}
    >
      <div class="entry">
        <input
          ref={input}
          role="combobox"
          aria-label="Filter"
          aria-expanded={offers.length > 0}
          aria-controls="offers"
          aria-activedescendant={chosen < 0 ? undefined : `offer-${chosen}`}
          aria-invalid={!!fault}
          placeholder='level>=WARN and not "health check"'
          spellcheck={false}
          autocomplete="off"
          value={text}
          onInput={typed}
          onKeyDown={onKeyDown}
          onBlur={() => setCaret(undefined)}
        />
        {text.trim() !== value && <small class="unapplied">not applied</small>}
        <button type="submit" class="primary">
          Search
        </button>
      </div>
      {offers.length > 0 && (
        <div class="offers" id="offers" role="listbox">
          {offers.map((offer, at) => (
            <div
              key={offer}
              id={`offer-${at}`}
              role="option"
              tabIndex={-1}
              aria-selected={at === chosen}
              onMouseDown={(event) => {
                event.preventDefault();
                accept(offer);
              }}
            >
              {offer}
            </div>
          ))}
        </div>
      )}
      {fault && (
        <div class="fault" role="alert">
          <code>
            {value.slice(0, fault.start)}
            <mark>{value.slice(fault.start, fault.end) || ' '}</mark>
            {value.slice(fault.end)}
          </code>
          {sentence(fault.error)}
        </div>
      )}
    </form>
  );
}
