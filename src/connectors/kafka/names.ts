// What a flag or a form may say of Kafka. It loads nothing, since every command's flags lead here.
import { Trouble } from '../../base/errors.ts';

export const MECHANISMS = ['plain', 'scram-sha-256', 'scram-sha-512', 'gssapi', 'oauthbearer'] as const;

export function parseBroker(text: string): string {
  const [, host, port = '9092'] = /^(\[[\da-f:]+\]|[\w.-]+)(?::(\d{1,5}))?$/i.exec(text) ?? [];
  if (!host || Number(port) > 65_535) throw new Trouble('expected HOST:PORT, with commas between brokers');
  return `${host}:${port}`;
}

export const isTopicName = (name: string): boolean => /^(?!\.\.?$)[\w.-]{1,249}$/.test(name);
export const TOPIC_RULE = 'a topic name has up to 249 letters, digits, dots, dashes and underscores';
