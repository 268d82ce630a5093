// Where a listener listens, and the rule that keeps it from being open to all by accident.
import { lookup } from 'node:dns/promises';
import { type EventEmitter, once } from 'node:events';
import { connectionProblem } from '../../base/credentials.ts';
import { errorCode, Trouble } from '../../base/errors.ts';
import { excerpt } from '../../base/text.ts';

export interface Address {
  host: string;
  port: number;
}

/** A port alone is on this machine only. */
export function parseAddress(text: string): Address {
  const [, bracketed, plain, port] = /^(?:(?:\[([\da-f:.]+)\]|([\w.-]+)):)?(\d{1,5})$/i.exec(text) ?? [];
  if (!port || Number(port) > 65_535) throw new Trouble(`expected HOST:PORT, not ${excerpt(text)}`);
  return { host: bracketed ?? plain ?? '127.0.0.1', port: Number(port) };
}

export const formatAddress = ({ host, port }: Address): string => `${host.includes(':') ? `[${host}]` : host}:${port}`;

/** A sender's address, with an IPv4 one written as such even if it came to an IPv6 socket. */
export const peerName = (address: string | undefined): string => address?.replace(/^::ffff:(?=.*\.)/, '') ?? 'unknown';

export const isLoopback = (address: string): boolean => /^(127\.|::1$)/.test(peerName(address));

/**
 * Looks the host up. Unless `mayReachOut`, refuses one that other machines can reach; `remedy` says how to protect it.
 */
export async function allowedAddress(wanted: Address, mayReachOut: boolean, remedy: string): Promise<Address> {
  const { address: host } = await lookup(wanted.host).catch((error) => {
    throw cannotListen(wanted, error);
  });
  if (!mayReachOut && !isLoopback(host)) {
    throw new Trouble(
      `anyone who can reach ${formatAddress(wanted)} could add records. ${remedy}, or give --open if that is meant.`,
    );
  }
  return { host, port: wanted.port };
}

/** Waits until a server that was told to listen on `address` does. */
export async function listening(server: EventEmitter, address: Address): Promise<void> {
  await once(server, 'listening').catch((error) => {
    throw cannotListen(address, error);
  });
}

function cannotListen(address: Address, error: unknown): Trouble {
  const advice = errorCode(error) === 'EACCES' ? '. A port below 1024 needs root or CAP_NET_BIND_SERVICE.' : '';
  return new Trouble(`cannot listen on ${formatAddress(address)}: ${connectionProblem(error)}${advice}`);
}
