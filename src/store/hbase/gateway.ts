// The HTTP side of HBase's REST gateway.
import { reason, Trouble } from '../../base/errors.ts';
import { beginLogin, KdcAway } from '../../connectors/logins/kerberos.ts';

/** Longer than the gateway's own retries while a region moves. */
const TIMEOUT_MS = 120_000;
const VERSION_PATH = '/version/rest';
/** Of such a gateway's other ways to read, one takes its bounds only as text, and one cannot limit its answer. */
const READ_ONLY =
  'is read-only (hbase.rest.readonly), and such a gateway refuses the scanners that a search needs. ' +
  'Use another gateway, as a user whom HBase has granted only the right to read.';

export interface Address {
  /** The gateway's `http://` or `https://` origin. */
  readonly origin: string;
  readonly namespace: string | undefined;
}

export function parseAddress(url: string): Address {
  const [, tls, host, port = '8080', namespace] =
    /^hbase(\+https)?:\/\/(\[[\da-f:]+\]|[\w.-]+)(?::(\d{1,5}))?(?:\/(\w+)?)?$/i.exec(url) ?? [];
  const origin = `${tls ? 'https' : 'http'}://${host}:${port}`;
  if (!host || !URL.canParse(origin))
    throw new Trouble('expected hbase://HOST:PORT or hbase+https://HOST:PORT, with /NAMESPACE after it if you use one');
  return { origin, namespace: namespace === 'default' ? undefined : namespace };
}

/** A failure that may pass: the gateway is away, or HBase behind it is. */
export class Unavailable extends Trouble {}

export interface Answer<Body> {
  readonly body: Body | undefined;
  readonly location: string | null;
}

export class Gateway {
  readonly address: Address;
  private readonly closing = new AbortController();
  private readonly pending = new Set<AbortController>();
  private recognised = false;
  /** Whether the gateway has asked for Kerberos, and whether it has ever taken our ticket. */
  private negotiates = false;
  private admitted = false;

  constructor(readonly url: string) {
    this.address = parseAddress(url);
  }

  get closed(): AbortSignal {
    return this.closing.signal;
  }

  /** Undefined if there is no such table, row or scanner. `content` is JSON. */
  async ask<Body>(
    method: string,
    path: string,
    content?: string,
    signal?: AbortSignal,
  ): Promise<Answer<Body> | undefined> {
    const login = this.negotiates ? await this.login() : {};
    const { status, headers, text } = await this.exchange(method, path, login, content, signal);
    if (status === 401 && !login.authorization && /\bNegotiate\b/i.test(headers.get('www-authenticate') ?? '')) {
      this.negotiates = true;
      return this.ask(method, path, content, signal);
    }
    this.admitted ||= this.negotiates && status < 300;
    if (status === 403 && path.endsWith('/scanner') && text.trim() === 'Forbidden')
      throw new Trouble(`${this.url} ${READ_ONLY}`);
    if (status === 404 || status === 410) {
      // Any web server answers 404, which must not pass for an empty source.
      if (path === VERSION_PATH) throw this.stranger();
      this.recognised ||= (await this.ask<{ REST?: string }>('GET', VERSION_PATH))?.body?.REST !== undefined;
      if (!this.recognised) throw this.stranger();
      return undefined;
    }
    if (status === 304) throw new Unavailable(`${this.url} says that ${path} already exists`);
    if (status >= 300) {
      const said = text.replace(/<[^>]*>|\s+at .*/g, ' ').replace(/\s+/g, ' ');
      const problem = `${this.url} answered ${status} to ${method} ${path}: ${said.trim().slice(0, 300)}`;
      if (status >= 500 || status === 408 || status === 429 || (status === 401 && this.admitted))
        throw new Unavailable(problem);
      throw new Trouble(`${problem}. Check that it is HBase's REST gateway, and what it allows.`);
    }
    try {
      return {
        body: method === 'GET' && status === 200 ? JSON.parse(text) : undefined,
        location: headers.get('location'),
      };
    } catch {
      throw this.stranger();
    }
  }

  stranger(): Trouble {
    return new Trouble(`${this.url} does not answer as HBase's REST gateway does. Check the port; 8080 is usual.`);
  }

  close(): void {
    this.closing.abort(new Trouble(`${this.url} was closed`));
    for (const request of this.pending) request.abort();
  }

  /** SPNEGO's header. Each request has a token of its own, so there is no session to expire. */
  private async login(): Promise<{ authorization?: string }> {
    try {
      const { token } = await beginLogin({
        service: 'HTTP',
        host: new URL(this.address.origin).hostname,
        spnego: true,
      });
      return { authorization: `Negotiate ${token}` };
    } catch (error) {
      const problem = `${this.url} asks for a login. ${reason(error)}`;
      throw new (this.admitted || error instanceof KdcAway ? Unavailable : Trouble)(problem);
    }
  }

  private async exchange(
    method: string,
    path: string,
    login: object,
    body: string | undefined,
    signal: AbortSignal | undefined,
  ) {
    const request = new AbortController();
    const abort = () => request.abort();
    const timer = setTimeout(abort, TIMEOUT_MS);
    signal?.addEventListener('abort', abort);
    this.pending.add(request);
    try {
      signal?.throwIfAborted();
      this.closed.throwIfAborted();
      const headers = {
        accept: 'application/json',
        'accept-encoding': 'identity',
        'content-type': 'application/json',
        ...login,
      };
      const options = { method, headers, body, signal: request.signal, redirect: 'manual' } as const;
      const response = await fetch(this.address.origin + path, options);
      return { status: response.status, headers: response.headers, text: await response.text() };
    } catch (error) {
      signal?.throwIfAborted();
      this.closed.throwIfAborted();
      const why = request.signal.aborted ? 'no answer in 2 minutes' : reason((error as Error).cause ?? error);
      throw new Unavailable(`cannot reach ${this.url}: ${why || 'connection refused'}`);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
      this.pending.delete(request);
    }
  }
}
