import { parseDuration, parseSize, within } from '../base/units.ts';
import { defineCommand, list, value } from '../cli/declaration.ts';
import { listenerFlags, listenerTls } from '../cli/flags/network.ts';
import { parseEncoding } from '../connectors/files/line-cutter.ts';
import { allowedAddress } from '../connectors/listening/address.ts';
import { parseEndpoint } from '../connectors/syslog/endpoint.ts';

export default defineCommand({
  name: 'from-syslog',
  kind: 'source',
  summary: 'take syslog messages over UDP, TCP or TLS',
  description: `
Writes a record for each message, with its text as it was sent, the sender's address as peer, and an @id. Every
command reads the time, level, host and program from an RFC 3164 or RFC 5424 header, and logkit parse writes them out.

Over TCP a message is led by its length, or ends with a newline or a NUL. So plain lines of text work too, as netcat
sends them. Empty lines are not messages.

It listens on this machine only, unless --listen names another address. That needs TLS, or --open. Whoever can connect
can add records; --tls-ca admits only senders with a certificate.`,
  flags: {
    listen: list('URL,...', 'where to listen: udp://, tcp:// or tls://, then HOST:PORT', parseEndpoint, {
      default: 'udp://127.0.0.1:5514,tcp://127.0.0.1:5514',
    }),
    ...listenerFlags,
    encoding: value('NAME', 'the encoding of the messages, such as gbk or latin1', parseEncoding, { default: 'utf-8' }),
    maxMessage: value('SIZE', 'the longest message over TCP', within(parseSize, '256', '2MiB'), { default: '1MiB' }),
    idleTimeout: value('DURATION', 'close a connection that is silent this long', within(parseDuration, '1s', '3w'), {
      default: '1d',
    }),
  },
  examples: [
    [
      'Keep a file for each host',
      "logkit from-syslog --listen tcp://127.0.0.1:5514 | logkit to-file 'by-host/{host|unknown}.log'",
    ],
  ],
  sections: {
    Limits: `
A message over --max-message goes on in pieces marked @partial, and so does one that breaks off for 30 seconds. The
unfinished messages of all senders may hold 128 MiB. Each address takes 4,096 connections, and closes any more. Bytes that are not valid in
the encoding become U+FFFD and are reported.`,
    Delivery: `
Syslog has no acknowledgement, so the promise starts only where a record is stored. A kill loses what was received and
not yet delivered. Put logkit buffer next to keep that to a moment's worth. After a signal to stop, it reads on for
up to 8 seconds. If a sender still has more then, that is reported, and the exit status is 1.

When the pipeline is slow, senders over TCP and TLS wait. UDP cannot wait: 32 MiB of messages are kept, and the rest
are dropped. The count of those, with the ones that Linux dropped, is reported, and the exit status is 1.`,
  },
  async check({ flags }) {
    const tls = await listenerTls(flags);
    for (const { protocol, ...address } of flags.listen)
      await allowedAddress(address, flags.open || (protocol === 'tls' && !!tls), 'Listen on tls://');
  },
  async build({ flags, report }) {
    const { openSyslogSource } = await import('../connectors/syslog/source.ts');
    return { source: await openSyslogSource({ ...flags, tls: await listenerTls(flags) }, report) };
  },
});
