// OAuth 2's grant for client credentials.
import type { SecureContextOptions } from 'node:tls';
import { connectionProblem, isUntrusted } from '../../base/credentials.ts';
import { Trouble } from '../../base/errors.ts';

const TIMEOUT_MS = 10_000;
/** A token is used for this share of its life, so that a login does not begin with one that is about to expire. */
const FRESH_SHARE = 0.5;

export interface OAuthClient {
  url: URL;
  id: string;
  secret: string;
  scope: string | undefined;
  tls: SecureContextOptions | undefined;
}

/** Gives a function that gives a fresh token. That throws `Trouble` if the client is refused. */
export function tokenSource(client: OAuthClient): () => Promise<string> {
  let token: Promise<string> | undefined;
  let freshUntil = 0;
  const renew = async () => {
    freshUntil = Number.POSITIVE_INFINITY;
    const grant = await ask(client).finally(() => {
      freshUntil = 0;
    });
    freshUntil = Date.now() + FRESH_SHARE * 1000 * (Number(grant.expires_in) || 0);
    return grant.access_token;
  };
  return () => {
    if (!token || Date.now() >= freshUntil) token = renew();
    return token;
  };
}

async function ask({
  url,
  id,
  secret,
  scope,
  tls,
}: OAuthClient): Promise<{ access_token: string; expires_in?: unknown }> {
  const { gistOf, HttpClient } = await import('../http/send/client.ts');
  const client = new HttpClient({ tls, timeout: TIMEOUT_MS });
  const headers = {
    // As Kafka's own client does by default, it leaves the two as they are.
    authorization: `Basic ${Buffer.from(`${id}:${secret}`).toString('base64')}`,
    accept: 'application/json',
    'content-type': 'application/x-www-form-urlencoded',
  };
  const form = new URLSearchParams({ grant_type: 'client_credentials', ...(scope && { scope }) });
  const { status, body } = await client
    .request('POST', url, headers, Buffer.from(String(form)))
    .catch((error) => {
      throw new (isUntrusted(error) ? Trouble : Error)(
        `cannot get a token from ${url.origin}: ${connectionProblem(error)}`,
      );
    })
    .finally(() => client.close());
  if (status === 200) {
    try {
      const grant = JSON.parse(body.toString());
      if (typeof grant.access_token === 'string') return grant;
    } catch {
      // It is reported below, without the answer, which may hold a token.
    }
  }
  const problem = `${url.origin} gives no token: ${status} ${status === 200 ? '' : gistOf(body.toString())}`.trim();
  if (status >= 500 || status === 429) throw new Error(problem);
  throw new Trouble(`${problem}. Check --oauth-url, --oauth-scope, the client and its secret`);
}
