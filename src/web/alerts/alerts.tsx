import type { Alert, AlertSpec } from '../../server/shapes.ts';
import { useLoad } from '../api.ts';
import { sentence } from '../common/format.ts';
import { Empty, Failure, Head, Table } from '../common/parts.tsx';
import { clock } from '../common/zone.ts';
import { link } from '../place.ts';

export const REFRESH_MS = 3000;

export function ruleInWords({ q, window, above, below, by, newPatterns }: AlertSpec): string {
  const limits = [above && `over ${above}`, below && `under ${below}`].filter(Boolean).join(' or ');
  const what = newPatterns
    ? 'a new kind of message'
    : `${limits ? `${limits}${limits.endsWith('%') ? ' of' : ''} events` : 'any event'} in ${window}`;
  return [what, q && `with ${q}`, by && `for each ${by}`].filter(Boolean).join(' ');
}

export function AlertsPage() {
  const { data, error } = useLoad<Alert[]>('alerts', { every: REFRESH_MS });
  return (
    <div class="page">
      <Head title="Alerts" />
      <Failure error={error} />
      {data && (
        <section class="card">
          {data.length === 0 ? (
            <Empty title="No alerts yet">
              <p>
                <a href={link('search')}>Search</a> for what you would want to hear of, and choose “Save as an alert”.
              </p>
            </Empty>
          ) : (
            <Table columns={['Alert', 'State', 'Last change', 'Webhook', '']}>
              {data.map(({ id, source, spec, state, problem, last, hasWebhook }) => (
                <tr key={id}>
                  <td>
                    <a href={link(`alerts/${id}`)}>{spec.title}</a>
                    <div class="faint">
                      {source} · {ruleInWords(spec)}
                    </div>
                    {problem && <div class="problem">{sentence(problem)}</div>}
                  </td>
                  <td class="whole state" data-state={state}>
                    {state}
                  </td>
                  <td class="whole" data-label="Changed">
                    {last && clock(last.time)}
                  </td>
                  <td class="whole" data-label="Webhook">
                    {hasWebhook ? 'set' : 'none'}
                  </td>
                  <td class="number">
                    <a class="button quiet" href={link('search', { source, q: spec.q, since: spec.window })}>
                      Events
                    </a>
                  </td>
                </tr>
              ))}
            </Table>
          )}
        </section>
      )}
    </div>
  );
}
