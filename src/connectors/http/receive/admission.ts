// Who may add records.
import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { Refusal } from './exchange.ts';

const digest = (text: string) => createHash('sha256').update(text).digest();

/** A token counts as a bearer token, an API key or the password of any user, since senders differ in what they can send. */
export function admit({ authorization = '', origin }: IncomingHttpHeaders, token: string | undefined): void {
  if (token === undefined) {
    // Any page that a user has open could otherwise post to this machine.
    if (origin !== undefined) throw new Refusal(403, 'a web page may not post here');
    return;
  }
  const [, scheme = '', given = ''] = /^(\w+) +(.*)$/.exec(authorization) ?? [];
  const basic = scheme.toLowerCase() === 'basic';
  const secret = basic
    ? Buffer.from(given, 'base64')
        .toString()
        .replace(/^[^:]*:/, '')
    : given;
  if (!timingSafeEqual(digest(secret), digest(token)))
    throw new Refusal(401, 'the token is missing or wrong. Send it as Authorization: Bearer TOKEN.');
}
