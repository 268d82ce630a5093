import { readFileSync } from 'node:fs';
import { createSecureContext } from 'node:tls';
import cookie from '@fastify/cookie';
import helmet from '@fastify/helmet';
import rateLimit from '@fastify/rate-limit';
import assets from '@fastify/static';
import swagger from '@fastify/swagger';
import { Type } from '@sinclair/typebox';
import fastify, { type FastifyError } from 'fastify';
import { reason, Trouble } from '../base/errors.ts';
import { packagePath } from '../base/paths.ts';
import { KiB } from '../base/units.ts';
import { guardRoutes, SESSION_COOKIE } from './accounts/access.ts';
import { accountRoutes } from './accounts/account-routes.ts';
import { userRoutes } from './accounts/user-routes.ts';
import { alertRoutes } from './alerts/routes.ts';
import { type App, type Context, route } from './context.ts';
import { dashboardRoutes } from './dashboards/routes.ts';
import { problemOf, Refusal } from './refusal.ts';
import { searchRoutes } from './search/routes.ts';
import { sourceRoutes } from './sources/routes.ts';

/** A filter is in the address, and one that a click has made may quote long values. */
const LONG_ADDRESSES = { maxHeaderSize: 256 * KiB };
const OWN = ["'self'"];
const NONE = ["'none'"];
const POLICY = {
  defaultSrc: NONE,
  scriptSrc: OWN,
  styleSrc: OWN,
  imgSrc: OWN,
  connectSrc: OWN,
  formAction: OWN,
  baseUri: NONE,
  frameAncestors: NONE,
};

function credentials({ cert, key }: { cert: string; key: string }) {
  const pair = { cert: readFileSync(cert), key: readFileSync(key) };
  try {
    createSecureContext(pair);
  } catch (error) {
    throw new Trouble(`--https-cert and --https-key must be a PEM certificate and its key: ${reason(error)}`);
  }
  return pair;
}

/** The page at the root, and the API under /api. */
export async function buildApp(context: Context): Promise<App> {
  const { settings, report } = context;
  const { tls, trustProxy } = settings;
  const app: App = fastify({
    ...(tls ? { https: { ...credentials(tls), ...LONG_ADDRESSES } } : { http: LONG_ADDRESSES }),
    trustProxy: trustProxy.length > 0 && trustProxy,
    bodyLimit: 64 * KiB,
    requestTimeout: 30_000,
    forceCloseConnections: true,
    exposeHeadRoutes: false,
    ajv: { customOptions: { removeAdditional: false } },
  }).withTypeProvider();

  app.removeContentTypeParser('text/plain');
  app.setErrorHandler((error: FastifyError, request, reply) => {
    const status = error instanceof Refusal ? error.status : error instanceof Trouble ? 400 : (error.statusCode ?? 500);
    reply.code(status).type('application/json').removeHeader('content-disposition');
    if (error instanceof Trouble) return problemOf(error);
    const extra = error.validation?.[0]?.params.additionalProperty;
    if (status < 500) return { error: extra ? `${error.message}: ${extra}` : error.message };
    report.warn(`${request.method} ${request.routeOptions.url}: ${reason(error)}`);
    return { error: 'the server failed; its log says why' };
  });
  app.setNotFoundHandler((_, reply) => reply.code(404).send({ error: 'no such route; see /api/openapi.json' }));
  app.addHook('onResponse', async ({ method, url, user, ip }, { statusCode }) => {
    report.note(`${ip} ${user?.name ?? '-'} ${method} ${url} ${statusCode}`);
  });

  await app.register(helmet, {
    contentSecurityPolicy: { useDefaults: false, directives: POLICY },
    strictTransportSecurity: tls !== undefined && { includeSubDomains: false },
  });
  await app.register(cookie);
  await app.register(rateLimit, { global: false });
  await app.register(assets, { root: packagePath('dist', 'web'), wildcard: false });
  await app.register(swagger, {
    openapi: {
      info: {
        title: 'logkit',
        version: JSON.parse(readFileSync(packagePath('package.json'), 'utf8')).version,
        description: "Each operation's x-access says who may use it. Admins may use all.",
      },
      components: {
        securitySchemes: {
          token: { type: 'http', scheme: 'bearer' },
          session: { type: 'apiKey', in: 'cookie', name: SESSION_COOKIE },
        },
      },
      security: [{ token: [] }, { session: [] }],
    },
  });
  await app.register(
    async (api: App) => {
      guardRoutes(api, context.file);
      api.get('/health', route('anyone', 'Whether the server is up', Type.Object({ status: Type.String() })), () => ({
        status: 'ok',
      }));
      const Document = Type.Object({}, { additionalProperties: true });
      api.get('/openapi.json', route('anyone', 'This document', Document), () => app.swagger());
      for (const routes of [accountRoutes, userRoutes, sourceRoutes, searchRoutes, dashboardRoutes, alertRoutes])
        routes(api, context);
    },
    { prefix: '/api' },
  );
  return app;
}
