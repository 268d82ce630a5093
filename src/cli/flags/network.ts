// Flags of the commands that listen, and of those that send over HTTP.
import { Trouble } from '../../base/errors.ts';
import { parseDuration, within } from '../../base/units.ts';
import { nonEmpty, repeated, toggle, value } from '../declaration.ts';

export const listenerTlsFlags = {
  tlsCert: value('FILE', 'listen with TLS, and this PEM certificate', nonEmpty),
  tlsKey: value('FILE', 'the PEM key of --tls-cert', nonEmpty),
  tlsCa: value('FILE', 'admit only senders whose certificates are signed by one in this PEM file', nonEmpty),
};

export const listenerFlags = {
  ...listenerTlsFlags,
  open: toggle('listen on an address that other machines can reach, with no protection'),
};

/** The checked contents of the files that a listener's TLS flags name. */
export async function listenerTls(flags: Record<keyof typeof listenerTlsFlags, string | undefined>) {
  if (flags.tlsCa && !flags.tlsCert) throw new Trouble('--tls-ca needs --tls-cert and --tls-key');
  return (await import('../../base/credentials.ts')).readTls(flags);
}

export const httpsFlags = {
  timeout: value('DURATION', 'how long to wait for an answer', within(parseDuration, '100ms', '1d'), {
    default: '60s',
  }),
  tlsCa: value('FILE', 'for https, trust the PEM certificates in FILE', nonEmpty),
  tlsCert: value('FILE', 'our PEM certificate, for mutual TLS', nonEmpty),
  tlsKey: value('FILE', 'the PEM key of --tls-cert', nonEmpty),
};

/** `httpTarget` takes their values. They are checked there, since a parser's complaint would quote a secret. */
export const httpFlags = {
  header: repeated("'NAME: VALUE'", 'a header to send; @FILE reads them from a file, one on each line', String),
  tokenFile: value('FILE', 'where a bearer token is, if not in LOGKIT_HTTP_TOKEN', nonEmpty),
  user: value('NAME', 'log in as this user, with the token as the password', nonEmpty),
  ...httpsFlags,
};
