import { once } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import type { SecureContextOptions } from 'node:tls';
import { formatDuration, MiB } from '../../../base/units.ts';

/** Of a longer answer only this much is read. */
const MAX_ANSWER = MiB;

export interface ClientOptions {
  tls: SecureContextOptions | undefined;
  /** Milliseconds for one request. */
  timeout: number;
}

export interface Reply {
  status: number;
  headers: http.IncomingHttpHeaders;
  body: Buffer;
}

/** Makes requests over connections that it keeps. It follows no redirect, which could take a login elsewhere. */
export class HttpClient {
  private readonly agents = {
    plain: new http.Agent({ keepAlive: true }),
    secure: new https.Agent({ keepAlive: true }),
  };

  constructor(private readonly options: ClientOptions) {}

  /** Throws only if there was no answer. */
  async request(method: string, url: URL, headers: http.OutgoingHttpHeaders, body: Buffer): Promise<Reply> {
    const { tls, timeout } = this.options;
    const signal = AbortSignal.timeout(timeout);
    const common = { method, headers, signal };
    const call =
      url.protocol === 'https:'
        ? https.request(url, { ...common, ...tls, agent: this.agents.secure })
        : http.request(url, { ...common, agent: this.agents.plain });
    try {
      // A server may answer and hang up before it has read the body, and then its answer is what counts.
      call.on('error', () => {}).end(body);
      const [response] = (await once(call, 'response')) as [http.IncomingMessage];
      const chunks: Buffer[] = [];
      let size = 0;
      for await (const chunk of response as AsyncIterable<Buffer>) {
        chunks.push(chunk);
        size += chunk.length;
        if (size > MAX_ANSWER) break;
      }
      return { status: response.statusCode ?? 0, headers: response.headers, body: Buffer.concat(chunks) };
    } catch (error) {
      throw signal.aborted ? new Error(`no answer in ${formatDuration(timeout)}`) : error;
    }
  }

  close(): void {
    for (const agent of Object.values(this.agents)) agent.destroy();
  }
}

/** The start of an answer's text, on one line and without markup. */
export const gistOf = (text: string): string =>
  text
    .slice(0, 4000)
    .replace(/<[^<>]*>/g, ' ')
    .replace(/\s+/g, ' ')
    .trim()
    .slice(0, 300);
