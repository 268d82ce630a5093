import { Trouble } from '../base/errors.ts';
import { parseDuration, within } from '../base/units.ts';
import { defineCommand, list, nonEmpty, repeated, toggle, value } from '../cli/declaration.ts';
import { kafkaFlags } from '../cli/flags/kafka.ts';
import { formatsFlags } from '../cli/flags/reading.ts';
import { kafkaSettings } from '../connectors/kafka/settings.ts';
import { parseAddress } from '../connectors/listening/address.ts';
import { dataFolder } from '../server/data.ts';
import { dataFlags } from '../server/flags.ts';
import { defaultStore } from '../store/open.ts';

export default defineCommand({
  name: 'serve',
  kind: 'operation',
  summary: 'search, reports, dashboards and alerts in the browser',
  description: `
Serves a page and a JSON API on a store. There is no default password: while there is no admin, each start prints a
link that makes one. Admins add users, say which sources and dashboards each may view or edit, and add sources, which
the server then reads into the store. Whatever to-store writes there is a source too.

Files are read only under the folders given by --allow-path, with links resolved. Topics are read from --brokers; the
--tls and --sasl flags are for them. A syslog or HTTP source listens on this machine only, unless --allow-listen
names another address. The API is described at /api/openapi.json, and /api/health needs no login.`,
  flags: {
    ...dataFlags,
    listen: value('HOST:PORT', 'where to listen; a port alone is on 127.0.0.1', parseAddress, {
      default: '127.0.0.1:8080',
    }),
    allowPath: repeated('DIR', 'let admins add sources from the files under this folder', nonEmpty),
    allowListen: repeated('HOST', 'let admins add syslog and HTTP sources on this address, such as 0.0.0.0', nonEmpty),
    httpsCert: value('FILE', 'serve HTTPS with this PEM certificate', nonEmpty),
    httpsKey: value('FILE', 'the PEM key of --https-cert', nonEmpty),
    trustProxy: list('ADDRESS,...', 'believe the X-Forwarded headers from these addresses or networks', nonEmpty),
    open: toggle('let other machines log in with neither HTTPS nor a proxy, and so in the clear'),
    ...formatsFlags,
    deadline: value('DURATION', 'stop a search after this long', within(parseDuration, '100ms', '1d'), {
      default: '2m',
    }),
    sessionLength: value('DURATION', 'how long a login lasts', within(parseDuration, '1s', '1y'), { default: '12h' }),
    ...kafkaFlags,
  },
  examples: [
    ['Serve the usual store to this machine', 'logkit serve'],
    [
      'Let admins add the files under a folder',
      'logkit serve --store events --listen 127.0.0.1:8080 --allow-path logs',
    ],
  ],
  sections: {
    Limits: `
Searches run in child processes of lower priority, and end at --deadline or when their client goes away. Up to 500
wait for a turn. An address gets 10 tries a minute at logging in under a name. docs/serve.md has all the limits.`,
    Delivery: `
A source's position is saved once its events are in the store, so a restart, even after kill -9, loses none. A change
to users, sources, dashboards or alerts is on disk before it is answered. An alert's webhook is called at least once
for each change, in order.`,
  },
  async run({ flags, report }, stop) {
    const {
      store = defaultStore(),
      httpsCert: cert,
      httpsKey: key,
      listen,
      open,
      trustProxy,
      deadline,
      sessionLength,
    } = flags;
    if (!cert !== !key) throw new Trouble('--https-cert and --https-key go together');
    const tls = cert && key ? { cert, key } : undefined;
    // Each process makes its own settings, so a fault in them is looked for now.
    kafkaSettings(flags);
    const places = {
      store,
      data: dataFolder(store, flags.data),
      allowedPaths: flags.allowPath,
      allowedHosts: flags.allowListen,
      kafka: flags,
    };
    const { serve } = await import('../server/serve.ts');
    await serve({ ...places, listen, open, tls, trustProxy, deadline, sessionLength }, report, stop);
  },
});
