import { Trouble } from '../../../base/errors.ts';

/** Its complaints do not quote the address, which may hold a secret. */
export function parseUrl(flag: string, text: string | undefined): URL {
  if (!text) throw new Trouble(`${flag} is ${text === undefined ? 'missing' : 'empty. Is a shell variable unset?'}`);
  const url = /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  if (!url) throw new Trouble(`${flag}: expected an address that starts with http:// or https://`);
  if (url.username || url.password) throw new Trouble(`${flag} cannot hold a login. See --help for how to give one.`);
  return url;
}
