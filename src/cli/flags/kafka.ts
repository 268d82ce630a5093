import { MECHANISMS, parseBroker } from '../../connectors/kafka/names.ts';
import { choice, list, nonEmpty, toggle, value } from '../declaration.ts';

/** How to reach Kafka; `kafkaSettings` takes their values. */
export const kafkaFlags = {
  brokers: list('HOST:PORT,...', 'the brokers to ask first', parseBroker, {
    default: 'localhost:9092',
    env: 'LOGKIT_BROKERS',
  }),
  tls: toggle('connect with TLS'),
  tlsCa: value('FILE', 'trust the PEM certificates in FILE; implies --tls', nonEmpty),
  tlsCert: value('FILE', 'our PEM certificate, for mutual TLS', nonEmpty),
  tlsKey: value('FILE', 'the PEM key of --tls-cert', nonEmpty),
  sasl: choice(MECHANISMS, 'log in with this SASL mechanism', { env: 'LOGKIT_SASL' }),
  saslUser: value('NAME', 'the SASL user, Kerberos principal or OAuth client', nonEmpty, { env: 'LOGKIT_SASL_USER' }),
  saslPasswordFile: value(
    'FILE',
    'where the password, client secret or token is, if not in LOGKIT_SASL_PASSWORD',
    nonEmpty,
  ),
  keytab: value('FILE', 'for gssapi, get and renew tickets with this keytab (default: use those of kinit)', nonEmpty),
  kerberosService: value('NAME', "for gssapi, the first part of the brokers' principals", nonEmpty, {
    default: 'kafka',
  }),
  oauthUrl: value('URL', 'for oauthbearer, where to get tokens (default: the password is the token)', nonEmpty),
  oauthScope: value('SCOPE', 'the scope to ask --oauth-url for', nonEmpty),
};
