// Both ends of `run --metrics`.
import { createServer, type Server } from 'node:http';
import { connectionProblem } from '../../base/credentials.ts';
import { reason, Trouble } from '../../base/errors.ts';
import { type Address, formatAddress, listening, peerName } from '../../connectors/listening/address.ts';
import type { Health } from './health.ts';
import { metric, metricsOf } from './metrics.ts';

/** An answer is given again for a second, or for ten times as long as it took to find. */
const FRESH = { ms: 1000, ratio: 10 };
const TIMEOUT_MS = 30_000;
const WITHHELD = 'for the details, run logkit status on its own machine';

/** What `/health` answers. `problems` are those of `run` itself, such as a reload that it refused. */
export interface Overview {
  healthy: boolean;
  problems: string[];
  pipelines: Health[];
}

/** Serves `/metrics` and `/health`. */
export async function serveHealth(address: Address, survey: () => Promise<Overview>): Promise<Server> {
  let answer: Promise<Overview> | undefined;
  let staleAt = 0;
  const overview = () => {
    const startedAt = performance.now();
    if (answer && startedAt < staleAt) return answer;
    staleAt = Number.POSITIVE_INFINITY;
    answer = survey().finally(() => {
      staleAt = performance.now() + Math.max(FRESH.ms, FRESH.ratio * (performance.now() - startedAt));
    });
    return answer;
  };
  const server = createServer({ requestTimeout: TIMEOUT_MS, headersTimeout: TIMEOUT_MS }, (request, response) => {
    const send = (status: number, type: string, body: string) =>
      response.writeHead(status, { 'content-type': type, 'x-content-type-options': 'nosniff' }).end(body);
    const path = request.url?.split('?')[0];
    if (path !== '/metrics' && path !== '/health') return void send(404, 'text/plain', 'Try /metrics or /health.\n');
    const { remoteAddress, localAddress } = request.socket;
    const isNear = remoteAddress === localAddress || peerName(remoteAddress).startsWith('127.');
    overview().then(
      (found) =>
        path === '/metrics'
          ? send(200, 'text/plain; version=0.0.4; charset=utf-8', metricsText(found))
          : send(
              found.healthy ? 200 : 503,
              'application/json',
              `${JSON.stringify(isNear ? found : discreet(found))}\n`,
            ),
      (error) => send(500, 'text/plain', `${isNear ? reason(error) : WITHHELD}\n`),
    );
  });
  server.maxConnections = 64;
  await listening(server.listen(address.port, address.host), address);
  return server;
}

/** Without the sentences, which name files and servers and can quote a record. */
export function discreet({ healthy, problems, pipelines }: Overview): Overview {
  const withheld = (some: string[]) => (some.length > 0 ? [WITHHELD] : []);
  return {
    healthy,
    problems: withheld(problems),
    pipelines: pipelines.map((health) => ({
      ...health,
      problems: withheld(health.problems),
      retrying: health.retrying && WITHHELD,
      dead_letter_files: withheld(health.dead_letter_files),
    })),
  };
}

function metricsText({ pipelines, problems }: Overview): string {
  const refused = metric('reload_refused', 'Whether the last reload was refused.', [[{}, Number(problems.length > 0)]]);
  return metricsOf(pipelines, true) + refused;
}

export async function askHealth(address: Address): Promise<Overview> {
  const place = formatAddress(address);
  const response = await fetch(`http://${place}/health`, { signal: AbortSignal.timeout(TIMEOUT_MS) }).catch((error) => {
    throw new Trouble(`cannot reach ${place}: ${connectionProblem(error.cause ?? error)}. Is logkit run running?`);
  });
  const overview = (await response.json().catch(() => undefined)) as Overview | undefined;
  if (!Array.isArray(overview?.pipelines))
    throw new Trouble(`${place} answers ${response.status}, and not with the health of a logkit run. Check the port.`);
  return overview;
}
