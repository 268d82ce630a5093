import { readFileSync } from 'node:fs';
import { createSecureContext, type SecureContextOptions } from 'node:tls';
import { errorCode, reason, Trouble } from './errors.ts';

export interface TlsFiles {
  tlsCa?: string | undefined;
  tlsCert?: string | undefined;
  tlsKey?: string | undefined;
}

/** The text of the file that a flag names. */
export function readNamed(flag: string, path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    throw new Trouble(`cannot read ${flag} ${path}: ${reason(error)}`);
  }
}

/** From the file that a flag names, else from a variable. */
export function readSecret(flag: string, path: string | undefined, variable: string): string | undefined {
  return (path === undefined ? process.env[variable] : readNamed(flag, path).trim()) || undefined;
}

/** The checked contents of `--tls-ca`, `--tls-cert` and `--tls-key`. Undefined if none is given. */
export function readTls({ tlsCa, tlsCert, tlsKey }: TlsFiles): SecureContextOptions | undefined {
  if (!tlsCert !== !tlsKey) throw new Trouble('--tls-cert and --tls-key go together');
  if (!tlsCa && !tlsCert) return undefined;
  const pem = (flag: string, path: string | undefined) => {
    const text = path && readNamed(flag, path);
    if (text?.includes('-----BEGIN') === false)
      throw new Trouble(`${flag} ${path} is not a PEM file. keytool and openssl pkcs12 convert Java's key stores.`);
    return text;
  };
  const options = { ca: pem('--tls-ca', tlsCa), cert: pem('--tls-cert', tlsCert), key: pem('--tls-key', tlsKey) };
  try {
    createSecureContext(options);
  } catch (error) {
    throw new Trouble(`cannot use --tls-cert with --tls-key: ${reason(error)}`);
  }
  return options;
}

/** Whether a connection failed because the other side's certificate is not trusted. */
export const isUntrusted = (error: unknown): boolean =>
  /CERT|SIGNATURE|ISSUER/.test(errorCode(error) ?? '') && !/ALERT/.test(errorCode(error) ?? '');

/** Why a connection failed, in words. */
export function connectionProblem(error: unknown): string {
  const cause = error instanceof AggregateError ? error.errors.at(-1) : error;
  if (isUntrusted(cause)) return `${reason(cause)}. Give its authority's certificate with --tls-ca`;
  if (['ENOTFOUND', 'EAI_AGAIN'].includes(errorCode(cause) ?? '')) return 'no such host';
  return errorCode(cause)?.startsWith('ERR_SSL_') ? `TLS: ${(cause as { reason: string }).reason}` : reason(cause);
}
