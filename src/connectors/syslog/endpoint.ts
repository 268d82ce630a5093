import { Trouble } from '../../base/errors.ts';
import { type Address, parseAddress } from '../listening/address.ts';

export interface Endpoint extends Address {
  protocol: 'udp' | 'tcp' | 'tls';
}

export function parseEndpoint(text: string): Endpoint {
  const [, protocol, address] = /^(udp|tcp|tls):\/\/:?(.*?)\/?$/.exec(text.toLowerCase()) ?? [];
  if (!protocol) throw new Trouble('expected udp://HOST:PORT, tcp://HOST:PORT or tls://HOST:PORT');
  return { ...parseAddress(address!), protocol: protocol as Endpoint['protocol'] };
}
