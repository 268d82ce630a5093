import { Type } from '@sinclair/typebox';
import { sourceName } from '../../store/store.ts';
import { newId } from '../accounts/secrets.ts';
import { rightOf } from '../accounts/users.ts';
import { type App, type Context, Done, route } from '../context.ts';
import type { Data, SavedAlert } from '../data.ts';
import { checkRoom, given, Refusal, titled, withId } from '../refusal.ts';
import { checkRevision, revisionOf } from '../revisions.ts';
import { SourceParams } from '../search/routes.ts';
import { Alert, AlertChange, AlertSpec, Unchanged, type User, Webhook } from '../shapes.ts';
import { alertLine, readRule } from './rule.ts';
import { bodyOf, checkWebhook, post } from './webhook.ts';

/** One user who is no admin cannot take up all the room. */
const MAX_ALERTS = { all: 200, ofUser: 50 };

const alertAt = ({ alerts }: Data, params: { source: string; alert: string }) =>
  withId(
    alerts.filter(({ source }) => source === params.source),
    params.alert,
    'alert',
  );

/** A rule decides what leaves the server, so one that has a webhook is for admins alone. */
const mayEdit = (user: User, { source, creator, webhook }: SavedAlert) =>
  user.admin || (!webhook && (creator === user.name || rightOf(user, 'source', source) === 'edit'));

function editable(user: User, alert: SavedAlert): SavedAlert {
  if (!mayEdit(user, alert)) throw new Refusal(403, 'you may not change this alert. Ask an admin.');
  return alert;
}

export function alertRoutes(app: App, { file, alerts, settings }: Context): void {
  const params = Type.Object({ ...SourceParams.properties, alert: Type.String() });
  const one = '/sources/:source/alerts/:alert';
  const seenBy = (user: User, alert: SavedAlert): Alert => ({
    ...alert,
    ...(alerts.byId.get(alert.id)?.status ?? { state: 'starting' }),
    revision: revisionOf(alert.spec),
    right: mayEdit(user, alert) ? 'edit' : 'view',
    hasWebhook: !!alert.webhook,
    webhook: user.admin ? alert.webhook : undefined,
    command: alertLine(settings.store, alert.source, alert.spec),
  });
  const change = async (user: User, edit: (data: Data) => SavedAlert) => {
    const alert = await file.change(edit);
    await alerts.adjust();
    return seenBy(user, alert);
  };

  app.get('/alerts', route('user', 'The alerts on the sources that you may see', Type.Array(Alert)), async ({ user }) =>
    file.now.alerts.filter(({ source }) => rightOf(user!, 'source', source)).map((alert) => seenBy(user!, alert)),
  );

  app.post(
    '/sources/:source/alerts',
    route('source:view', 'Save a search as an alert', Alert, { params: SourceParams, body: AlertSpec }),
    ({ user, params, body }) =>
      change(user!, (data) => {
        readRule(body);
        checkRoom(data.alerts, MAX_ALERTS.all, 'alerts');
        const own = data.alerts.filter(({ creator }) => creator === user!.name);
        if (!user!.admin) checkRoom(own, MAX_ALERTS.ofUser, 'alerts of one user');
        const alert = { id: newId(), source: sourceName(params.source), creator: user!.name, spec: titled(body) };
        data.alerts.push(alert);
        return alert;
      }),
  );

  app.put(
    one,
    route(
      'source:view',
      "Change an alert: for its creator and the source's editors, or with a webhook for admins",
      Alert,
      { params, querystring: Unchanged, body: AlertSpec },
    ),
    ({ user, params, query, body }) =>
      change(user!, (data) => {
        const alert = editable(user!, alertAt(data, params));
        checkRevision(query.revision, revisionOf(alert.spec), 'alert');
        readRule(body);
        return Object.assign(alert, { spec: titled(body) });
      }),
  );

  app.delete(
    one,
    route('source:view', 'Delete an alert and its history, if you may change it', Done, { params }),
    ({ user, params }) =>
      change(user!, (data) => {
        const alert = editable(user!, alertAt(data, params));
        data.alerts = data.alerts.filter((other) => other !== alert);
        return alert;
      }),
  );

  app.get(
    `${one}/history`,
    route('source:view', "An alert's changes, newest first", Type.Array(AlertChange), { params }),
    async ({ params }) => [...(alerts.byId.get(alertAt(file.now, params).id)?.history ?? [])].reverse(),
  );

  app.put(
    `${one}/webhook`,
    route('admin', "Set or remove an alert's webhook", Alert, { params, querystring: Unchanged, body: Webhook }),
    ({ user, params, query, body }) =>
      change(user!, (data) => {
        const alert = alertAt(data, params);
        checkRevision(query.revision, revisionOf(alert.spec), 'alert');
        return Object.assign(alert, { webhook: given('the webhook', body.url, checkWebhook) });
      }),
  );

  app.post(`${one}/test`, route('admin', "Send a test to an alert's webhook", Done, { params }), async ({ params }) => {
    const { webhook, source, spec } = alertAt(file.now, params);
    if (!webhook) throw new Refusal(409, 'this alert has no webhook');
    const record = { time: new Date(), alert: 'test', name: spec.title, message: `${spec.title}: this is a test` };
    const { problem } = await post(webhook, bodyOf(JSON.stringify(record), source));
    if (problem) throw new Refusal(502, problem);
    return {};
  });
}
