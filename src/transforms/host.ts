import { createSocket } from 'node:dgram';
import { lookup, lookupService } from 'node:dns/promises';
import { hostname, networkInterfaces } from 'node:os';
import { Trouble } from '../base/errors.ts';

/** Addresses reserved for documentation. Connecting a UDP socket to one picks a route, and sends nothing. */
const ELSEWHERE = [
  ['udp4', '192.0.2.1'],
  ['udp6', '2001:db8::1'],
] as const;

function routedAddress(type: 'udp4' | 'udp6', target: string): Promise<string | undefined> {
  const socket = createSocket(type);
  return new Promise<string | undefined>((resolve) => {
    socket.on('error', () => resolve(undefined)).on('connect', () => resolve(socket.address().address));
    socket.connect(9, target);
  }).finally(() => socket.close());
}

/** The address of an interface, else the one that the default route leaves by, else the best that there is. */
export async function outwardAddress(name?: string): Promise<string> {
  for (const [type, target] of name === undefined ? ELSEWHERE : []) {
    const address = await routedAddress(type, target);
    if (address) return address;
  }
  const interfaces = networkInterfaces();
  const addresses =
    name === undefined ? Object.values(interfaces).flatMap((list) => list ?? []) : (interfaces[name] ?? []);
  const rank = ({ internal, family }: (typeof addresses)[number]) => Number(internal) * 2 + Number(family !== 'IPv4');
  const best = addresses.toSorted((a, b) => rank(a) - rank(b))[0];
  if (best || name === undefined) return best?.address ?? '127.0.0.1';
  throw new Trouble(
    `the interface ${name} is absent or has no address. There are: ${Object.keys(interfaces).join(', ')}.`,
  );
}

/** What `hostname -f` gives, or undefined if the resolver knows no longer name. */
export async function fullHostname(): Promise<string | undefined> {
  const name = hostname();
  if (name.includes('.')) return name;
  const found = await lookup(name)
    .then(({ address }) => lookupService(address, 0))
    .catch(() => undefined);
  return found?.hostname.startsWith(`${name}.`) ? found.hostname : undefined;
}
