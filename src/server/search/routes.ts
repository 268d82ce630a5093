// Questions about one source. Each is checked here, and answered in another process.
import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { Type } from '@sinclair/typebox';
import type { FastifyReply } from 'fastify';
import { reason } from '../../base/errors.ts';
import { DURATION_UNITS } from '../../base/units.ts';
import { sourceName } from '../../store/store.ts';
import { type App, type Context, route } from '../context.ts';
import {
  Answer,
  Chart,
  Events,
  Explanation,
  FieldSummary,
  Histogram,
  Instant,
  Patterns,
  Preview,
  Question,
  Scope,
  Search,
  strict,
} from '../shapes.ts';
import type { OfSource } from '../workers/job.ts';
import type { InputOf, TaskName, WorkerPool } from '../workers/pool.ts';
import { lifeOf } from '../workers/workers.ts';
import { bothSides } from './explain.ts';
import { amongOf, readQuestion, readScope } from './question.ts';

const EXPORT_DEADLINE = DURATION_UNITS.h;
const MEDIA_TYPES: Record<string, string> = { csv: 'text/csv', ndjson: 'application/x-ndjson' };

export const SourceParams = Type.Object({ source: Type.String() });

function checked<Query extends Search>({ params, query }: { params: OfSource; query: Query }): Query & OfSource {
  readScope(query);
  if (query.among) readScope(amongOf(query));
  return { ...query, source: sourceName(params.source) };
}

export function searchRoutes(app: App, { workers, settings, report }: Context): void {
  const params = SourceParams;
  const scoped = { params, querystring: strict(Search.properties) };
  const ask = <Name extends TaskName>(pool: WorkerPool, task: Name, input: InputOf<Name>, reply: FastifyReply) =>
    pool.run(task, input, { signal: lifeOf(reply, settings.deadline) });

  const page = strict({
    ...Search.properties,
    limit: Type.Integer({ minimum: 1, maximum: 1000, default: 100 }),
    hurry: Type.Boolean({ default: false, description: 'answer soon after the first find, with a short page' }),
    after: Type.Optional(Type.String({ pattern: '^-?\\d{1,16}:\\d{1,9}$' })),
  });
  app.get(
    '/sources/:source/events',
    route('source:view', 'A page of matches, newest first', Events, {
      params,
      querystring: page,
    }),
    (request, reply) => ask(workers.first, 'events', checked(request), reply),
  );

  const around = strict({
    time: Instant,
    key: Type.String({ maxLength: 500 }),
    count: Type.Integer({ minimum: 1, maximum: 100, default: 5 }),
    q: Scope.properties.q,
  });
  app.get(
    '/sources/:source/neighbours',
    route('source:view', 'An event among those before and after it', Preview, { params, querystring: around }),
    (request, reply) => ask(workers.first, 'neighbours', checked(request), reply),
  );

  app.get(
    '/sources/:source/fields',
    route('source:view', 'The fields of the newest matches, with their top values', FieldSummary, scoped),
    (request, reply) => ask(workers.sample, 'fields', checked(request), reply),
  );

  app.get(
    '/sources/:source/histogram',
    route('source:view', 'How many events match, in all and over time', Histogram, scoped),
    (request, reply) => ask(workers.whole, 'histogram', checked(request), reply),
  );

  app.get(
    '/sources/:source/patterns',
    route('source:view', 'The commonest message templates', Patterns, {
      params,
      querystring: strict(Scope.properties),
    }),
    (request, reply) => ask(workers.whole, 'patterns', checked(request), reply),
  );

  app.get(
    '/sources/:source/stats',
    route('source:view', 'The rows of a report', Answer, { params, querystring: strict(Question.properties) }),
    (request, reply) => {
      readQuestion(request.query);
      return ask(workers.whole, 'stats', checked(request), reply);
    },
  );

  app.get(
    '/sources/:source/chart',
    route('source:view', 'A report as it is drawn, with a filter for each figure', Chart, {
      params,
      querystring: strict(Question.properties),
    }),
    (request, reply) => {
      readQuestion(request.query);
      return ask(workers.whole, 'chart', checked(request), reply);
    },
  );

  const explained = strict({
    ...Search.properties,
    around: Type.Optional(
      Type.String({ pattern: '^[^/]{1,50}/[^/]{1,50}$', description: 'SINCE/UNTIL of a wider range' }),
    ),
  });
  app.get(
    '/sources/:source/explain',
    route(
      'source:view',
      'What sets the matches apart from those around them, or else from the rest of the range',
      Explanation,
      { params, querystring: explained },
    ),
    (request, reply) => {
      readScope(bothSides(request.query));
      return ask(workers.whole, 'explain', checked(request), reply);
    },
  );

  const file = strict({
    ...Search.properties,
    format: Type.String({ enum: Object.keys(MEDIA_TYPES), default: 'ndjson' }),
    columns: Type.Optional(Type.String({ maxLength: 2000, description: 'for CSV: fields, with commas between' })),
  });
  app.get(
    '/sources/:source/export',
    route('source:view', 'All matches, newest first, as NDJSON or CSV', Type.Unknown(), { params, querystring: file }),
    async (request, reply) => {
      const input = checked(request);
      const signal = lifeOf(reply, EXPORT_DEADLINE);
      const body = new PassThrough();
      const onPiece = async (text: string) => {
        if (!body.write(text)) await once(body, 'drain', { signal }).catch(() => {});
      };
      // A failure after the first bytes breaks the connection, so a short file never passes for a whole one.
      workers.export.run('download', input, { signal, onPiece }).then(
        () => body.end(),
        (error) => {
          if (!signal.aborted) report.warn(`exporting ${input.source}: ${reason(error)}`);
          body.destroy(error);
        },
      );
      return reply
        .type(`${MEDIA_TYPES[input.format]}; charset=utf-8`)
        .header('content-disposition', `attachment; filename="${input.source}.${input.format}"`)
        .send(body);
    },
  );
}
