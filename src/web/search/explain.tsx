import type { Explanation, Search } from '../../server/shapes.ts';
import { sourcePath, useLoad } from '../api.ts';
import { counted, figure, percent, visible } from '../common/format.ts';
import { Button, Copyable, Failure, Table, Warnings } from '../common/parts.tsx';
import { amend } from '../place.ts';
import { rangeLabel } from './scope-bar.tsx';

/** As `around`, it compares the filter's matches with the other events of their range. */
export const THE_REST = 'rest';

interface Props {
  source: string;
  search: Search;
  around: string;
  onTerm(term: string): void;
}

export function ExplainPanel({ source, search, around, onTerm }: Props) {
  const wider = around === THE_REST ? undefined : around;
  const { data, error, busy } = useLoad<Explanation>(sourcePath(source, '/explain', { ...search, around: wider }));
  const [since, until] = around.split('/');
  return (
    <section class="explanation" aria-label="Explanation">
      <header>
        <h2>What sets {data && !busy ? `these ${counted(data.matching, 'event')}` : 'these events'} apart</h2>
        <span class={busy ? 'faint waiting' : 'faint'}>
          from the other {data && !busy ? figure(data.rest) : 'events'} of{' '}
          {wider ? rangeLabel({ since, until }) : 'this range'}
        </span>
        <Button kind="quiet" label="Close the explanation" onClick={() => amend({ around: undefined })}>
          ✕
        </Button>
      </header>
      <Failure error={error} />
      {data && (
        <div aria-busy={busy}>
          <Warnings warnings={data.warnings} />
          {data.findings.length > 0 && (
            <Table columns={['#Events', '#Here', '#Elsewhere', 'Have']}>
              {data.findings.map(({ field, value, share, baseline_share, count, filter }) => (
                <tr key={filter} class="opens">
                  <td class="number">{figure(count)}</td>
                  <td class="number">{percent(share)}</td>
                  <td class="number faint">{percent(baseline_share)}</td>
                  <td class="pattern">
                    <Button kind="bare cover" onClick={() => onTerm(filter)}>
                      {visible(value === undefined ? `no ${field}` : field === 'message' ? value : filter)}
                    </Button>
                  </td>
                </tr>
              ))}
            </Table>
          )}
          <Copyable prompt text={data.command} />
        </div>
      )}
    </section>
  );
}
