import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { Dashboard, Panel, ReportSpec, User } from '../../server/shapes.ts';
import { Share } from '../accounts/grants.tsx';
import { api, useAction, useLoad } from '../api.ts';
import { Ask, Button, Empty, Failure, Head } from '../common/parts.tsx';
import { go, link, type Place } from '../place.ts';
import { Figure, isBlank, reportLink, useAnswer } from '../reports/report.tsx';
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
        {data && (isBlank(data) ? <Empty title="No events in this range" /> : <Figure spec={spec} answer={data} />)}
      </div>
    </section>
  );
}

export function DashboardPage({ id, user, params }: { id: string; user: User; params: Place['params'] }) {
  const path = `dashboards/${id}`;
  const { data: dashboard, error, reload } = useLoad<Dashboard>(path);
  const action = useAction();
  const [round, setRound] = useState(0);
  const [editing, setEditing] = useState(false);
  if (!dashboard) return <Failure error={error} />;

  const { reports } = dashboard;
  const change = (method: string, route: string, body?: unknown) => api(method, path + route, body).then(reload);
  const { since, until } = scopeOf(params);
  const range = params.since ? { since, until } : {};
  const tools = ({ id: panel, report }: Required<Panel>, at: number) => {
    const order = reports.map((each) => each.id).toSpliced(at, 1);
    const move = (to: number) => action.run(() => change('PUT', '/order', { reports: order.toSpliced(to, 0, panel) }));
    const resize = () => action.run(() => change('PUT', `/reports/${panel}`, { ...report, wide: !report.wide }));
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
        <a class="button quiet" href={reportLink(report, id, panel)}>
          Edit
        </a>
        <Ask
          kind="quiet"
          button="Remove"
          title="Remove the report?"
          action="Remove"
          danger
          onSubmit={() => change('DELETE', `/reports/${panel}`)}
        >
          <p>“{report.title}” goes from this dashboard.</p>
        </Ask>
      </div>
    );
  };

  return (
    <>
      <Head title={dashboard.title} about={dashboard.description}>
        {editing ? (
          <>
            <Ask
              button="Rename"
              title="Title and description"
              action="Save"
              onSubmit={(heading) => change('PUT', '', heading)}
            >
              <HeadingFields {...dashboard} />
            </Ask>
            <Ask
              button="Delete"
              title="Delete the dashboard?"
              action="Delete"
              danger
              onSubmit={() => api('DELETE', path).then(() => go('dashboards'))}
            >
              <p>“{dashboard.title}” and its reports go for everyone. No events are deleted.</p>
            </Ask>
          </>
        ) : (
          <>
            <RangePicker params={params} unset="Each report's range" />
            <Button onClick={() => setRound(round + 1)}>Refresh</Button>
            {user.admin && <Share kind="dashboard" target={id} title={dashboard.title} />}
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
      <Failure error={action.error} />
      {reports.length === 0 && (
        <section class="card">
          <Empty title="No reports yet" />
        </section>
      )}
      <div class="tiles">
        {reports.map(({ id, report }, at) =>
          report ? (
            <Tile key={id} spec={{ ...report, ...range }} round={round}>
              {editing && tools({ id, report }, at)}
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
