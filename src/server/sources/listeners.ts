import { readTls } from '../../base/credentials.ts';
import { openHttpSource } from '../../connectors/http/receive/source.ts';
import { openSyslogSource } from '../../connectors/syslog/source.ts';
import type { Source } from '../../delivery/contracts.ts';
import type { SavedSource } from '../data.ts';
import type { Job } from '../workers/job.ts';
import { addressOf, endpointsOf, readSettings } from './settings.ts';

/** Listens as `from-syslog` or `from-http` does, with the server's own certificate. `checkSource` has allowed the host. */
export function listenerOf(spec: SavedSource, { settings, report }: Job): Promise<Source> {
  const tls = readTls({ tlsCert: settings.tls?.cert, tlsKey: settings.tls?.key });
  if (spec.kind === 'http') return openHttpSource({ listen: addressOf(spec), token: spec.token, tls }, report);
  const listen = endpointsOf(spec);
  const secure = listen.some(({ protocol }) => protocol === 'tls');
  const { encoding } = readSettings(spec);
  return openSyslogSource({ listen, encoding, open: true, tls: secure ? tls : undefined }, report);
}
