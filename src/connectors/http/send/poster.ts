import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { connectionProblem, isUntrusted } from '../../../base/credentials.ts';
import { errorCode } from '../../../base/errors.ts';
import { KiB } from '../../../base/units.ts';
import type { Answer } from '../../../delivery/sinks/sender.ts';
import { gistOf, HttpClient, type Reply } from './client.ts';
import type { Target } from './target.ts';

const SMALL_REQUEST = 256 * KiB;
const LONGEST_PAUSE_MS = 60_000;

export interface PostOptions extends Target {
  method: string;
  compress: boolean;
}

/** Sends a body, and says what HTTP's status means for the records in it. */
export class Poster {
  private readonly client: HttpClient;
  private readonly closing = new AbortController();
  /** Once a request has been taken, the set-up is right, and any refusal of it is an outage. */
  private proven = false;
  private notBefore = 0;

  constructor(
    private readonly options: PostOptions,
    private readonly wordsOf = ({ body }: Reply) => body.toString(),
  ) {
    this.client = new HttpClient(options);
  }

  /** Gives the reply if it is a success, and otherwise the answer for the driver. */
  async post(body: Buffer, type: string): Promise<Reply | Answer> {
    const { method, url, compress } = this.options;
    const headers = { 'content-type': type, ...(compress && { 'content-encoding': 'gzip' }), ...this.options.headers };
    let reply: Reply;
    try {
      reply = await this.client.request(
        method,
        url,
        headers,
        compress ? await promisify(gzip)(body, { level: 3 }) : body,
      );
    } catch (error) {
      const why = `cannot reach ${url.origin}: ${connectionProblem(error)}`;
      // This is how a proxy's 413 looks when it hangs up before the body is sent.
      const smaller = body.length > SMALL_REQUEST && ['EPIPE', 'ECONNRESET'].includes(errorCode(error) ?? '');
      return isUntrusted(error) ? this.wronglySetUp(why) : { kind: 'retry', why, smaller };
    }
    if (reply.status < 200 || reply.status > 299) return this.judge(reply);
    this.proven = true;
    return reply;
  }

  /** Waits for as long as the server asked. */
  readonly beforeRetry = () =>
    sleep(Math.max(0, this.notBefore - Date.now()), undefined, { signal: this.closing.signal });

  readonly close = () => {
    this.closing.abort();
    this.client.close();
  };

  private judge(reply: Reply): Answer {
    const { status, headers } = reply;
    const why = `${this.options.url.origin} answers ${status} ${gistOf(this.wordsOf(reply))}`.trim().replace(/\.$/, '');
    if (status === 413) return { kind: 'too large', why };
    if (status === 400 || status === 409 || status === 422) return { kind: 'rejected', why };
    if (status === 401 || status === 403) return this.wronglySetUp(`${why}. Check the login`);
    if (status === 415) return this.wronglySetUp(`${why}. Check --compression, and the Content-Type that it takes`);
    if (![408, 423, 425, 429].includes(status) && (status < 500 || status === 501))
      return this.wronglySetUp(`${why}. Check --url${status < 400 ? ', since a redirect is not followed' : ''}`);
    const asked = headers['retry-after'] ?? '';
    const pause = /^\d+$/.test(asked) ? 1000 * Number(asked) : Date.parse(asked) - Date.now() || 0;
    this.notBefore = Date.now() + Math.min(pause, LONGEST_PAUSE_MS);
    return { kind: 'retry', why };
  }

  private wronglySetUp(why: string): Answer {
    return { kind: this.proven ? 'retry' : 'fatal', why };
  }
}
