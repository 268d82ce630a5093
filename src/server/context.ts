import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import type { TypeBoxTypeProvider } from '@fastify/type-provider-typebox';
import { type TSchema, Type } from '@sinclair/typebox';
import type { FastifyBaseLogger, FastifyInstance } from 'fastify';
import type { Report } from '../base/report.ts';
import type { Access } from './accounts/access.ts';
import type { RunningAlerts } from './alerts/running-alerts.ts';
import type { DataFile } from './data.ts';
import type { Settings } from './settings.ts';
import { Problem } from './shapes.ts';
import type { RunningSources } from './sources/running-sources.ts';
import type { Workers } from './workers/workers.ts';

export type App = FastifyInstance<Server, IncomingMessage, ServerResponse, FastifyBaseLogger, TypeBoxTypeProvider>;

/** What the routes work with. */
export interface Context {
  settings: Settings;
  file: DataFile;
  workers: Workers;
  sources: RunningSources;
  alerts: RunningAlerts;
  report: Report;
  /** The secret of the set-up link. It is good only while there is no admin. */
  setupToken: string;
}

export const Done = Type.Object({});

/** A route's options: who may use it, what it does, what it gives and what it takes. */
export function route<Gives extends TSchema, Takes extends object>(
  access: Access,
  summary: string,
  gives: Gives,
  takes = {} as Takes,
) {
  const security = access === 'anyone' ? { security: [] } : {};
  return { schema: { 'x-access': access, summary, ...security, ...takes, response: { 200: gives, default: Problem } } };
}
