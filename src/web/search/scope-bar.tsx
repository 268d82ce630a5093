// What is being asked about: a source, a filter and a range of time.
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { FieldSummary, Scope, Sources } from '../../server/shapes.ts';
import type { ApiError, Params } from '../api.ts';
import { Dialog, Form } from '../common/forms.tsx';
import { Button, Empty, Failure, Field, type Options, Select } from '../common/parts.tsx';
import { clock, instantAt, zoneName } from '../common/zone.ts';
import { amend, between, type Place } from '../place.ts';
import { FilterBox } from './filter-box.tsx';

const RANGES: Options = [
  ['5m', 'Last 5 minutes'],
  ['15m', 'Last 15 minutes'],
  ['30m', 'Last 30 minutes'],
  ['1h', 'Last hour'],
  ['2h', 'Last 2 hours'],
  ['3h', 'Last 3 hours'],
  ['1d', 'Last day'],
  ['1w', 'Last week'],
  ['1mo', 'Last month'],
  ['1y', 'Last year'],
  ['all', 'All time'],
];

export interface ExplorerProps {
  params: Place['params'];
  source: string;
  known: Sources;
}

export function scopeOf({ q, since = '15m', until }: Place['params']): Scope {
  return { q, since: since === 'all' ? undefined : since, until, tz: zoneName() };
}

const instant = (text: string | undefined) => (/^\d{4}-/.test(text ?? '') ? Date.parse(text!) : Number.NaN);

export function rangeLabel({ since = 'all', until }: Scope): string {
  const show = (text: string) => (Number.isNaN(instant(text)) ? text : clock(instant(text)));
  const named = until ? undefined : RANGES.find(([value]) => value === since)?.[1];
  return named ?? `${since === 'all' ? 'The start' : show(since)} to ${until ? show(until) : 'now'}`;
}

/** A pattern and an explanation are of the range that they were found in, and go when another is chosen. */
export const OF_THE_RANGE = { pattern: undefined, like: undefined, among: undefined, around: undefined };

/** With `unset`, there is a choice of no range at all, under that name. `along` is changed with the range. */
export function RangePicker({ params, unset, along }: { params: Place['params']; unset?: string; along?: Params }) {
  const [asking, setAsking] = useState(false);
  const { since = unset ? '' : '15m', until } = params;
  const options: Options = [...(unset ? [['', unset] as const] : []), ...RANGES, ['ask', 'Absolute range…']];
  const named = !until && options.some(([value]) => value === since);
  const local = (text: string | undefined, otherwise: number) => clock(instant(text) || otherwise).replace(' ', 'T');
  const close = () => setAsking(false);
  return (
    <>
      <Select
        label="Time range"
        options={options}
        value={named ? since : rangeLabel(scopeOf(params))}
        onChange={(value) => (value === 'ask' ? setAsking(true) : amend({ ...along, since: value, until: undefined }))}
      />
      {asking && (
        <Dialog title="Absolute range" onClose={close}>
          <Form
            action="Apply"
            onCancel={close}
            onSubmit={async ({ from = '', to = '' }) => {
              if (!(instantAt(from) < instantAt(to))) throw new Error('the range must start before it ends');
              amend({ ...along, ...between(instantAt(from), instantAt(to)) });
              close();
            }}
          >
            <Field
              label="From"
              name="from"
              type="datetime-local"
              step={1}
              required
              defaultValue={local(since, Date.now() - 3_600_000)}
            />
            <Field
              label="To"
              name="to"
              type="datetime-local"
              step={1}
              required
              defaultValue={local(until, Date.now())}
            />
            <p class="faint">Times are in {zoneName()}.</p>
          </Form>
        </Dialog>
      )}
    </>
  );
}

interface BarProps extends ExplorerProps {
  fields: FieldSummary | undefined;
  error: ApiError | undefined;
  /** The same question was asked again. */
  onAgain(): void;
  children?: ComponentChildren;
}

export function ScopeBar({ params, source, known, fields, error, onAgain, children }: BarProps) {
  const { q = '' } = params;
  const [text, setText] = useState(q);
  useLayoutEffect(() => setText(q), [q]);
  const along = { ...OF_THE_RANGE, q: text.trim() };
  // Completion is needed most after a filter that failed or found nothing.
  const offered = useRef<FieldSummary['fields']>([]);
  if (fields?.sampled) offered.current = fields.fields;
  return (
    <div class="bar">
      <Select
        label="Source"
        options={known.sources.map(({ name }) => [name, name])}
        value={source}
        onChange={(name) => amend({ ...along, source: name, columns: undefined })}
      />
      <FilterBox
        value={q}
        text={text}
        setText={setText}
        fields={offered.current}
        problem={error?.problem}
        onSubmit={(typed) => (typed === q ? onAgain() : amend({ source, q: typed, around: undefined }))}
      />
      <RangePicker params={params} along={along} />
      {children}
    </div>
  );
}

const SAMPLES = [
  ['timeout "connection reset"', 'words and phrases, anywhere'],
  ['status>=500 and level!=DEBUG', 'numbers, levels and text'],
  ["path~'^/pay' or user=*", 'a regular expression; a field that is there'],
  ['not method in (GET,HEAD)', 'one of several values'],
];

/** The filter box shows a fault of the filter in place, so here is only help with writing one. */
export function SearchFailure({ error }: { error: ApiError | undefined }) {
  if (error?.problem.start === undefined) return <Failure error={error} />;
  return (
    <Empty title="Filters look like these">
      <dl class="samples">
        {SAMPLES.map(([filter, meaning]) => (
          <div key={filter}>
            <dt>{filter}</dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
    </Empty>
  );
}

export function NothingFound({ scope }: { scope: Scope }) {
  return (
    <Empty title="No events match">
      <p>{scope.q ? 'Try a looser filter.' : 'Nothing is stored for this range.'}</p>
      {(scope.since || scope.until) && (
        <Button onClick={() => amend({ ...OF_THE_RANGE, since: 'all', until: undefined })}>Search all time</Button>
      )}
    </Empty>
  );
}
