import type { Alert, AlertChange, User } from '../../server/shapes.ts';
import { api, sourcePath, useLoad, withParams } from '../api.ts';
import { visible } from '../common/format.ts';
import { Ask, Opened } from '../common/forms.tsx';
import { Button, Copyable, Empty, Failure, Field, Head, Table, Warnings } from '../common/parts.tsx';
import { say } from '../common/toast.tsx';
import { clock } from '../common/zone.ts';
import { between, go, link } from '../place.ts';
import { AlertFields, specOf } from './alert-form.tsx';
import { REFRESH_MS, ruleInWords } from './alerts.tsx';

function History({ alert: { source, spec }, path }: { alert: Alert; path: string }) {
  const { data, error } = useLoad<AlertChange[]>(`${path}/history`, { every: REFRESH_MS });
  if (!data) return <Failure error={error} />;
  if (data.length === 0) return <Empty title="It has not fired" />;
  return (
    <Table columns={['Change', 'Time', 'Webhook', '']}>
      {data.map(({ time, alert, message, q, since, until, delivery }) => (
        <tr key={`${time} ${message}`}>
          <td class="state" data-state={alert}>
            {visible(message)}
          </td>
          <td class="whole">{clock(time)}</td>
          <td class="whole" data-label="Webhook">
            {delivery}
          </td>
          <td class="number">
            <a
              class="button quiet"
              href={link('search', { source, q, ...between(since, until), tab: spec.newPatterns && 'patterns' })}
            >
              Events
            </a>
          </td>
        </tr>
      ))}
    </Table>
  );
}

export function AlertPage({ id, user }: { id: string; user: User }) {
  const { data, error, reload } = useLoad<Alert[]>('alerts', { every: REFRESH_MS });
  const alert = data?.find((each) => each.id === id);
  if (!alert) return data ? <Empty title="There is no such alert" /> : <Failure error={error} />;
  const { source, spec, state, problem, judged, webhook, hasWebhook } = alert;
  const path = sourcePath(source, `/alerts/${id}`);
  const told = hasWebhook ? 'Each change is posted to a webhook.' : 'Nobody is told until an admin sets a webhook.';
  return (
    <div class="page">
      <Head title={spec.title} about={`${source} · ${ruleInWords(spec)}`}>
        {user.admin && (
          <Ask
            button="Webhook"
            title="Where to post each change"
            action="Save"
            onSubmit={({ revision, url }) =>
              api('PUT', withParams(`${path}/webhook`, { revision }), { url }).finally(reload)
            }
          >
            <Field
              label="Address"
              name="url"
              type="url"
              placeholder="nowhere"
              defaultValue={webhook}
              hint="It gets JSON, which may hold values from the log. Only admins see the address, and only they may then change the alert."
            />
            <Opened name="revision" value={alert.revision} />
          </Ask>
        )}
        {webhook && (
          <Button onClick={() => api('POST', `${path}/test`).then(() => say('The webhook took the test.'), say)}>
            Send a test
          </Button>
        )}
        {alert.right === 'edit' && (
          <>
            <Ask
              button="Change"
              title="Change the alert"
              action="Save"
              onSubmit={({ revision, ...values }) =>
                api('PUT', withParams(path, { revision }), specOf(values, spec.tz)).finally(reload)
              }
            >
              <AlertFields spec={spec} />
              <Opened name="revision" value={alert.revision} />
            </Ask>
            <Ask
              button="Delete"
              title="Delete the alert?"
              action="Delete"
              danger
              onSubmit={() => api('DELETE', path).then(() => go('alerts'))}
            >
              <p>“{spec.title}” and its history go for everyone. No events are deleted.</p>
            </Ask>
          </>
        )}
      </Head>
      <p>
        <b class="state" data-state={state}>
          {state}
        </b>{' '}
        <span class="faint">
          {judged && `as of ${clock(judged)}.`} {told}
        </span>
      </p>
      <Warnings warnings={problem ? [problem] : []} />
      <section class="card">
        <History alert={alert} path={path} />
        <Copyable prompt text={alert.command} />
      </section>
    </div>
  );
}
