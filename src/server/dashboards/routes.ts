import { Type } from '@sinclair/typebox';
import { demand } from '../accounts/access.ts';
import { newId } from '../accounts/secrets.ts';
import { endGrants, rightOf, setGrant, userNamed } from '../accounts/users.ts';
import { type App, type Context, Done, route } from '../context.ts';
import type { Data, SavedDashboard } from '../data.ts';
import { checkRoom, titled, withId } from '../refusal.ts';
import { checkRevision, revisionOf } from '../revisions.ts';
import { readQuestion } from '../search/question.ts';
import { Dashboard, Heading, ReportSpec, strict, Unchanged, type User } from '../shapes.ts';

const MAX_DASHBOARDS = 1000;
const MAX_REPORTS = 50;

const outline = ({ title, description, reports }: SavedDashboard) =>
  revisionOf([title, description, reports.map(({ id }) => id)]);

/** Of a report on a source that the user may not see, even the title and the filter are kept back. */
function seenBy(user: User, dashboard: SavedDashboard): Dashboard {
  return {
    ...dashboard,
    // Version 1 of the data may hold a title of spaces.
    title: dashboard.title.trim() || 'Untitled',
    right: rightOf(user, 'dashboard', dashboard.id)!,
    revision: outline(dashboard),
    reports: dashboard.reports.map(({ id, report }) =>
      rightOf(user, 'source', report.source) ? { id, report, revision: revisionOf(report) } : { id },
    ),
  };
}

function checked(user: User, report: ReportSpec): ReportSpec {
  demand(user, 'source', report.source, 'view');
  readQuestion(report);
  return titled(report);
}

export function dashboardRoutes(app: App, { file }: Context): void {
  const params = Type.Object({ dashboard: Type.String() });
  const reportParams = Type.Object({ ...params.properties, report: Type.String() });
  const querystring = Unchanged;
  const edit = (
    { user, params }: { user: User | undefined; params: { dashboard: string } },
    change: (dashboard: SavedDashboard, data: Data) => unknown,
  ) =>
    file.change((data) => {
      const dashboard = withId(data.dashboards, params.dashboard, 'dashboard');
      change(dashboard, data);
      return seenBy(user!, dashboard);
    });
  const reportIn = (dashboard: SavedDashboard, id: string, user: User, revision?: string) => {
    const panel = withId(dashboard.reports, id, 'report');
    demand(user, 'source', panel.report.source, 'view');
    checkRevision(revision, revisionOf(panel.report), 'report');
    return panel;
  };

  app.get('/dashboards', route('user', 'The dashboards that you may see', Type.Array(Dashboard)), async ({ user }) =>
    file.now.dashboards.filter(({ id }) => rightOf(user!, 'dashboard', id)).map((each) => seenBy(user!, each)),
  );

  app.post(
    '/dashboards',
    route('user', 'Create a dashboard, which you may edit', Dashboard, {
      body: strict({
        ...Heading.properties,
        reports: Type.Optional(Type.Array(ReportSpec, { maxItems: MAX_REPORTS })),
      }),
    }),
    ({ user, body }) =>
      file.change((data) => {
        checkRoom(data.dashboards, MAX_DASHBOARDS, 'dashboards');
        const creator = userNamed(data, user!.name);
        const reports = (body.reports ?? []).map((report) => ({ id: newId(), report: checked(creator, report) }));
        const dashboard = { id: newId(), ...titled(body), creator: creator.name, created: Date.now(), reports };
        data.dashboards.push(dashboard);
        setGrant(data, creator, { kind: 'dashboard', target: dashboard.id, right: 'edit' });
        return seenBy(creator, dashboard);
      }),
  );

  app.get('/dashboards/:dashboard', route('dashboard:view', 'A dashboard', Dashboard, { params }), async (request) =>
    seenBy(request.user!, withId(file.now.dashboards, request.params.dashboard, 'dashboard')),
  );

  app.put(
    '/dashboards/:dashboard',
    route('dashboard:edit', 'Set the title and the description', Dashboard, { params, querystring, body: Heading }),
    (request) =>
      edit(request, (dashboard) => {
        checkRevision(request.query.revision, outline(dashboard), 'dashboard');
        Object.assign(dashboard, titled(request.body));
      }),
  );

  app.delete('/dashboards/:dashboard', route('dashboard:edit', 'Delete a dashboard', Done, { params }), (request) =>
    edit(request, (dashboard, data) => {
      endGrants(data, 'dashboard', dashboard.id);
      data.dashboards = data.dashboards.filter((other) => other !== dashboard);
    }),
  );

  app.put(
    '/dashboards/:dashboard/order',
    route('dashboard:edit', 'Arrange the reports; any that are not named go last', Dashboard, {
      params,
      querystring,
      body: strict({ reports: Type.Array(Type.String(), { maxItems: MAX_REPORTS }) }),
    }),
    (request) => {
      const place = (id: string) => [...request.body.reports, id].indexOf(id);
      return edit(request, (dashboard) => {
        checkRevision(request.query.revision, outline(dashboard), 'dashboard');
        dashboard.reports.sort((a, b) => place(a.id) - place(b.id));
      });
    },
  );

  app.post(
    '/dashboards/:dashboard/reports',
    route('dashboard:edit', 'Add a report on a source that you may see', Dashboard, { params, body: ReportSpec }),
    (request) =>
      edit(request, ({ reports }) => {
        checkRoom(reports, MAX_REPORTS, 'reports on a dashboard');
        reports.push({ id: newId(), report: checked(request.user!, request.body) });
      }),
  );

  app.put(
    '/dashboards/:dashboard/reports/:report',
    route('dashboard:edit', 'Replace a report', Dashboard, { params: reportParams, querystring, body: ReportSpec }),
    (request) =>
      edit(request, (dashboard) => {
        reportIn(dashboard, request.params.report, request.user!, request.query.revision).report = checked(
          request.user!,
          request.body,
        );
      }),
  );

  app.delete(
    '/dashboards/:dashboard/reports/:report',
    route('dashboard:edit', 'Remove a report', Dashboard, { params: reportParams, querystring }),
    (request) =>
      edit(request, (dashboard) => {
        const panel = reportIn(dashboard, request.params.report, request.user!, request.query.revision);
        dashboard.reports = dashboard.reports.filter((other) => other !== panel);
      }),
  );
}
