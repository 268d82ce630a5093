import { Trouble } from '../../base/errors.ts';

export interface Address {
  host: string;
  port: number;
}

/** Reads `HOST:PORT`. A port alone is one of loopback. */
export function parseAddress(text: string): Address {
  const [, host, port] = /^(?:(\[[\da-f:]+\]|[\w.-]+)?:)?(\d{1,5})$/i.exec(text) ?? [];
  if (!Number(port) || Number(port) > 65_535) throw new Trouble('expected HOST:PORT, such as 127.0.0.1:9464');
  return { host: host?.replace(/[[\]]/g, '') ?? '127.0.0.1', port: Number(port) };
}

export const formatAddress = ({ host, port }: Address): string => `${host.includes(':') ? `[${host}]` : host}:${port}`;
