// What every listener over TCP does about its connections.
import type { AddressInfo, Server } from 'node:net';
import type { TLSSocket } from 'node:tls';
import { connectionProblem } from '../../base/credentials.ts';
import { reason } from '../../base/errors.ts';
import type { Report } from '../../base/report.ts';
import { type Address, listening } from './address.ts';

export const MAX_CONNECTIONS = 4096;

/**
 * Has a server listen, and gives its address, with the real port in place of a 0. It takes `spare` connections beyond
 * the limit, if it has a way to tell them why they are refused.
 */
export async function acceptConnections(server: Server, address: Address, report: Report, spare = 0): Promise<Address> {
  server.maxConnections = MAX_CONNECTIONS + spare;
  server.on('drop', () => report.warnOnce(`refusing connections beyond ${MAX_CONNECTIONS}`));
  server.on('tlsClientError', (error, socket: TLSSocket) => {
    report.warnOnce(`refused a connection: ${connectionProblem(socket.authorizationError ?? error)}`);
    socket.destroy();
  });
  await listening(server.listen(address), address);
  server.on('error', (error) => report.warnOnce(`cannot accept a connection: ${reason(error)}`));
  const { address: host, port } = server.address() as AddressInfo;
  return { host, port };
}
