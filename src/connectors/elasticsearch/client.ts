// Plain HTTP, since Elastic's client refuses OpenSearch and OpenSearch's promises nothing else.
import { once } from 'node:events';
import { Agent, type IncomingMessage, request } from 'node:http';
import { Agent as SecureAgent, request as secureRequest } from 'node:https';
import type { SecureContextOptions } from 'node:tls';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { formatDuration, formatSize, MiB } from '../../base/units.ts';

const MAX_ANSWER = 64 * MiB;

export interface ClientOptions {
  urls: URL[];
  authorization: string | undefined;
  tls: SecureContextOptions | undefined;
  pipeline?: string | undefined;
  compress: boolean;
  /** Milliseconds for one request. */
  timeout: number;
}

export interface Problem {
  type?: string;
  reason?: string;
  caused_by?: Problem;
  /** An ingest pipeline names the processor that failed. */
  header?: { processor_type?: unknown };
}

export interface Verdict {
  status: number;
  error?: Problem | string | undefined;
  /** `used` if a data stream refused the document, and kept it apart. */
  failure_store?: string;
}

export interface Reply extends Verdict {
  /** For each document, in order, if the request was taken as a whole. */
  items: Verdict[] | undefined;
}

/** Posts bulk requests to one node, and to the next when told to move on. */
export class BulkClient {
  private readonly agents = { plain: new Agent({ keepAlive: true }), secure: new SecureAgent({ keepAlive: true }) };
  private turn = 0;

  constructor(private readonly options: ClientOptions) {}

  get url(): URL {
    return this.options.urls[this.turn % this.options.urls.length]!;
  }

  moveOn(): void {
    this.turn++;
  }

  /** Throws only if there was no answer. */
  async post(lines: Buffer): Promise<Reply> {
    const { authorization, tls, pipeline, compress, timeout } = this.options;
    const target = new URL(`${this.url.href.replace(/\/*$/, '')}/_bulk`);
    target.searchParams.set('filter_path', 'error,items.*.status,items.*.error,items.*.failure_store');
    if (pipeline) target.searchParams.set('pipeline', pipeline);
    const body = compress ? await promisify(gzip)(lines, { level: 3 }) : lines;
    const headers = {
      'content-type': 'application/x-ndjson',
      ...(compress && { 'content-encoding': 'gzip' }),
      ...(authorization && { authorization }),
    };
    const signal = AbortSignal.timeout(timeout);
    const common = { method: 'POST', headers, signal };
    const call =
      target.protocol === 'https:'
        ? secureRequest(target, { ...common, ...tls, agent: this.agents.secure })
        : request(target, { ...common, agent: this.agents.plain });
    try {
      // A server may answer and hang up before it has read the body, and then its answer is what counts.
      call.on('error', () => {}).end(body);
      const [response] = (await once(call, 'response')) as [IncomingMessage];
      return answerOf(response.statusCode ?? 0, await textOf(response));
    } catch (error) {
      throw signal.aborted ? new Error(`no answer in ${formatDuration(timeout)}`) : error;
    }
  }

  close(): void {
    for (const agent of Object.values(this.agents)) agent.destroy();
  }
}

async function textOf(response: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_ANSWER) throw new Error(`its answer is over ${formatSize(MAX_ANSWER)}`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

function answerOf(status: number, text: string): Reply {
  try {
    const { error, items } = JSON.parse(text) as { error?: Problem; items?: { create: Verdict }[] };
    const verdicts = status === 200 ? items?.map(({ create }) => create) : undefined;
    return { status, error, items: verdicts?.every((each) => Number.isInteger(each.status)) ? verdicts : undefined };
  } catch {
    return { status, error: text, items: undefined };
  }
}

/** A verdict in words, such as `400 mapper_parsing_exception: failed to parse field [app]`. */
export function describe({ status, error }: Verdict): string {
  const words =
    typeof error === 'string'
      ? error
      : [error?.type, error?.reason, error?.caused_by?.reason].filter(Boolean).join(': ');
  return `${status} ${words.replace(/\s+/g, ' ').slice(0, 400)}`.trim();
}
