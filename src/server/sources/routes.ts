import { rm } from 'node:fs/promises';
import { Type } from '@sinclair/typebox';
import type { FastifyReply } from 'fastify';
import { filesOfState } from '../../delivery/state-file.ts';
import { sourceName } from '../../store/store.ts';
import { newId, newSecret } from '../accounts/secrets.ts';
import { endGrants, rightOf } from '../accounts/users.ts';
import { type App, type Context, Done, route } from '../context.ts';
import { type Data, isRemote, type SavedSource } from '../data.ts';
import { checkRoom, Refusal } from '../refusal.ts';
import { checkRevision, revisionOf } from '../revisions.ts';
import { SourceParams as params } from '../search/routes.ts';
import { Preview, Reading, type Source, SourceSpec, Sources, strict, Treatment, Unchanged } from '../shapes.ts';
import { lifeOf } from '../workers/workers.ts';
import type { Health } from './health.ts';
import { checkSource, choices, listens, parseRetention, readSettings, stateOf } from './settings.ts';

const MAX_SOURCES = 200;

const option = (description: string) => Type.Boolean({ default: false, description });

function sourceNamed({ sources }: Data, name: string, revision?: string): SavedSource {
  const found = sources.find((source) => source.name === name && !source.removed);
  if (!found) throw new Refusal(404, `the server reads no source '${name}'`);
  checkRevision(revision, revisionOf(found), 'source');
  return found;
}

