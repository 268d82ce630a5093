import type { Patterns } from '../../server/shapes.ts';
import { figure, percent, visible } from '../common/format.ts';
import { Button, Table } from '../common/parts.tsx';
import { amend } from '../place.ts';

/** A click opens the very events that the row has counted. */
export function PatternList({ patterns, total, among }: Patterns) {
  const { since = 'all', until } = Object.fromEntries(new URLSearchParams(among));
  return (
    <Table columns={['#Events', '#Share', 'Pattern']}>
      {patterns.map(({ pattern, pattern_id, count, example }) => (
        <tr key={pattern_id} class="opens">
          <td class="number">{figure(count)}</td>
          <td class="number faint">{percent(count / total)}</td>
          <td class="pattern">
            <Button
              kind="bare cover"
              onClick={() =>
                amend({ pattern: pattern_id, like: pattern, among, since, until, live: undefined, tab: undefined })
              }
            >
              {visible(pattern)}
            </Button>
            <div class="faint">{visible(example)}</div>
          </td>
        </tr>
      ))}
    </Table>
  );
}
