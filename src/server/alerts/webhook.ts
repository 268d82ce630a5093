import { Trouble } from '../../base/errors.ts';

const TIMEOUT_MS = 10_000;

export function checkWebhook(text: string): string {
  const url = URL.canParse(text.trim()) ? new URL(text.trim()) : undefined;
  if (!url || !['http:', 'https:'].includes(url.protocol))
    throw new Trouble('expected an address that starts with https:// or http://');
  return url.href;
}

/** Chat services show `text`, and would take a log's `<!channel>` in it for their own markup. */
export function bodyOf(record: string, source: string): string {
  const text = JSON.parse(record).message.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  return `${record.trimEnd().slice(0, -1)},${JSON.stringify({ logkit_source: source, text }).slice(1)}`;
}

export interface Outcome {
  /** Absent if it was taken. It never holds the address. */
  problem?: string;
  /** The receiver will never take this body. */
  refused?: boolean;
}

/** A redirect is not followed, so only the address that an admin gave is ever called. */
export async function post(webhook: string, body: string, stop?: AbortSignal): Promise<Outcome> {
  const url = new URL(webhook);
  const headers = new Headers({ 'content-type': 'application/json' });
  try {
    const login = decodeURIComponent(`${url.username}:${url.password}`);
    if (login !== ':') headers.set('authorization', `Basic ${Buffer.from(login).toString('base64')}`);
    Object.assign(url, { username: '', password: '' });
    const signal = AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(stop ? [stop] : [])]);
    const response = await fetch(url, { method: 'POST', headers, body, redirect: 'manual', signal });
    await response.body?.cancel();
    const { ok, status } = response;
    return ok
      ? {}
      : { problem: `the webhook answered with status ${status}`, refused: [400, 413, 422].includes(status) };
  } catch (error) {
    // The message may name the host, which only admins are told.
    const { code, name } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    return { problem: `the webhook cannot be reached (${typeof code === 'string' ? code : name})` };
  }
}
