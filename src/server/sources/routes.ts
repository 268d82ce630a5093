import { Type } from '@sinclair/typebox';
import { newId } from '../accounts/secrets.ts';
import { rightOf } from '../accounts/users.ts';
import { type App, type Context, Done, route } from '../context.ts';
import { type Data, isRemote, type SavedIntake } from '../data.ts';
import { checkRoom, Refusal } from '../refusal.ts';
import { SourceParams as params } from '../search/routes.ts';
import { Intake, Preview, type Source, Sources, strict, Treatment } from '../shapes.ts';
import { lifeOf } from '../workers/workers.ts';
import { checkIntake, readTreatment } from './settings.ts';

const MAX_SOURCES = 200;

function intakeNamed({ sources }: Data, name: string): SavedIntake {
  const found = sources.find((source) => source.name === name);
  if (!found) throw new Refusal(404, `the server reads no source '${name}'`);
  return found;
}

export function sourceRoutes(app: App, { file, workers, intakes, settings }: Context): void {
  const change = async <Result>(edit: (data: Data) => Result) => {
    const result = await file.change(edit);
    await intakes.adjust();
    return result;
  };

  const querystring = strict({ detail: Type.Boolean({ default: false, description: 'with volume and lag' }) });
  app.get(
    '/sources',
    route('user', 'The sources that you may see', Sources, { querystring }),
    async (request, reply) => {
      const user = request.user!;
      const rightTo = (name: string) => rightOf(user, 'source', name);
      const saved = file.now.sources.filter(({ name }) => rightTo(name));
      const signal = lifeOf(reply, settings.deadline);
      const { stored, lags } = await workers.first.run('sources', { ...request.query, intakes: saved }, { signal });
      const names = new Set([...saved, ...stored].map(({ name }) => name).filter(rightTo));
      const sources = [...names].sort().map((name): Source => {
        const { events, bytes, last } = stored.find((source) => source.name === name) ?? {};
        const at = saved.findIndex((source) => source.name === name);
        const intake = saved[at];
        const status = intake ? intakes.statusOf(intake) : { state: 'external' as const, notes: [] };
        return { name, right: rightTo(name)!, intake, events, bytes, newest: last, lag: lags[at], ...status };
      });
      return {
        sources,
        allowedPaths: user.admin ? settings.allowedPaths : [],
        storedWindows: isRemote(settings.store),
      };
    },
  );

  app.post(
    '/preview',
    route('admin', 'The first events that a source would store', Preview, { body: Intake }),
    ({ body }, reply) => {
      checkIntake(body, settings);
      return workers.first.run('preview', body, { signal: lifeOf(reply, settings.deadline) });
    },
  );

  app.post('/sources', route('admin', 'Start to read files or a topic', Intake, { body: Intake }), ({ body }) => {
    checkIntake(body, settings);
    return change(({ sources }) => {
      if (sources.some(({ name }) => name === body.name))
        throw new Refusal(409, `there is a source '${body.name}' already`);
      checkRoom(sources, MAX_SOURCES, 'sources that the server reads');
      sources.push({ id: newId(), ...body });
      return body;
    });
  });

  app.put(
    '/sources/:source',
    route('source:edit', 'Set the multi-line pattern, the filter and the retention', Intake, {
      params,
      body: Treatment,
    }),
    ({ params, body: { pattern, where, retain } }) => {
      readTreatment({ pattern, where, retain });
      return change((data) => Object.assign(intakeNamed(data, params.source), { pattern, where, retain }));
    },
  );

  app.delete(
    '/sources/:source',
    route('admin', 'Stop reading a source; its events stay', Done, { params }),
    ({ params }) =>
      change((data) => {
        data.sources.splice(data.sources.indexOf(intakeNamed(data, params.source)), 1);
        return {};
      }),
  );
}
