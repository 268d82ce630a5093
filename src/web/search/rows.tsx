import { useState } from 'preact/hooks';
import type { LogEvent, Preview } from '../../server/shapes.ts';
import { sourcePath, useLoad } from '../api.ts';
import { clock } from '../common/format.ts';
import { Button, Copyable, Failure, Tabs } from '../common/parts.tsx';
import type { Narrowing } from './fields.tsx';
import { equality } from './terms.ts';

/** Without a source, rows have no neighbours; without `onTerm`, no buttons that filter. */
export type RowProps = Partial<Narrowing> & { source?: string };

const SHOWN_CHARACTERS = 400;
const UNSHOWN = /^(?:message|time|level|file|@.*)$/;

const valueIn = ({ fields }: LogEvent, wanted: string) => fields.find(([name]) => name === wanted)?.[1];

/** Spells out the characters that could hide text or turn it round. */
const visible = (text = '') =>
  text.replace(
    /[\x00-\x08\x0b-\x1f\x7f\u202a-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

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
          {visible(valueIn(event, name)?.slice(0, SHOWN_CHARACTERS))}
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

function Neighbours({ event, source }: { event: LogEvent; source: string }) {
  const { time, key } = event;
  const [count, setCount] = useState(5);
  const file = valueIn(event, 'file');
  const q = file && equality('file', file, true);
  const { data, error } = useLoad<Preview>(sourcePath(source, '/neighbours', { time, key, count, q }));
  if (!data) return <Failure error={error} />;
  return (
    <div class="neighbours">
      {data.events.map((each) => (
        <div key={each.key} class="line" aria-current={each.key === key}>
          <Line event={each} levels={hasLevels(data.events)} />
        </div>
      ))}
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
      {tab === 'Neighbours' && <Neighbours event={event} source={source!} />}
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

function Row({ event, levels, ...props }: RowProps & { event: LogEvent; levels: boolean }) {
  const [open, setOpen] = useState(false);
  return (
    <details class="row" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary class="line">
        <Line event={event} columns={props.columns} levels={levels} />
      </summary>
      {open && <Detail event={event} {...props} />}
    </details>
  );
}

export function ColumnHeads({ columns, levels }: { columns: string[]; levels: boolean }) {
  if (columns.length === 0) return null;
  return (
    <div class="rows line faint">
      <time>time</time>
      {levels && <span class="level">level</span>}
      {columns.map((name) => (
        <span key={name} class="column">
          {name}
        </span>
      ))}
    </div>
  );
}

export function EventRows({
  events,
  levels = hasLevels(events),
  ...props
}: RowProps & { events: LogEvent[]; levels?: boolean }) {
  return (
    <div class="rows">
      {events.map((event) => (
        <Row key={event.key} event={event} levels={levels} {...props} />
      ))}
    </div>
  );
}
