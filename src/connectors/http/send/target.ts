// From flags to where and how to send. No message here quotes a URL's path or a header's value, which may be secrets.
import { validateHeaderName, validateHeaderValue } from 'node:http';
import { readNamed, readSecret, readTls, type TlsFiles } from '../../../base/credentials.ts';
import { Trouble } from '../../../base/errors.ts';
import type { ClientOptions } from './client.ts';
import { parseUrl } from './url.ts';

export interface Target extends ClientOptions {
  url: URL;
  /** By their names in lower case. */
  headers: Record<string, string>;
}

export interface TargetChoices extends TlsFiles {
  url: string | undefined;
  header: string[];
  tokenFile: string | undefined;
  user: string | undefined;
  timeout: number;
}

export function tlsFor(url: URL, files: TlsFiles): ClientOptions['tls'] {
  const tls = readTls(files);
  if (tls && url.protocol !== 'https:') throw new Trouble('the --tls flags need an https address');
  return tls;
}

export function httpTarget(choices: TargetChoices): Target {
  const { tokenFile, user, timeout } = choices;
  const url = parseUrl('--url', choices.url);
  const token = readSecret('--token-file', tokenFile, 'LOGKIT_HTTP_TOKEN');
  if (!token && (user || tokenFile)) throw new Trouble('there is no token in --token-file or LOGKIT_HTTP_TOKEN');
  const login = user ? `Basic ${Buffer.from(`${user}:${token}`).toString('base64')}` : `Bearer ${token}`;
  const headers = parseHeaders([...(token ? [`Authorization: ${login}`] : []), ...choices.header]);
  return { url, headers: { 'user-agent': 'logkit', ...headers }, tls: tlsFor(url, choices), timeout };
}

/** Each is `NAME: VALUE`, or `@FILE`. */
export const parseHeaders = (given: string[]): Target['headers'] =>
  Object.fromEntries(given.flatMap((text) => (text.startsWith('@') ? linesIn(text.slice(1)) : text)).map(parseHeader));

const linesIn = (path: string) =>
  readNamed('--header', path)
    .split('\n')
    .flatMap((line) => line.trim() || []);

function parseHeader(line: string): [name: string, value: string] {
  const [, name = '', value = ''] = /^([^:=]*)[:=](.*)$/s.exec(line)?.map((part) => part.trim()) ?? [];
  try {
    validateHeaderName(name);
    validateHeaderValue(name, value);
  } catch {
    throw new Trouble("a header must be 'NAME: VALUE', and it and a token must each be one line of plain characters");
  }
  return [name.toLowerCase(), value];
}
