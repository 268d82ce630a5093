import { readFileSync } from 'node:fs';
import type { ConnectionOptions } from 'node:tls';
import type { SASLOptions } from 'kafkajs';
import { reason, Trouble } from '../../base/errors.ts';

export const MECHANISMS = ['plain', 'scram-sha-256', 'scram-sha-512'] as const;

/** How to reach a cluster, in the form that kafkajs takes. */
export interface KafkaSettings {
  brokers: string[];
  clientId: string;
  ssl?: ConnectionOptions;
  sasl?: SASLOptions;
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
}

export function parseBroker(text: string): string {
  const [, host, port = '9092'] = /^(\[[\da-f:]+\]|[\w.-]+)(?::(\d{1,5}))?$/i.exec(text) ?? [];
  if (!host || Number(port) > 65_535) throw new Trouble('expected HOST:PORT, with commas between brokers');
  return `${host}:${port}`;
}

export const isTopicName = (name: string): boolean => /^(?!\.\.?$)[\w.-]{1,249}$/.test(name);
export const TOPIC_RULE = 'a topic name has up to 249 letters, digits, dots, dashes and underscores';

export function kafkaSettings(choices: ConnectionChoices): KafkaSettings {
  const { brokers, tls, tlsCa, tlsCert, tlsKey, sasl, saslUser, saslPasswordFile } = choices;
  const settings: KafkaSettings = { brokers, clientId: 'logkit' };
  if (brokers.length === 0) throw new Trouble('--brokers is empty. Is a shell variable unset?');
  if (!tlsCert !== !tlsKey) throw new Trouble('--tls-cert and --tls-key go together');
  if (tls || tlsCa || tlsCert) {
    settings.ssl = { ca: read('--tls-ca', tlsCa), cert: read('--tls-cert', tlsCert), key: read('--tls-key', tlsKey) };
  }
  if (sasl || saslUser) {
    const password =
      read('--sasl-password-file', saslPasswordFile)?.replace(/\r?\n$/, '') ?? process.env.LOGKIT_SASL_PASSWORD;
    if (!sasl || !saslUser || !password) {
      throw new Trouble(
        'SASL needs --sasl, --sasl-user, and a password in --sasl-password-file or LOGKIT_SASL_PASSWORD',
      );
    }
    settings.sasl = { mechanism: sasl, username: saslUser, password } as SASLOptions;
  }
  return settings;
}

function read(flag: string, path: string | undefined): string | undefined {
  try {
    return path === undefined ? undefined : readFileSync(path, 'utf8');
  } catch (error) {
    throw new Trouble(`cannot read ${flag} ${path}: ${reason(error)}`);
  }
}
