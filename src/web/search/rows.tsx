import { useState } from 'preact/hooks';
import { equality } from '../../server/search/terms.ts';
import type { LogEvent, Preview } from '../../server/shapes.ts';
import { sourcePath, useLoad } from '../api.ts';
import { visible } from '../common/format.ts';
import { Button, Copyable, Cut, Failure, Tabs } from '../common/parts.tsx';
import { clock } from '../common/zone.ts';
import type { Narrowing } from './fields.tsx';

/** Without a source, rows have no neighbours; without `onTerm`, no buttons that filter. */
export type RowProps = Partial<Narrowing> & { source?: string };

const SHOWN_CHARACTERS = 400;
const UNSHOWN = /^(?:message|time|level|file|@.*)$/;

const valueIn = ({ fields }: LogEvent, wanted: string) => fields.find(([name]) => name === wanted)?.[1];

function Line({ event, columns = [], levels }: { event: LogEvent; columns?: string[]; levels: boolean }) {
  const level = valueIn(event, 'level');
  const message = valueIn(event, 'message') ?? '';
  const lines = message.split('\n').length;
  const [first = ''] = (event.text ?? message).split('\n', 1);
  const unsaid = ([name = '', value = '']: string[]) =>
    !UNSHOWN.test(name) && !columns.includes(name) && !first.includes(value);
  const others = event.fields.filter(unsaid).slice(0, 12);
  return (
    <>
      <time>{clock(event.time, 23)}</time>
      {levels && (
        <span class="level" data-level={level?.toUpperCase()}>
          {visible(level)}
        </span>
      )}
      {columns.map((name) => (
        <span key={name} class="column">
          <Cut text={valueIn(event, name)?.slice(0, SHOWN_CHARACTERS)} />
        </span>
      ))}
      <span class="text">
        {lines > 1 && <span class="tag">{lines} lines</span>}
        {visible(first.slice(0, SHOWN_CHARACTERS))}
        <span class="faint">
          {visible(others.map(([name, value]) => `${first && ' '} ${name}=${value?.slice(0, 80)}`).join(''))}
        </span>
      </span>
    </>
  );
}

export const hasLevels = (events: LogEvent[]) => events.some((event) => valueIn(event, 'level'));

function Neighbours({ event, source, onTerm }: RowProps & { event: LogEvent; source: string }) {
  const { time, key } = event;
  const [count, setCount] = useState(5);
  const file = valueIn(event, 'file');
  const q = file && equality('file', file, true);
  const { data, error } = useLoad<Preview>(sourcePath(source, '/neighbours', { time, key, count, q }));
  if (!data) return <Failure error={error} />;
  return (
    <div class="neighbours">
      <EventRows events={data.events} current={event} source={source} onTerm={onTerm} />
      {count < 100 && (
        <Button kind="bare link" onClick={() => setCount(Math.min(100, count * 3))}>
          Show more on both sides
        </Button>
      )}
    </div>
  );
}

function Detail({ event, source, onTerm }: RowProps & { event: LogEvent }) {
  const [tab, setTab] = useState('Fields');
  const tabs = ['Fields', 'JSON', ...(source ? ['Neighbours'] : [])];
  return (
    <div class="detail">
      <Tabs options={tabs.map((name) => [name, name])} value={tab} onChange={setTab} />
      {tab === 'JSON' && <Copyable text={event.record} />}
      {tab === 'Neighbours' && <Neighbours event={event} source={source!} onTerm={onTerm} />}
      {tab === 'Fields' && (
        <dl>
          {event.fields.map(([name = '', value = '']) => (
            <div key={name}>
              <dt>{visible(name)}</dt>
              <dd class="narrow">
                {onTerm &&
                  value.length <= SHOWN_CHARACTERS &&
                  !value.includes('\n') &&
                  [true, false].map((wanted) => (
                    <Button
                      key={wanted}
                      kind="quiet"
                      label={`${wanted ? 'Only' : 'Without'} this ${name}`}
                      onClick={() => onTerm(equality(name, value, wanted))}
                    >
                      {wanted ? '+' : '−'}
                    </Button>
                  ))}
              </dd>
              <dd>{visible(value)}</dd>
            </div>
          ))}
        </dl>
      )}
    </div>
  );
}

const nameOf = ({ time, key }: LogEvent) => `${time} ${key}`;

type OwnProps = { event: LogEvent; levels: boolean; current: boolean; stop: boolean };

function Row({ event, levels, current, stop, ...props }: RowProps & OwnProps) {
  const [open, setOpen] = useState(false);
  return (
    <details class="row" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary class="line" aria-current={current} tabIndex={stop ? 0 : -1}>
        <Line event={event} columns={props.columns} levels={levels} />
      </summary>
      {open && <Detail event={event} {...props} />}
    </details>
  );
}

export function ColumnHeads({
  columns,
  levels,
  onColumn,
}: Pick<Narrowing, 'columns' | 'onColumn'> & { levels: boolean }) {
  return (
    <div class="heads rows line faint">
      <time>time</time>
      {levels && <span class="level">level</span>}
      {columns.map((name) => (
        <span key={name} class="column">
          <Cut text={name} />
          <Button kind="quiet" label={`Remove the column ${name}`} onClick={() => onColumn(name)}>
            ✕
          </Button>
        </span>
      ))}
      <span class="text">message</span>
    </div>
  );
}

/** A list is one stop for Tab. Up and down go from row to row. */
function stepThroughRows(event: KeyboardEvent): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const rows = [...(event.currentTarget as Element).querySelectorAll<HTMLElement>('summary.line')];
  const at = rows.indexOf(event.target as HTMLElement);
  if (!step || at < 0 || event.defaultPrevented || !rows[at + step]) return;
  event.preventDefault();
  rows[at + step]!.focus();
}

export function EventRows({
  events,
  levels = hasLevels(events),
  current,
  ...props
}: RowProps & { events: LogEvent[]; levels?: boolean; current?: LogEvent }) {
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys of its rows
    <div class="rows" onKeyDown={stepThroughRows}>
      {events.map((event, at) => (
        <Row
          key={nameOf(event)}
          event={event}
          levels={levels}
          current={!!current && nameOf(current) === nameOf(event)}
          stop={at === 0}
          {...props}
        />
      ))}
    </div>
  );
}
