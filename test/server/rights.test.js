import { expect } from 'vitest';
import { must, test } from '../support/sandbox.js';
import { client, PASSWORD, startServer } from './support.js';

const ROLES = ['stranger', 'outsider', 'viewer', 'editor', 'admin'];
const REPORT = { title: 'Events', source: 'app' };
const ALERT = { title: 'Errors', q: 'level=ERROR', window: '1h' };

/** An outsider has every right on another source and another dashboard. */
async function world(box) {
  box.write('logs/app.log', ['2026-01-01 10:00:00 INFO open to some']);
  await must(box, `echo '2026-01-01 10:00:00 INFO salaries' | logkit to-store --store store --source other`);
  const server = await startServer(box, '--allow-path logs');
  const admin = await server.setUp();
  const intake = (name) => ({ name, kind: 'files', from: box.path('logs/app.log') });
  await admin.ok('POST', 'sources', intake('app'));
  const calls = { stranger: client(server.url), admin };
  const grant = (name, kind, target, right) => admin.ok('PUT', `users/${name}/grants`, { kind, target, right });
  for (const name of ['outsider', 'viewer', 'editor']) {
    await admin.ok('POST', 'users', { name, password: PASSWORD });
    calls[name] = await server.logIn(name);
  }
  await grant('outsider', 'source', 'other', 'edit');
  await grant('viewer', 'source', 'app', 'view');
  await grant('editor', 'source', 'app', 'edit');
  await calls.outsider.ok('POST', 'dashboards', { title: 'Own' });
  const shared = async (...reports) => {
    let dashboard = await admin.ok('POST', 'dashboards', { title: 'Shared' });
    for (const report of reports) dashboard = await admin.ok('POST', `dashboards/${dashboard.id}/reports`, report);
    await grant('viewer', 'dashboard', dashboard.id, 'view');
    await grant('editor', 'dashboard', dashboard.id, 'edit');
    return dashboard;
  };
  await expect.poll(async () => (await admin.get('sources/app/events')).events).toHaveLength(1);
  return { server, admin, calls, intake, shared };
}

