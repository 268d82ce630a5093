import { type ConnectionOptions, rootCertificates } from 'node:tls';
import type { Mechanism, SASLOptions } from 'kafkajs';
import { readNamed, readTls } from '../../base/credentials.ts';
import { Trouble } from '../../base/errors.ts';
import { parseUrl } from '../http/send/url.ts';
import { useKeytab } from '../logins/kerberos.ts';
import { tokenSource } from '../logins/oauth.ts';
import { gssapi, oauthBearer } from './logins.ts';
import type { MECHANISMS } from './names.ts';

export { isTopicName, TOPIC_RULE } from './names.ts';

/** How to reach a cluster, in the form that kafkajs takes. */
export interface KafkaSettings {
  brokers: string[];
  clientId: string;
  ssl?: ConnectionOptions;
  sasl?: SASLOptions | Mechanism;
}

export interface ConnectionChoices {
  brokers: string[];
  tls?: boolean;
  tlsCa?: string | undefined;
  tlsCert?: string | undefined;
  tlsKey?: string | undefined;
  sasl?: (typeof MECHANISMS)[number] | undefined;
  saslUser?: string | undefined;
  saslPasswordFile?: string | undefined;
  keytab?: string | undefined;
  kerberosService?: string | undefined;
  oauthUrl?: string | undefined;
  oauthScope?: string | undefined;
}

export function kafkaSettings(choices: ConnectionChoices): KafkaSettings {
  const { brokers } = choices;
  if (brokers.length === 0) throw new Trouble('--brokers is empty. Is a shell variable unset?');
  const ssl = readTls(choices) ?? (choices.tls ? {} : undefined);
  const sasl = loginOf(choices, ssl);
  return { brokers, clientId: 'logkit', ...(ssl && { ssl }), ...(sasl && { sasl }) };
}

function loginOf(choices: ConnectionChoices, ssl: ConnectionOptions | undefined): KafkaSettings['sasl'] {
  const { sasl, saslUser: user, saslPasswordFile: file, keytab, oauthUrl, oauthScope } = choices;
  if (keytab && sasl !== 'gssapi') throw new Trouble('--keytab needs --sasl gssapi');
  if ((oauthUrl && sasl !== 'oauthbearer') || (oauthScope && !oauthUrl))
    throw new Trouble('--oauth-url needs --sasl oauthbearer, and --oauth-scope needs both');
  if (!sasl && !user) return undefined;
  if (sasl === 'gssapi') {
    if (keytab) useKeytab(keytab);
    return gssapi(choices.kerberosService ?? 'kafka', user);
  }
  const readPassword = () =>
    file ? readNamed('--sasl-password-file', file).replace(/\r?\n$/, '') : process.env.LOGKIT_SASL_PASSWORD;
  const password = readPassword();
  if (sasl === 'oauthbearer' && !oauthUrl) {
    if (!password) throw new Trouble('give --oauth-url, or a token in --sasl-password-file or LOGKIT_SASL_PASSWORD');
    // It is read at each login, so that another program can keep it fresh.
    return oauthBearer(() => readPassword()!.trim());
  }
  if (!sasl || !user || !password)
    throw new Trouble('SASL needs --sasl, --sasl-user, and a password in --sasl-password-file or LOGKIT_SASL_PASSWORD');
  if (!oauthUrl) return { mechanism: sasl, username: user, password } as SASLOptions;
  // The token's server may have a public certificate where the brokers have the company's own.
  const tls = ssl?.ca ? { ca: [...rootCertificates, String(ssl.ca)] } : undefined;
  return oauthBearer(
    tokenSource({ url: parseUrl('--oauth-url', oauthUrl), id: user, secret: password, scope: oauthScope, tls }),
  );
}