export function sourceRoutes(app: App, { file, workers, sources: running, alerts, settings }: Context): void {
  const asking = (reply: FastifyReply) => ({ signal: lifeOf(reply, settings.deadline) });
  const change = async <Result>(edit: (data: Data) => Result) => {
    const result = await file.change(edit);
    await Promise.all([running.adjust(), alerts.adjust()]);
    return result;
  };
  /** Ends a removed source's identity, with its positions. */
  const forget = async (name: string) => {
    const gone = file.now.sources.find((source) => source.name === name && source.removed);
    if (!gone) return;
    await file.change((data) => Object.assign(data, { sources: data.sources.filter(({ id }) => id !== gone.id) }));
    for (const path of filesOfState(stateOf(gone, file.folder))) await rm(path, { force: true });
  };
  const statusOf = (spec: SavedSource | undefined, health: Health | undefined) => {
    if (!spec || spec.removed) return { state: spec ? ('removed' as const) : ('external' as const), notes: [] };
    const about = { intake: spec, revision: revisionOf(spec), lag: health?.lag };
    if (spec.paused) return { ...about, state: 'paused' as const, notes: [] };
    const status = running.statusOf(spec);
    return { ...about, ...status, ...(status.state === 'running' && health) };
  };

  const querystring = strict({ detail: option('with volume, lag and health') });
  app.get(
    '/sources',
    route('user', 'The sources that you may see', Sources, { querystring }),
    async (request, reply) => {
      const user = request.user!;
      const rightTo = (name: string) => rightOf(user, 'source', name);
      const saved = file.now.sources.filter(({ name }) => rightTo(name));
      const watched = saved.map((each) => ({ saved: each, record: running.statusOf(each).record }));
      const { stored, healths } = await workers.first.run('sources', { ...request.query, watched }, asking(reply));
      const names = new Set(
        [...saved.filter(({ removed }) => !removed), ...stored].map(({ name }) => name).filter(rightTo),
      );
      const sources = [...names].sort().map((name): Source => {
        const { events, bytes, last } = stored.find((source) => source.name === name) ?? {};
        const at = saved.findIndex((source) => source.name === name);
        const token = user.admin ? saved[at]?.token : undefined;
        return { name, token, right: rightTo(name)!, events, bytes, newest: last, ...statusOf(saved[at], healths[at]) };
      });
      const allowedPaths = user.admin ? settings.allowedPaths : [];
      return { sources, allowedPaths, storedWindows: isRemote(settings.store), choices: choices() };
    },
  );

  app.post(
    '/preview',
    route('admin', 'The first events that a source would store', Preview, { body: SourceSpec }),
    ({ body }, reply) => {
      checkSource(body, settings);
      // A preview would tell its senders that their events are stored.
      if (listens(body))
        throw new Refusal(400, 'only files and topics have a preview. Add the source, and send to it.');
      return workers.first.run('preview', body, asking(reply));
    },
  );

  const adding = strict({
    join: option('add to the events that something else has stored under this name'),
    endRights: option('end the rights that users have on this name already'),
  });
  app.post(
    '/sources',
    route('admin', 'Start to read a source; one that was removed goes on where it stopped', SourceSpec, {
      querystring: adding,
      body: SourceSpec,
    }),
    async ({ body, query }, reply) => {
      checkSource(body, settings);
      const { name } = body;
      const { stored } = await workers.first.run('sources', { detail: false, watched: [] }, asking(reply));
      const hasEvents = stored.some((source) => source.name === name);
      if (!hasEvents) await forget(name);
      return change((data) => {
        const earlier = data.sources.find((source) => source.name === name);
        if (earlier && !earlier.removed) throw new Refusal(409, `there is a source '${name}' already`);
        if (hasEvents && !earlier && !query.join)
          throw new Refusal(
            409,
            `something else has stored events as '${name}'. Choose another name, or give join=true.`,
          );
        checkRoom(
          data.sources.filter(({ removed }) => !removed),
          MAX_SOURCES,
          'sources that the server reads',
        );
        const token = body.kind === 'http' ? newSecret() : undefined;
        if (query.endRights) endGrants(data, 'source', name);
        data.sources = [
          ...data.sources.filter((other) => other !== earlier),
          { id: earlier?.id ?? newId(), token, ...body },
        ];
        return body;
      });
    },
  );

  app.put(
    '/sources/:source',
    route('source:edit', 'Set the multi-line pattern, the filter and the retention', SourceSpec, {
      params,
      querystring: Unchanged,
      body: Treatment,
    }),
    ({ params, query, body: { pattern, where, retain } }) =>
      change((data) => {
        const spec = Object.assign(sourceNamed(data, params.source, query.revision), { pattern, where, retain });
        readSettings(spec);
        return spec;
      }),
  );

  app.put(
    '/sources/:source/reading',
    route('admin', 'Set all of how a source is read, and whether it is paused', SourceSpec, {
      params,
      querystring: Unchanged,
      body: Reading,
    }),
    ({ params, query, body }) =>
      change((data) => {
        const earlier = sourceNamed(data, params.source, query.revision);
        const spec = { id: earlier.id, token: earlier.token, name: earlier.name, kind: earlier.kind, ...body };
        if (!spec.paused || spec.from !== earlier.from) checkSource(spec, settings);
        readSettings(spec);
        data.sources[data.sources.indexOf(earlier)] = spec;
        return spec;
      }),
  );

  app.post(
    '/sources/:source/token',
    route('admin', "Replace the token of an HTTP source's senders", Done, { params }),
    ({ params }) =>
      change((data) => {
        const spec = sourceNamed(data, params.source);
        if (spec.kind !== 'http') throw new Refusal(409, 'only an HTTP source has a token');
        spec.token = newSecret();
        return {};
      }),
  );

  const retention = strict({ retain: Treatment.properties.retain });
  app.get(
    '/sources/:source/expiring',
    route(
      'source:view',
      'How many events a retention would delete; without one, how many there are',
      Type.Object({ events: Type.Integer() }),
      { params, querystring: retention },
    ),
    ({ params, query }, reply) =>
      workers.whole.run(
        'expiring',
        { source: sourceName(params.source), retain: parseRetention(query.retain) },
        asking(reply),
      ),
  );

  app.delete(
    '/sources/:source',
    route('admin', 'Stop reading a source, and end its rights and alerts', Done, {
      params,
      querystring: strict({ events: option('delete its events too') }),
    }),
    async ({ params, query }, reply) => {
      const source = sourceName(params.source);
      await change((data) => {
        const spec = query.events ? data.sources.find(({ name }) => name === source) : sourceNamed(data, source);
        if (spec) Object.assign(spec, { removed: true, token: undefined });
        endGrants(data, 'source', source);
        data.alerts = data.alerts.filter((alert) => alert.source !== source);
      });
      if (!query.events) return {};
      await workers.first.run('drop', { source }, asking(reply));
      await forget(source);
      return {};
    },
  );
}