test('every route of the OpenAPI document admits just those whom it should', async ({ box }) => {
  const { server, admin, calls, intake, shared } = await world(box);
  const [{ time, key }] = (await admin.get('sources/app/events')).events;
  let made = 0;
  const newUser = async () => ({
    user: (await admin.ok('POST', 'users', { name: `u${made++}`, password: PASSWORD })).name,
  });
  const newDashboard = async () => shared(REPORT).then(({ id, reports }) => ({ dashboard: id, report: reports[0].id }));
  const newAlert = async () => ({ alert: (await admin.ok('POST', 'sources/app/alerts', ALERT)).id });
  const usual = { source: 'app', ...(await newUser()), ...(await newDashboard()), ...(await newAlert()) };
  const viewersToken = async () => ({
    user: 'viewer',
    token: (await calls.viewer.ok('POST', 'account/tokens', { label: 'brief' })).id,
  });

  // For each operation: the least role that may use it, and how to make a request that then succeeds.
  const OPERATIONS = {
    'GET /health': ['stranger'],
    'GET /openapi.json': ['stranger'],
    'GET /session': ['stranger'],
    'POST /setup': ['nobody', () => ({ body: { token: 'guess', name: 'intruder', password: PASSWORD }, refusal: 403 })],
    'POST /session': [
      'stranger',
      (role) => ({ body: { name: role === 'stranger' ? 'viewer' : role, password: PASSWORD } }),
    ],
    'DELETE /session': [
      'outsider',
      async (role) => ({ headers: role === 'stranger' ? {} : (await server.logIn(role)).headers }),
    ],
    'PUT /account/password': ['outsider', () => ({ body: { current: PASSWORD, password: PASSWORD }, keep: true })],
    'GET /account/tokens': ['outsider'],
    'POST /account/tokens': ['outsider', () => ({ body: { label: 'script' } })],
    'DELETE /account/tokens/{token}': [
      'outsider',
      async (role) => ({ token: (await calls[role]('POST', 'account/tokens', { label: 'brief' })).body.id }),
    ],
    'GET /users': ['admin'],
    'POST /users': ['admin', () => ({ body: { name: `u${made++}`, password: PASSWORD } })],
    'PATCH /users/{user}': ['admin', () => ({ body: { admin: true } })],
    'PUT /users/{user}/grants': ['admin', () => ({ body: { kind: 'source', target: 'other', right: 'view' } })],
    'GET /users/{user}/tokens': ['admin'],
    'DELETE /users/{user}/tokens/{token}': ['admin', viewersToken],
    'DELETE /users/{user}': ['admin'],
    'GET /sources': ['outsider'],
    'POST /preview': ['admin', () => ({ body: intake('tried') })],
    'POST /sources': ['admin', () => ({ body: intake('added') })],
    'PUT /sources/{source}': ['editor', () => ({ body: {} })],
    'GET /sources/{source}/events': ['viewer'],
    'GET /sources/{source}/neighbours': ['viewer', () => ({ query: { time, key } })],
    'GET /sources/{source}/fields': ['viewer'],
    'GET /sources/{source}/histogram': ['viewer'],
    'GET /sources/{source}/patterns': ['viewer'],
    'GET /sources/{source}/stats': ['viewer'],
    'GET /sources/{source}/export': ['viewer'],
    'GET /sources/{source}/chart': ['viewer'],
    'GET /sources/{source}/explain': ['viewer', () => ({ query: { q: 'open' } })],
    'GET /sources/{source}/expiring': ['viewer'],
    'PUT /sources/{source}/reading': ['admin', () => ({ body: { from: intake('app').from } })],
    'POST /sources/{source}/token': ['admin', (role) => ({ refusal: role === 'admin' ? 409 : undefined })],
    'GET /alerts': ['outsider'],
    'POST /sources/{source}/alerts': ['viewer', () => ({ body: ALERT })],
    'GET /sources/{source}/alerts/{alert}/history': ['viewer'],
    'PUT /sources/{source}/alerts/{alert}': ['editor', () => ({ body: ALERT })],
    'PUT /sources/{source}/alerts/{alert}/webhook': ['admin', () => ({ body: {} })],
    'POST /sources/{source}/alerts/{alert}/test': [
      'admin',
      (role) => ({ refusal: role === 'admin' ? 409 : undefined }),
    ],
    'DELETE /sources/{source}/alerts/{alert}': ['editor', newAlert],
    'DELETE /sources/{source}': ['admin', () => ({ source: 'added' })],
    'GET /dashboards': ['outsider'],
    'POST /dashboards': ['outsider', () => ({ body: { title: 'New' } })],
    'GET /dashboards/{dashboard}': ['viewer'],
    'PUT /dashboards/{dashboard}': ['editor', () => ({ body: { title: 'Renamed' } })],
    'PUT /dashboards/{dashboard}/order': ['editor', () => ({ body: { reports: [] } })],
    'POST /dashboards/{dashboard}/reports': ['editor', () => ({ body: REPORT })],
    'PUT /dashboards/{dashboard}/reports/{report}': ['editor', () => ({ body: REPORT })],
    'DELETE /dashboards/{dashboard}/reports/{report}': ['editor', newDashboard],
    'DELETE /dashboards/{dashboard}': ['editor', newDashboard],
  };
  const { paths } = await calls.stranger.get('openapi.json');
  const described = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.replace('/api', '')}`),
  );
  expect(described.sort()).toEqual(Object.keys(OPERATIONS).sort());

  for (const [operation, [least, prepare]] of Object.entries(OPERATIONS)) {
    const [method, template] = operation.split(' /');
    for (const role of ROLES) {
      const given = { ...usual, ...(await prepare?.(role)) };
      const path = `${template.replace(/\{(\w+)\}/g, (_, name) => given[name])}?${new URLSearchParams(given.query)}`;
      const call = given.keep ? calls[role] : client(server.url, given.headers ?? calls[role].headers);
      const { status, text } = await call(method, path, given.body);
      const allowed = ROLES.indexOf(role) >= ROLES.indexOf(least);
      const wanted = given.refusal ?? (allowed ? 200 : role === 'stranger' ? 401 : 403);
      expect(status, `${operation} as ${role}: ${text}`).toBe(wanted);
      expect(text).not.toMatch(/scrypt|"hash"|salaries/);
    }
  }
}, 240_000);

test('a shared dashboard keeps back what its viewer may not see, and its editor cannot reach that either', async ({
  box,
}) => {
  const { admin, calls, shared } = await world(box);
  const secret = { title: 'Salaries by grade', source: 'other', q: 'salaries' };
  const { id, reports } = await shared(REPORT, secret);
  const [open, hidden] = reports.map((panel) => panel.id);

  expect((await calls.viewer.get('sources', { detail: true })).sources.map(({ name }) => name)).toEqual(['app']);
  expect((await calls.viewer.get('dashboards')).map((each) => each.id)).toEqual([id]);
  for (const path of ['dashboards', `dashboards/${id}`, 'sources?detail=true'])
    expect((await calls.viewer('GET', path)).text).not.toMatch(/salaries|other/i);
  expect((await calls.viewer.get(`dashboards/${id}`)).reports).toEqual([reports[0], { id: hidden }]);
  for (const name of ['other', 'app%2F..%2Fother', 'app,other', 'APP'])
    expect((await calls.viewer('GET', `sources/${name}/events`)).status).toBe(403);
  expect((await calls.viewer('GET', 'sources/app/events?source=other')).status).toBe(400);

  const edit = async (method, path, body) => (await calls.editor(method, `dashboards/${id}/${path}`, body)).status;
  expect(await edit('POST', 'reports', secret)).toBe(403);
  expect(await edit('PUT', `reports/${open}`, secret)).toBe(403);
  expect(await edit('PUT', `reports/${hidden}`, REPORT)).toBe(403);
  expect(await edit('DELETE', `reports/${hidden}`)).toBe(403);
  expect(await edit('PUT', 'order', { reports: [hidden] })).toBe(200);
  expect((await admin.get(`dashboards/${id}`)).reports).toEqual(reports.toReversed());
  expect((await calls.editor('PUT', 'sources/app', { from: box.path('logs/*') })).status).toBe(400);
}, 180_000);
