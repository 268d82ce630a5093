import { negated } from '../../server/search/terms.ts';
import type { FieldSummary } from '../../server/shapes.ts';
import { counted, figure } from '../common/format.ts';
import { Button, Cut } from '../common/parts.tsx';

export interface Narrowing {
  /** The fields that have a column of their own. */
  columns: string[];
  onTerm(term: string): void;
  onColumn(name: string): void;
}

/** Fields with no more values than this start open. */
const FEW_VALUES = 4;

export function FieldList({ summary, columns, onTerm, onColumn }: Narrowing & { summary: FieldSummary | undefined }) {
  const { fields = [], sampled = 0 } = summary ?? {};
  return (
    <aside class="fields" aria-label="Fields">
      <h2>Fields</h2>
      <p class="faint">{sampled > 0 ? `In the newest ${counted(sampled, 'event')}` : 'None so far'}</p>
      {fields.map(({ name, count, top }) => (
        <details key={name} open={(top.length > 1 && top.length <= FEW_VALUES) || undefined}>
          <summary>
            <span>{name}</span>
            <small>{figure(count)}</small>
          </summary>
          {top.map(({ value, count, q }) => (
            <div key={value} class="value">
              <meter value={count / sampled} />
              <Button kind="bare" label={`Only ${name} ${value}`} onClick={() => onTerm(q)}>
                <Cut text={value || '""'} />
              </Button>
              <Button kind="quiet" label={`Without ${name} ${value}`} onClick={() => onTerm(negated(q))}>
                −
              </Button>
              <small>{figure(count)}</small>
            </div>
          ))}
          <Button kind="bare link" onClick={() => onColumn(name)}>
            {columns.includes(name) ? 'Remove its column' : 'Show as a column'}
          </Button>
        </details>
      ))}
    </aside>
  );
}
