import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { Dashboard, Panel, ReportSpec, User } from '../../server/shapes.ts';
import { Share } from '../accounts/grants.tsx';
import { api, useLoad, withParams } from '../api.ts';
import { counted } from '../common/format.ts';
import { Ask, Opened } from '../common/forms.tsx';
import { Button, Empty, Failure, Head } from '../common/parts.tsx';
import { say } from '../common/toast.tsx';
import { go, link, type Place } from '../place.ts';
import { Figure, reportLink, useAnswer } from '../reports/report.tsx';
import { RangePicker, rangeLabel, scopeOf } from '../search/scope-bar.tsx';
import { HeadingFields } from './dashboards.tsx';

const REFRESH_MS = 60_000;

function Tile({ spec, round, children }: { spec: ReportSpec; round: number; children: ComponentChildren }) {
  const { data, error, busy } = useAnswer(spec, round, REFRESH_MS);
  const { source, q, since = 'all', until } = spec;
  return (
    <section class={spec.wide ? 'card tile wide' : 'card tile'} aria-label={spec.title}>
      <header>
        <div>
          <h2>{spec.title}</h2>
          <a class="faint" href={link('search', { source, q, since, until })} title="See the events">
            {[source, q, rangeLabel(spec), spec.stored && 'from Spark'].filter(Boolean).join(' · ')}
          </a>
        </div>
        {children}
      </header>
      <div class="figure" aria-busy={busy}>
        <Failure error={error} />
        {data && (
          <Figure spec={spec} figures={data}>
            <Empty title="No events in this range" />
          </Figure>
        )}
      </div>
    </section>
  );
}

export function DashboardPage({ id, user, params }: { id: string; user: User; params: Place['params'] }) {
  const path = `dashboards/${id}`;
  const [round, setRound] = useState(0);
  const [editing, setEditing] = useState(false);
  const {
    data: dashboard,
    error,
    reload,
  } = useLoad<Dashboard>(path, { round, every: editing ? undefined : REFRESH_MS });
  if (!dashboard) return <Failure error={error} />;

  const { title, reports } = dashboard;
  const change = (method: string, route: string, revision: string | undefined, body?: unknown) =>
    api(method, withParams(path + route, { revision }), body).finally(reload);
  const { since, until } = scopeOf(params);
  const range = params.since ? { since, until } : {};
  const tools = ({ id: panel, revision }: Panel, report: ReportSpec, at: number) => {
    const order = reports.map((each) => each.id).toSpliced(at, 1);
    const move = (to: number) =>
      change('PUT', '/order', dashboard.revision, { reports: order.toSpliced(to, 0, panel) }).catch(say);
    const resize = () => change('PUT', `/reports/${panel}`, revision, { ...report, wide: !report.wide }).catch(say);
    return (
      <div class="tools">
        <Button kind="quiet" label="Move earlier" disabled={at === 0} onClick={() => move(at - 1)}>
          ←
        </Button>
        <Button kind="quiet" label="Move later" disabled={at === order.length} onClick={() => move(at + 1)}>
          →
        </Button>
        <Button kind="quiet" onClick={resize}>
          {report.wide ? 'Narrow' : 'Widen'}
        </Button>
        <a class="button quiet" href={reportLink(report, { dashboard: id, report: panel, revision })}>
          Edit
        </a>
        <Ask
          kind="quiet"
          button="Remove"
          title="Remove the report?"
          action="Remove"
          danger
          onSubmit={() => change('DELETE', `/reports/${panel}`, revision)}
        >
          <p>“{report.title}” goes from this dashboard.</p>
        </Ask>
      </div>
    );
  };

  return (
    <>
      <Head title={title} about={dashboard.description}>
        {editing ? (
          <>
            <Ask
              button="Rename"
              title="Title and description"
              action="Save"
              onSubmit={({ revision, ...heading }) => change('PUT', '', revision, heading)}
            >
              <HeadingFields {...dashboard} />
              <Opened name="revision" value={dashboard.revision} />
            </Ask>
            <Ask
              button="Delete"
              title="Delete the dashboard?"
              action="Delete"
              danger
              onSubmit={() => api('DELETE', path).then(() => go('dashboards'))}
            >
              <p>
                “{title}” and its {counted(reports.length, 'report')} go for everyone. No events are deleted.
              </p>
            </Ask>
          </>
        ) : (
          <>
            <RangePicker params={params} unset="Each report's range" />
            <Button onClick={() => setRound(round + 1)}>Refresh</Button>
            {user.admin && <Share kind="dashboard" target={id} title={title} />}
          </>
        )}
        {dashboard.right === 'edit' && (
          <>
            <Button pressed={editing} onClick={() => setEditing(!editing)}>
              {editing ? 'Done' : 'Arrange'}
            </Button>
            <a class="button primary" href={link('reports', { dashboard: id })}>
              Add a report
            </a>
          </>
        )}
      </Head>
      {reports.length === 0 && (
        <section class="card">
          <Empty title="No reports yet" />
        </section>
      )}
      <div class="tiles">
        {reports.map(({ id, report, revision }, at) =>
          report ? (
            <Tile key={id} spec={{ ...report, ...range }} round={round}>
              {editing && tools({ id, revision }, report, at)}
            </Tile>
          ) : (
            <section key={id} class="card tile">
              <Empty title="Not shown">
                <p>This report is on a source that you may not see.</p>
              </Empty>
            </section>
          ),
        )}
      </div>
    </>
  );
}
