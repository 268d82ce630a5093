import { once } from 'node:events';
import type { SecureContextOptions } from 'node:tls';
import { Trouble } from '../../base/errors.ts';
import type { Report } from '../../base/report.ts';
import { DURATION_UNITS, MiB } from '../../base/units.ts';
import type { Source } from '../../delivery/contracts.ts';
import { allowedAddress, formatAddress } from '../listening/address.ts';
import { Entrance } from '../listening/entrance.ts';
import type { Endpoint } from './endpoint.ts';
import { RecordMaker } from './records.ts';
import { TcpListener } from './tcp.ts';
import { UdpListener } from './udp.ts';

export interface SyslogOptions {
  listen: readonly Endpoint[];
  /** For the `tls` endpoints. */
  tls?: SecureContextOptions | undefined;
  /** Allows an address that other machines can reach, without TLS. */
  open?: boolean;
  encoding?: string;
  maxMessage?: number;
  idleTimeout?: number;
}

/** Listens at once. `addresses` says where, with the real port in place of a 0. */
export async function openSyslogSource(
  { listen, tls, open = false, encoding = 'utf-8', maxMessage = MiB, idleTimeout = DURATION_UNITS.d }: SyslogOptions,
  report: Report,
): Promise<Source & { addresses: string[] }> {
  if (listen.length === 0) throw new Trouble('--listen is empty. Is a shell variable unset?');
  if (listen.some(({ protocol }) => protocol === 'tls') !== !!tls?.cert)
    throw new Trouble('--listen tls://HOST:PORT, --tls-cert and --tls-key go together');
  const entrance = new Entrance();
  const maker = new RecordMaker(encoding, report);
  const listeners: (TcpListener | UdpListener)[] = [];
  const addresses: string[] = [];
  const close = () => {
    entrance.close();
    for (const listener of listeners) listener.close();
  };
  try {
    for (const { protocol, ...wanted } of listen) {
      const secure = protocol === 'tls' ? tls : undefined;
      const address = await allowedAddress(wanted, open || !!secure, 'Listen on tls://');
      const listener =
        protocol === 'udp'
          ? new UdpListener(entrance, maker, report)
          : new TcpListener({ tls: secure, maxMessage, idleTimeout }, entrance, maker, report);
      listeners.push(listener);
      addresses.push(`${protocol}://${formatAddress({ ...address, port: await listener.listen(address) })}`);
    }
  } catch (error) {
    close();
    throw error;
  }
  report.warn(`listening on ${addresses.join(' and ')}`);
  return {
    addresses,
    async run(emit, stop) {
      entrance.open(emit);
      if (!stop.aborted) await once(stop, 'abort');
      await Promise.all(listeners.map((listener) => listener.drain()));
    },
    close,
  };
}
